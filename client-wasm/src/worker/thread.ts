// A worker's life as one thread of the threaded wasm module. See threads/workers.cpp.
import type { Port } from "./port.ts";

/** @internal */
export interface ThreadOrder {
  module: WebAssembly.Module;
  memory: WebAssembly.Memory;
  thread: number;
  stackTop: number;
}

interface ThreadExports {
  _emscripten_stack_restore(top: number): void;
  retick_workers_serve(thread: number): void;
  retick_workers_fail(): void;
}

/** @internal Answers "" once it is about to serve, or else why it cannot. */
export async function serveAsThread(
  { module, memory, thread, stackTop }: ThreadOrder,
  port: Pick<Port<string, never>, "post">,
): Promise<void> {
  // A thread calls out only to report a failed check, after which it must not go on.
  const refuse = () => {
    throw new WebAssembly.RuntimeError("Retick ran out of memory or failed an internal check");
  };
  const nothing = new Proxy({}, { get: () => refuse });
  let exports: ThreadExports | undefined;
  try {
    const instance = await WebAssembly.instantiate(module, {
      env: { memory, emscripten_notify_memory_growth() {} },
      retick: nothing,
      wasi_snapshot_preview1: nothing,
    });
    exports = instance.exports as unknown as ThreadExports;
    exports._emscripten_stack_restore(stackTop);
    port.post("");
    exports.retick_workers_serve(thread);
  } catch (error) {
    exports?.retick_workers_fail();
    port.post(String(error));
  }
}
