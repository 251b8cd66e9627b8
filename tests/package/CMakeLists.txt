if(NOT EMSCRIPTEN)
  add_executable(native_block native_block.cpp)
  target_link_libraries(native_block PRIVATE retick_sim)
endif()
