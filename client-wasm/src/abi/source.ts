// Compiles a wasm module from wherever a page or a Node program keeps it.
import { RetickError } from "../error.ts";

/** The address of a .wasm file (or its path, under Node), its bytes, or the compiled module. */
export type WasmSource = URL | string | BufferSource | WebAssembly.Module;

interface Files {
  readFileSync(path: URL | string): Uint8Array<ArrayBuffer>;
}

/** Node's file system, reached without an import that a bundler would try to resolve. */
function nodeFiles(): Files | undefined {
  const host = globalThis as { process?: { getBuiltinModule?: (name: string) => unknown } };
  return host.process?.getBuiltinModule?.("node:fs") as Files | undefined;
}

async function download(address: string): Promise<BufferSource> {
  const files = nodeFiles();
  if (files && !/^(https?|data|blob):/.test(address)) {
    return files.readFileSync(address.startsWith("file:") ? new URL(address) : address);
  }
  const response = await fetch(address);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return response.arrayBuffer();
}

function failure(code: "io" | "unsupported", what: string, cause: unknown): RetickError {
  const reason = cause instanceof Error ? cause.message : String(cause);
  return new RetickError(code, `${what}: ${reason}`, { cause });
}

function compileBytes(bytes: BufferSource, name: string): Promise<WebAssembly.Module> {
  return WebAssembly.compile(bytes).catch((cause) => {
    throw failure("unsupported", `${name} is not wasm that can run here`, cause);
  });
}

export async function compile(source: WasmSource): Promise<WebAssembly.Module> {
  if (typeof source === "string" || source instanceof URL) {
    const bytes = await download(String(source)).catch((cause) => {
      throw failure("io", `cannot read ${source}`, cause);
    });
    return compileBytes(bytes, String(source));
  }
  return source instanceof WebAssembly.Module ? source : compileBytes(source, "the module");
}
