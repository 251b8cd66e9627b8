# Compiles several sources as one translation unit. Most of a small file's compile time, and of
# clang-tidy's, goes on its headers, so this roughly halves a cold build. Names in anonymous
# namespaces must be unique within a batch. CMake's own UNITY_BUILD includes files by absolute path,
# which keeps clones from sharing a compiler cache.

# retick_batch(TARGET NAME [SOURCES FILE...] [OPTIONS FLAG...])
# Compiles SOURCES, or else all the .cpp files that TARGET has so far, as NAME.batch.cpp.
function(retick_batch target name)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "SOURCES;OPTIONS")
  get_target_property(own ${target} SOURCES)
  if(NOT own)
    set(own "")
  endif()
  if(NOT arg_SOURCES)
    set(arg_SOURCES ${own})
    list(FILTER arg_SOURCES INCLUDE REGEX "[.]cpp$")
    list(FILTER arg_SOURCES EXCLUDE REGEX "[.]batch[.]cpp$")
  endif()
  set(text "")
  foreach(source ${arg_SOURCES})
    list(REMOVE_ITEM own ${source})
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${retick_SOURCE_DIR})
    string(APPEND text "#include \"${source}\"\n")
  endforeach()
  set(batch ${CMAKE_CURRENT_BINARY_DIR}/${name}.batch.cpp)
  file(CONFIGURE OUTPUT ${batch} CONTENT "${text}" @ONLY)
  set_property(TARGET ${target} PROPERTY SOURCES ${own} ${batch})
  set_property(SOURCE ${batch} PROPERTY COMPILE_OPTIONS ${arg_OPTIONS})
endfunction()
