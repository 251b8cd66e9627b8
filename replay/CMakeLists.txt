# Replays: recording, reading and verifying, all without I/O.
add_library(retick_replay STATIC chunks.cpp payloads.cpp recorder.cpp track.cpp verify.cpp)
retick_batch(retick_replay replay)
target_link_libraries(retick_replay PUBLIC retick_protocol)
retick_no_exceptions(retick_replay)
retick_small_download(retick_replay)
