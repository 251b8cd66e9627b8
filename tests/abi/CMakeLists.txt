retick_add_abi(retick_abi_sample DECLARATION sample.abi.mjs LIBS retick_abi_base)
retick_add_wasm_module(sample_wasm NAME sample ABIS retick_abi_sample)
