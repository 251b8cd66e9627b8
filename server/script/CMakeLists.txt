# Rules in TypeScript, run in QuickJS.
set(correction number_text.cpp)
if(RETICK_QUICKJS_SOURCE)
  enable_language(C)
  cmake_path(GET RETICK_QUICKJS_SOURCE PARENT_PATH RETICK_QUICKJS_INCLUDE_DIR)
  file(STRINGS ${RETICK_QUICKJS_SOURCE}/VERSION quickjs_version)
  set(quickjs_sources cutils.c dtoa.c libregexp.c libunicode.c quickjs.c)
  list(TRANSFORM quickjs_sources PREPEND ${RETICK_QUICKJS_SOURCE}/)
  add_library(retick_quickjs STATIC ${quickjs_sources})
  set_target_properties(retick_quickjs PROPERTIES COMPILE_OPTIONS "-w;-fwrapv;${RETICK_ARITHMETIC_FLAGS}")
  target_compile_definitions(retick_quickjs PRIVATE _GNU_SOURCE CONFIG_VERSION="${quickjs_version}")
  find_package(Threads REQUIRED)
  target_link_libraries(retick_quickjs PUBLIC Threads::Threads)
  set(RETICK_QUICKJS_LIBRARY retick_quickjs)
  # What --wrap does below, for any linker. See number_text.cpp.
  set_property(SOURCE ${RETICK_QUICKJS_SOURCE}/dtoa.c PROPERTY COMPILE_DEFINITIONS js_dtoa=__real_js_dtoa)
  set_property(SOURCE ${RETICK_QUICKJS_SOURCE}/quickjs.c PROPERTY COMPILE_DEFINITIONS js_dtoa=__wrap_js_dtoa)
else()
  if(APPLE)
    message(WARNING "Apple's linker has no --wrap, so rules that turn a power of two into text can "
                    "desync. Give RETICK_QUICKJS_SOURCE to build a server for real matches.")
    set(correction "")
  else()
    set(wrap LINKER:--wrap=js_dtoa)
  endif()
  find_path(RETICK_QUICKJS_INCLUDE_DIR quickjs/quickjs.h REQUIRED)
  find_library(RETICK_QUICKJS_LIBRARY libquickjs.a PATH_SUFFIXES quickjs REQUIRED)
endif()
retick_header_library(retick_json nlohmann nlohmann/json.hpp)

set(abis retick_abi_match retick_abi_controllers retick_abi_math)
set(declarations offer.mjs)
foreach(abi ${abis})
  get_property(own TARGET ${abi} PROPERTY RETICK_DECLARATIONS)
  list(APPEND declarations ${own})
endforeach()
set(binding ${PROJECT_BINARY_DIR}/generated/retick/quickjs.cpp)
add_custom_command(
  OUTPUT ${binding}
  COMMAND ${RETICK_ABI_GENERATOR} quickjs ${binding} ${CMAKE_CURRENT_SOURCE_DIR}/offer.mjs
  DEPENDS ${declarations} ${RETICK_ABI_GENERATOR_SOURCES}
  COMMENT "Generating the QuickJS binding"
  VERBATIM)

add_library(retick_script STATIC js.cpp js_values.cpp ${correction} script_game.cpp source_lines.cpp)
retick_batch(retick_script script)
target_link_options(retick_script INTERFACE ${wrap})
target_sources(retick_script PRIVATE ${binding})
target_include_directories(retick_script SYSTEM PRIVATE ${RETICK_QUICKJS_INCLUDE_DIR})
target_link_libraries(retick_script PUBLIC retick_sim
                      PRIVATE ${abis} retick_bundle retick_json
                              ${RETICK_QUICKJS_LIBRARY} ${CMAKE_DL_LIBS})
# QuickJS's macros are C's compound literals.
target_compile_options(retick_script PRIVATE -Wno-pedantic)
