# retick_add_game(NAME SOURCES FILE... [INCLUDE_DIRECTORIES FOLDER...] [DEFINITIONS NAME[=VALUE]...])
# SOURCES define retick::make_linked_rules(). This builds them twice: into NAME-server, which has the
# `retick` program's commands, and, with the em++ on PATH, into NAME.wasm for a page's loadGame.
function(retick_add_game name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;INCLUDE_DIRECTORIES;DEFINITIONS")
  if(NOT arg_SOURCES)
    message(FATAL_ERROR "retick_add_game(${name}) needs SOURCES")
  endif()
  find_program(RETICK_EMXX em++ REQUIRED)
  # Each way of getting Retick defines this. It makes retick::server, and sets `kit` to the folder
  # of the wasm libraries, `kit_made` to what to wait for, and `headers`.
  _retick_prepare_game()

  add_executable(${name}-server ${arg_SOURCES})
  target_include_directories(${name}-server PRIVATE ${arg_INCLUDE_DIRECTORIES})
  target_compile_definitions(${name}-server PRIVATE ${arg_DEFINITIONS})
  target_link_libraries(${name}-server PRIVATE retick::server)

  list(TRANSFORM arg_DEFINITIONS PREPEND -D OUTPUT_VARIABLE flags)
  foreach(folder ${headers} ${arg_INCLUDE_DIRECTORIES})
    cmake_path(ABSOLUTE_PATH folder)
    list(APPEND flags -I${folder})
  endforeach()
  list(FILTER arg_SOURCES INCLUDE REGEX "[.](cpp|cc|cxx)$")
  set(objects "")
  foreach(source ${arg_SOURCES})
    cmake_path(ABSOLUTE_PATH source)
    string(MD5 object ${source})
    set(object ${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${name}-${object}.o)
    add_custom_command(
      OUTPUT ${object}
      COMMAND ${RETICK_EMXX} @${kit}/compile.rsp ${flags} -MD -MF ${object}.d -c ${source} -o ${object}
      DEPENDS ${source} ${kit_made}
      DEPFILE ${object}.d
      VERBATIM)
    list(APPEND objects ${object})
  endforeach()
  set(module ${CMAKE_CURRENT_BINARY_DIR}/${name}.wasm)
  add_custom_command(
    OUTPUT ${module}
    COMMAND ${RETICK_EMXX} ${objects} @link.rsp -o ${module}
    WORKING_DIRECTORY ${kit}
    DEPENDS ${objects} ${kit_made}
    VERBATIM)
  add_custom_target(${name}-wasm ALL DEPENDS ${module})
endfunction()
