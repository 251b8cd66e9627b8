# The `retick` program. Its games are whatever examples/games.cpp lists.
if(EMSCRIPTEN)
  return()
endif()

find_package(CLI11 CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
add_executable(retick ${sources} ${PROJECT_SOURCE_DIR}/examples/games.cpp)
retick_batch(retick bots SOURCES bots.cpp)
retick_batch(retick commands)
target_link_libraries(retick PRIVATE retick_host retick_client retick_arena CLI11::CLI11
                                     nlohmann_json::nlohmann_json)
target_compile_definitions(retick PRIVATE RETICK_VERSION="${PROJECT_VERSION}")
# CLI11 and Asio take far longer to compile at -O3, and the time goes in the libraries anyway.
target_compile_options(retick PRIVATE $<$<CONFIG:Release>:-O1> $<$<CONFIG:Debug>:-O0>)
# No native test runs the program.
set_target_properties(retick PROPERTIES EXCLUDE_FROM_ALL $<BOOL:${RETICK_SANITIZE}>)
