# What C++ users get, from find_package or FetchContent. docs/cpp-games.md is their page.
add_library(retick::sim ALIAS retick_sim)
target_compile_features(retick_sim PUBLIC cxx_std_20)

if(EMSCRIPTEN)
  include(${CMAKE_CURRENT_LIST_DIR}/wasm_kit.cmake)
  return()
endif()
add_library(retick::threads ALIAS retick_threads)
if(NOT RETICK_BUILD_SERVER OR NOT RETICK_BUILD_HOST)
  return()
endif()

# Each comes before the ones that it calls.
set(server_libraries
    retick_cli retick_linked retick_netsim retick_script retick_abi_math retick_abi_controllers
    retick_abi_match retick_abi_world retick_abi_base retick_host retick_bundle retick_client
    retick_room retick_replay_tools retick_replay retick_zlib retick_protocol retick_threads)
add_library(retick_server INTERFACE)
target_link_libraries(retick_server INTERFACE retick_cli retick_linked)
add_library(retick::server ALIAS retick_server)
include(${CMAKE_CURRENT_LIST_DIR}/add_game.cmake)

# Under FetchContent, a second build of these sources makes the wasm libraries.
function(_retick_prepare_game)
  get_target_property(source retick_server SOURCE_DIR)
  get_target_property(binary retick_server BINARY_DIR)
  if(NOT TARGET retick_wasm_build)
    include(ExternalProject)
    ExternalProject_Add(retick_wasm_build
      SOURCE_DIR ${source}
      BINARY_DIR ${binary}/wasm
      CMAKE_ARGS --toolchain ${source}/cmake/emscripten.cmake -DCMAKE_BUILD_TYPE=Release
                 -DRETICK_BUILD_TESTS=OFF -DRETICK_FLATC=${RETICK_FLATC}
                 -Dretick_xxhash_INCLUDE_DIR=${retick_xxhash_INCLUDE_DIR}
                 -Dretick_flatbuffers_INCLUDE_DIR=${retick_flatbuffers_INCLUDE_DIR}
      BUILD_COMMAND ${CMAKE_COMMAND} --build . --target retick_kit
      INSTALL_COMMAND ${CMAKE_COMMAND} --install . --prefix ${binary}/kit)
  endif()
  set(headers ${source} PARENT_SCOPE)
  set(kit ${binary}/kit/lib/retick/wasm PARENT_SCOPE)
  set(kit_made retick_wasm_build PARENT_SCOPE)
endfunction()

if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

# The public headers are these and what they include.
set(waiting sim/match/match.hpp sim/match/linked_rules.hpp sim/controllers/controllers.hpp
    threads/thread_pool.hpp)
set(headers "")
while(waiting)
  list(POP_FRONT waiting header)
  if(NOT header IN_LIST headers)
    list(APPEND headers ${header})
    cmake_path(GET header PARENT_PATH folder)
    install(FILES ${header} DESTINATION include/retick/${folder})
    file(STRINGS ${header} included REGEX "^#include \"")
    list(TRANSFORM included REPLACE "^#include \"([^\"]+)\".*" "\\1")
    list(APPEND waiting ${included})
  endif()
endwhile()

include(CMakePackageConfigHelpers)
configure_package_config_file(${CMAKE_CURRENT_LIST_DIR}/retick-config.cmake.in retick-config.cmake
                              INSTALL_DESTINATION lib/cmake/retick NO_SET_AND_CHECK_MACRO
                              NO_CHECK_REQUIRED_COMPONENTS_MACRO)
write_basic_package_version_file(retick-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/retick-config.cmake ${PROJECT_BINARY_DIR}/retick-config-version.cmake
              ${CMAKE_CURRENT_LIST_DIR}/add_game.cmake DESTINATION lib/cmake/retick)
install(TARGETS retick_sim ${server_libraries} DESTINATION lib/retick)
install(TARGETS retick DESTINATION bin)
