# The threads that the simulation does not start: a pool natively, and workers in wasm.
if(EMSCRIPTEN)
  # Only these two sources use atomics. See docs/threads.md.
  add_library(retick_workers OBJECT crew.cpp workers.cpp)
  target_compile_options(retick_workers PRIVATE -matomics -mbulk-memory)
  return()
endif()

find_package(Threads REQUIRED)
add_library(retick_threads STATIC crew.cpp thread_pool.cpp)
retick_batch(retick_threads threads)
target_link_libraries(retick_threads PUBLIC retick_sim Threads::Threads)
