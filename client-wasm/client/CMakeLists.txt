# The Client, which is built natively for bots and tests as well as into the wasm module.
add_library(retick_client STATIC client.cpp event_log.cpp input_clock.cpp own_moves.cpp
                                 session.cpp timeline.cpp)
retick_batch(retick_client client)
target_link_libraries(retick_client PUBLIC retick_protocol)
retick_no_exceptions(retick_client)
retick_small_download(retick_client)
