retick_add_abi(retick_abi_sample DECLARATION sample.abi.mjs LIBS retick_abi_base)
retick_add_wasm_module(sample_wasm NAME sample ABIS retick_abi_sample)

retick_add_test(abi_test SOURCES c_api_test.cpp LIBS retick_abi_match)
if(NOT EMSCRIPTEN)
  add_dependencies(abi_test retick_abi_sample_headers)
  add_test(NAME CAbi.HeadersAreC11
           COMMAND ${CMAKE_CXX_COMPILER} -x c -std=c11 -pedantic-errors -Wall -Werror -fsyntax-only
                   -I${PROJECT_SOURCE_DIR} -I${PROJECT_BINARY_DIR}/generated
                   -include retick/match.h -include retick/sample.h /dev/null)
endif()
