# The decoders' fuzz targets. The `fuzz` preset links each with libFuzzer.
if(EMSCRIPTEN)
  return()
endif()

add_library(retick_fuzz_targets STATIC targets.cpp ../net/marbles.cpp entry.cpp)
retick_batch(retick_fuzz_targets targets)
target_link_libraries(retick_fuzz_targets PUBLIC retick_bundle retick_client retick_replay_tools retick_room
                                                 retick_script retick_zlib)
retick_add_test(fuzz_test SOURCES fuzz_test.cpp LIBS retick_fuzz_targets)

if(RETICK_FUZZ)
  add_custom_target(fuzzers)
  foreach(name message snapshot replay bundle)
    add_executable(fuzz_${name} ../net/marbles.hpp)
    set_target_properties(fuzz_${name} PROPERTIES LINKER_LANGUAGE CXX)
    target_link_libraries(fuzz_${name} PRIVATE $<LINK_LIBRARY:WHOLE_ARCHIVE,retick_fuzz_targets>)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    add_dependencies(fuzzers fuzz_${name})
  endforeach()
endif()
