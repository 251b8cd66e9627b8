// Where the package's wasm module is. Bundlers know this form, and copy the file.
export const defaultWasm = (): URL => new URL("./retick.wasm", import.meta.url);
