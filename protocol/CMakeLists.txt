# The messages between a client and a room.
set(generated ${CMAKE_CURRENT_BINARY_DIR}/messages_generated.h)
add_custom_command(
  OUTPUT ${generated}
  COMMAND ${RETICK_FLATC} --cpp --scoped-enums -o ${CMAKE_CURRENT_BINARY_DIR}
          ${CMAKE_CURRENT_SOURCE_DIR}/messages.fbs
  DEPENDS messages.fbs)
add_custom_target(retick_schemas DEPENDS ${generated})

add_library(retick_protocol STATIC decode.cpp encode.cpp text.cpp)
retick_batch(retick_protocol protocol)
add_dependencies(retick_protocol retick_schemas)
target_include_directories(retick_protocol SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(retick_protocol PUBLIC retick_sim PRIVATE retick_flatbuffers)
retick_no_exceptions(retick_protocol)
retick_small_download(retick_protocol)

# A browser has its own inflate, so zlib stays out of the wasm module.
if(NOT EMSCRIPTEN)
  set(ZLIB_USE_STATIC_LIBS ON)
  find_package(ZLIB REQUIRED)
  add_library(retick_zlib STATIC zlib.cpp)
  target_link_libraries(retick_zlib PUBLIC retick_sim PRIVATE ZLIB::ZLIB)
endif()

add_library(retick_bundle STATIC bundle.cpp)
target_link_libraries(retick_bundle PUBLIC retick_sim PRIVATE retick_xxhash)
retick_no_exceptions(retick_bundle)
retick_small_download(retick_bundle)
