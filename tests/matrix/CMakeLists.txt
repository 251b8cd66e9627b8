# What the matrix verifies replays with on a native target. It needs none of the host.
if(EMSCRIPTEN)
  return()
endif()

add_executable(retick_verifier EXCLUDE_FROM_ALL verifier.cpp)
target_link_libraries(retick_verifier PRIVATE retick_replay_tools retick_arena)
if(TARGET retick_script)
  target_link_libraries(retick_verifier PRIVATE retick_script)
  target_compile_definitions(retick_verifier PRIVATE RETICK_HAS_SCRIPT)
endif()
