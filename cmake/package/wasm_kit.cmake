# What retick_add_game links a game's wasm module from: libraries, and em++'s arguments as files.
set(abis retick_abi_linked retick_abi_replay retick_abi_controllers)
set(libraries ${abis} retick_abi_client retick_abi_match retick_abi_world retick_abi_base
              retick_pose_track retick_client retick_replay retick_protocol retick_sim)
retick_list_exports(retick_kit ${abis})
add_library(retick_kit STATIC sim/match/abi/host.cpp ${exports})
target_link_libraries(retick_kit PRIVATE ${libraries})
add_dependencies(retick_kit ${libraries})

list(TRANSFORM libraries PREPEND -l OUTPUT_VARIABLE linked)
set(link -O3 ${RETICK_WASM_FLAGS} ${RETICK_WASM_LINK_FLAGS} -sEXPORTED_FUNCTIONS=@retick_kit.exports
         -L. -Wl,--whole-archive -lretick_kit -Wl,--no-whole-archive ${linked})
set(compile -std=c++20 -O2 -DNDEBUG ${RETICK_WASM_FLAGS} ${RETICK_ARITHMETIC_FLAGS})
foreach(step compile link)
  list(JOIN ${step} "\n" text)
  file(CONFIGURE OUTPUT ${step}.rsp CONTENT "@text@\n" @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${step}.rsp DESTINATION lib/retick/wasm)
endforeach()
install(FILES ${exports} DESTINATION lib/retick/wasm)
install(TARGETS retick_kit ${libraries} DESTINATION lib/retick/wasm)
