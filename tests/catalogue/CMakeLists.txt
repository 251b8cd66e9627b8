# The catalogue and its harness, which need neither GoogleTest nor exceptions and so run as wasm too.
# It does not link retick_sim, so that each program below can choose a build of the simulation.
add_library(retick_harness STATIC EXCLUDE_FROM_ALL
  catalogue.cpp compare.cpp edit.cpp golden.cpp harness.cpp landscape.cpp
  joint_edits.cpp player.cpp rollback.cpp scene.cpp scenes/controllers.cpp
  scenes/contacts.cpp scenes/games.cpp scenes/levels.cpp scenes/options.cpp
  scenes/joints.cpp scenes/lifecycle.cpp scenes/motion.cpp)
retick_batch(retick_harness scenes SOURCES scenes/controllers.cpp scenes/contacts.cpp scenes/games.cpp
             scenes/levels.cpp scenes/options.cpp scenes/joints.cpp scenes/lifecycle.cpp scenes/motion.cpp)
retick_batch(retick_harness harness)
retick_no_exceptions(retick_harness)
target_compile_options(retick_harness PRIVATE $<$<CONFIG:Release>:-O1>)

retick_add_test(catalogue_test SOURCES catalogue_test.cpp LIBS retick_harness retick_sim)

# The programs that builds.test.mjs compares.
function(retick_catalogue_program name)
  add_executable(${name} EXCLUDE_FROM_ALL main.cpp)
  target_link_libraries(${name} PRIVATE retick_harness ${ARGN})
  if(EMSCRIPTEN)
    set_target_properties(${name} PROPERTIES SUFFIX .cjs)
    target_link_options(${name} PRIVATE -Wl,--undefined=_ZN6retick6detail13kScalarKernelE)
    target_link_options(${name} PRIVATE -O1 -sENVIRONMENT=node -sNODERAWFS -sEXIT_RUNTIME
                        -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=1MB -sWASM_BIGINT)
  endif()
endfunction()

retick_catalogue_program(retick_catalogue retick_sim)

# The simulation once more with no optimisation.
if(CMAKE_BUILD_TYPE STREQUAL Release)
  retick_catalogue_program(retick_catalogue_unoptimised)
  get_target_property(sources retick_sim SOURCES)
  target_sources(retick_catalogue_unoptimised PRIVATE ${sources})
  foreach(source ${sources})
    foreach(property COMPILE_OPTIONS COMPILE_DEFINITIONS)
      get_property(value SOURCE ${source} TARGET_DIRECTORY retick_sim PROPERTY ${property})
      set_property(SOURCE ${source} PROPERTY ${property} ${value})
    endforeach()
  endforeach()
  target_compile_definitions(retick_catalogue_unoptimised PRIVATE
                             $<TARGET_PROPERTY:retick_sim,COMPILE_DEFINITIONS>)
  target_compile_options(retick_catalogue_unoptimised PRIVATE -O0 -UNDEBUG -fno-exceptions)
  target_link_libraries(retick_catalogue_unoptimised PRIVATE retick_xxhash)
endif()
