# client/ is the Client in C++, module/ its C ABI, and src/ the npm package.
add_subdirectory(client)
add_subdirectory(module)

# The engine alone, which the package's Engine.load starts.
retick_add_wasm_module(retick_wasm NAME retick ABIS retick_abi_controllers)
