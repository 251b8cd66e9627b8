# The catalogue and its harness, which need neither GoogleTest nor exceptions and so run as wasm too.
add_library(retick_harness STATIC EXCLUDE_FROM_ALL
  catalogue.cpp compare.cpp edit.cpp golden.cpp harness.cpp landscape.cpp
  joint_edits.cpp player.cpp rollback.cpp scene.cpp scenes/controllers.cpp
  scenes/contacts.cpp scenes/games.cpp scenes/levels.cpp scenes/options.cpp
  scenes/joints.cpp scenes/lifecycle.cpp scenes/motion.cpp)
retick_batch(retick_harness scenes SOURCES scenes/controllers.cpp scenes/contacts.cpp scenes/games.cpp
             scenes/levels.cpp scenes/options.cpp scenes/joints.cpp scenes/lifecycle.cpp scenes/motion.cpp)
retick_batch(retick_harness harness)
target_link_libraries(retick_harness PUBLIC retick_sim)
retick_no_exceptions(retick_harness)
target_compile_options(retick_harness PRIVATE $<$<CONFIG:Release>:-O1>)

retick_add_test(catalogue_test SOURCES catalogue_test.cpp LIBS retick_harness)
retick_add_test(threads_test SOURCES threads_test.cpp LIBS retick_harness retick_threads)
if(EMSCRIPTEN AND RETICK_BUILD_TESTS)
  retick_add_abi(retick_abi_threaded_catalogue DECLARATION threaded_catalogue.abi.mjs
                 LIBS retick_abi_base retick_harness)
  retick_add_wasm_module(threaded_catalogue_wasm THREADS NAME threaded_catalogue
                         ABIS retick_abi_threaded_catalogue)
  target_link_options(threaded_catalogue_wasm PRIVATE -O1)
endif()

# The catalogue as a program, which the matrix runs. As wasm, it keeps its files in memory, so that
# it runs in any JavaScript engine.
add_executable(retick_catalogue EXCLUDE_FROM_ALL main.cpp)
target_link_libraries(retick_catalogue PRIVATE retick_harness)
if(EMSCRIPTEN)
  target_link_options(retick_catalogue PRIVATE -Wl,--undefined=_ZN6retick6detail13kScalarKernelE
                      -O1 -sENVIRONMENT=web,shell -sMODULARIZE -sEXPORT_NAME=startCatalogue
                      -sEXPORTED_RUNTIME_METHODS=FS,callMain -sINVOKE_RUN=0 -sALLOW_MEMORY_GROWTH
                      -sSTACK_SIZE=1MB -sWASM_BIGINT)
endif()
