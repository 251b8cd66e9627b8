# Room, which does no I/O, and around it the host.
add_library(retick_room STATIC room/desync.cpp room/flow.cpp room/input_queue.cpp room/room.cpp
                               room/seats.cpp room/snapshot_cache.cpp)
retick_batch(retick_room room)
target_link_libraries(retick_room PUBLIC retick_protocol)
retick_no_exceptions(retick_room)

if(EMSCRIPTEN)
  return()
endif()

find_path(RETICK_BOOST_INCLUDE_DIR boost/beast/websocket.hpp REQUIRED)
find_package(spdlog CONFIG REQUIRED)
find_package(fmt CONFIG REQUIRED)
find_package(Threads REQUIRED)

add_library(retick_host STATIC host/host.cpp host/http_session.cpp host/log.cpp host/paths.cpp
                               host/replay_file.cpp host/rooms.cpp host/web_socket.cpp)
retick_batch(retick_host host)
target_include_directories(retick_host SYSTEM PUBLIC ${RETICK_BOOST_INCLUDE_DIR})
target_link_libraries(retick_host PUBLIC retick_room retick_replay retick_zlib fmt::fmt
                                         Threads::Threads PRIVATE spdlog::spdlog)
# Beast takes far longer to compile at -O3, and a host's time goes in the simulation and the kernel.
target_compile_options(retick_host PRIVATE $<$<CONFIG:Release>:-O1> $<$<CONFIG:Debug>:-O0>)
