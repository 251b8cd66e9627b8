cmake_minimum_required(VERSION 3.26)
project(retick VERSION 0.1.0 LANGUAGES CXX)

option(RETICK_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(RETICK_BUILD_SERVER "Build more than the simulation, which needs only xxHash" ON)
option(RETICK_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(RETICK_SANITIZE_THREADS "Build the host with ThreadSanitizer" OFF)
option(RETICK_FUZZ "Build the libFuzzer targets, with Clang" OFF)

include(cmake/compiler.cmake)
include(cmake/batch.cmake)
include(cmake/libraries.cmake)
include(cmake/testing.cmake)

# Every generated header, which is all that clang-tidy needs built.
add_custom_target(retick_headers)

# Every folder is added to the wasm build too, and leaves out its native parts there.
add_subdirectory(sim)
if(RETICK_BUILD_SERVER)
  include(cmake/abi.cmake)
  add_subdirectory(sim/match/abi)
  add_subdirectory(protocol)
  add_subdirectory(replay)
  add_subdirectory(server)
  add_subdirectory(client-wasm)
  if(PROJECT_IS_TOP_LEVEL)
    add_subdirectory(examples)
  endif()
  add_subdirectory(cli)
  add_dependencies(retick_headers retick_schemas)
endif()
include(cmake/package/install.cmake)

if(RETICK_BUILD_TESTS AND RETICK_BUILD_SERVER)
  enable_testing()
  add_subdirectory(tests)
endif()
