# Declares GoogleTest programs.

if(RETICK_BUILD_TESTS AND NOT EMSCRIPTEN)
  find_package(GTest CONFIG REQUIRED)
  include(GoogleTest)
endif()

# retick_add_test(NAME SOURCES FILE... LIBS TARGET...)
# Builds the program NAME and gives each of its cases to CTest. Cases run from the repository's
# root, which is also the macro RETICK_SOURCE_DIR. The wasm build leaves tests out.
function(retick_add_test name)
  if(EMSCRIPTEN OR NOT RETICK_BUILD_TESTS)
    return()
  endif()
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBS")
  add_executable(${name} ${arg_SOURCES})
  retick_batch(${name} ${name})
  target_link_libraries(${name} PRIVATE ${arg_LIBS} GTest::gmock GTest::gtest_main)
  target_compile_definitions(${name} PRIVATE RETICK_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  # Test macros compile several times slower at -O3, and the time goes in the libraries anyway.
  target_compile_options(${name} PRIVATE $<$<CONFIG:Release>:-O1>)
  if(RETICK_SANITIZE)
    target_compile_options(${name} PRIVATE -O0)
  endif()
  gtest_discover_tests(${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} DISCOVERY_MODE PRE_TEST
                       DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES PROPERTIES TIMEOUT 600)
endfunction()
