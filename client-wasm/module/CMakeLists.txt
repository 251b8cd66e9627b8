# The Client, the Room and replays behind a C ABI, and the wasm modules that export them.
add_library(retick_pose_track STATIC pose_track.cpp)
target_link_libraries(retick_pose_track PUBLIC retick_sim)
retick_no_exceptions(retick_pose_track)
retick_small_download(retick_pose_track)

retick_add_abi(retick_abi_client DECLARATION client.abi.mjs SOURCES page_client.cpp
               LIBS retick_abi_match retick_client retick_pose_track retick_replay)
retick_add_abi(retick_abi_replay DECLARATION replay.abi.mjs SOURCES page_replay.cpp page_source.cpp
               LIBS retick_abi_client)
retick_add_abi(retick_abi_room DECLARATION room.abi.mjs SOURCES page_room.cpp
               LIBS retick_abi_client retick_room)
retick_add_abi(retick_abi_bundle DECLARATION bundle.abi.mjs LIBS retick_abi_base retick_bundle)
retick_add_abi(retick_abi_linked DECLARATION linked.abi.mjs LIBS retick_abi_match)

# The package's two modules, which run worlds and the games whose rules are TypeScript.
set(abis retick_abi_bundle retick_abi_replay retick_abi_controllers retick_abi_math retick_abi_room)
retick_add_wasm_module(retick_wasm NAME retick ABIS ${abis})
retick_add_wasm_module(retick_threads_wasm THREADS NAME retick-threads ABIS ${abis})

# retick_add_game_module(TARGET NAME FILE_STEM SOURCES FILE... LIBS TARGET...)
# Links NAME.wasm for the package's loadGame. SOURCES defines retick::make_linked_rules().
function(retick_add_game_module target)
  retick_add_wasm_module(${target} ABIS retick_abi_linked retick_abi_replay retick_abi_controllers
                         ${ARGN})
endfunction()
