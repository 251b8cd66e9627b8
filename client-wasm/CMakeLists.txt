# client/ is the Client in C++, module/ its C ABI, and src/ the npm package.
file(GLOB parts CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(part client module)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${part}/CMakeLists.txt)
    add_subdirectory(${part})
  endif()
endforeach()

# The engine alone, which the package's Engine.load starts.
retick_add_wasm_module(retick_wasm NAME retick ABIS retick_abi_world)
