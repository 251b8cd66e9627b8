# Room, which does no I/O, and around it the host.
add_library(retick_room STATIC room/flow.cpp room/input_queue.cpp room/room.cpp room/seats.cpp
                               room/snapshot_cache.cpp)
target_link_libraries(retick_room PUBLIC retick_protocol)
retick_no_exceptions(retick_room)
