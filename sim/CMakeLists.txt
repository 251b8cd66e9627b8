# The simulation: no I/O, no clock, no globals.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
# The C ABI is a library of its own, so that only the modules that export it carry it.
list(FILTER sources EXCLUDE REGEX "/match/abi/")

add_library(retick_sim STATIC ${sources})
target_include_directories(retick_sim PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_options(retick_sim PUBLIC ${RETICK_ARITHMETIC_FLAGS})
target_link_libraries(retick_sim PUBLIC retick_xxhash)
retick_no_exceptions(retick_sim)
