# The commands of the `retick` program, and the function that links them with a list of games.
if(EMSCRIPTEN)
  return()
endif()

find_package(CLI11 CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_path(RETICK_TOML_INCLUDE_DIR toml++/toml.h REQUIRED)

file(GLOB netsim_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} netsim/*.cpp)
add_library(retick_netsim STATIC ${netsim_sources})
retick_batch(retick_netsim netsim)
target_link_libraries(retick_netsim PUBLIC retick_client retick_room retick_zlib)

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp replay/*.cpp)
add_library(retick_cli STATIC ${sources})
retick_batch(retick_cli bots SOURCES bots.cpp)
retick_batch(retick_cli settings SOURCES find_game.cpp serve_config.cpp serve_settings.cpp)
retick_batch(retick_cli commands)
target_include_directories(retick_cli SYSTEM PRIVATE ${RETICK_TOML_INCLUDE_DIR})
target_link_libraries(retick_cli PUBLIC retick_sim
                      PRIVATE retick_host retick_script retick_bundle retick_netsim retick_replay_tools
                              retick_abi_world
                              $<BUILD_LOCAL_INTERFACE:CLI11::CLI11>
                              $<BUILD_LOCAL_INTERFACE:nlohmann_json::nlohmann_json>)
target_compile_definitions(retick_cli PRIVATE RETICK_VERSION="${PROJECT_VERSION}")
# CLI11 and Asio take far longer to compile at -O3, and the time goes in the libraries anyway.
target_compile_options(retick_cli PRIVATE $<$<CONFIG:Release>:-O1> $<$<CONFIG:Debug>:-O0>)

add_library(retick_linked STATIC linked/games.cpp)
target_link_libraries(retick_linked PUBLIC retick_sim)

if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()
add_executable(retick ${PROJECT_SOURCE_DIR}/examples/games.cpp)
target_link_libraries(retick PRIVATE retick_cli retick_arena)
if(CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT RETICK_SANITIZE AND NOT RETICK_SANITIZE_THREADS)
  # It is packaged, and must need nothing but the system's C library.
  target_link_options(retick PRIVATE -static-libstdc++ -static-libgcc -Wl,--gc-sections)
endif()
# No native test runs the program.
set_target_properties(retick retick_cli retick_linked PROPERTIES EXCLUDE_FROM_ALL $<BOOL:${RETICK_SANITIZE}>)
