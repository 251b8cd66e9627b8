# The header-only libraries that both the native and the wasm build use: retick_xxhash and
# retick_flatbuffers. Native-only libraries are found with find_package where they are needed.

# Makes an interface target that sees ENTRY, a header or a folder of headers, and nothing beside
# it: the host's include directory would shadow Emscripten's own headers.
function(retick_header_library target entry header)
  find_path(${target}_INCLUDE_DIR ${header} REQUIRED NO_CMAKE_FIND_ROOT_PATH
            PATHS /usr/local/include /usr/include)
  set(folder ${PROJECT_BINARY_DIR}/include/${target})
  file(COPY ${${target}_INCLUDE_DIR}/${entry} DESTINATION ${folder} FOLLOW_SYMLINK_CHAIN)
  add_library(${target} INTERFACE)
  target_include_directories(${target} SYSTEM INTERFACE ${folder})
endfunction()

retick_header_library(retick_xxhash xxhash.h xxhash.h)
target_compile_definitions(retick_xxhash INTERFACE XXH_INLINE_ALL)

if(RETICK_BUILD_SERVER)
  retick_header_library(retick_flatbuffers flatbuffers flatbuffers/flatbuffers.h)
  find_program(RETICK_FLATC flatc REQUIRED)
endif()
