// Where the package's own files are. Bundlers know this form, and copy the files.
export const defaultWasm = (): URL => new URL("./retick.wasm", import.meta.url);
export const defaultThreadedWasm = (): URL => new URL("./retick-threads.wasm", import.meta.url);
export const defaultWorkerScript = (): URL => new URL("./retick-worker.js", import.meta.url);
