# client/ is the Client in C++, module/ its C ABI, and src/ the npm package.
add_subdirectory(client)
add_subdirectory(module)
