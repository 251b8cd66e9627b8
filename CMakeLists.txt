cmake_minimum_required(VERSION 3.25)
project(retick VERSION 0.1.0 LANGUAGES CXX)

option(RETICK_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(RETICK_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

include(cmake/compiler.cmake)
include(cmake/batch.cmake)
include(cmake/libraries.cmake)
include(cmake/abi.cmake)
include(cmake/testing.cmake)

# Every generated header, which is all that clang-tidy needs built.
add_custom_target(retick_headers)

# Every folder is added to the wasm build too, and leaves out its native parts there.
add_subdirectory(sim)
add_subdirectory(sim/match/abi)
add_subdirectory(protocol)
add_subdirectory(replay)
add_subdirectory(server)
add_subdirectory(client-wasm)
add_subdirectory(examples)
add_subdirectory(cli)
add_dependencies(retick_headers retick_schemas)

if(RETICK_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
