// Compiles a wasm module from wherever a page or a Node program keeps it.
import { RetickError } from "../error.ts";
import * as check from "./check.ts";

/** The address of a .wasm file (or its path, under Node), its bytes, or the compiled module. */
export type WasmSource = URL | string | BufferSource | WebAssembly.Module;

interface Files {
  readFileSync(path: URL | string): Uint8Array<ArrayBuffer>;
}

/** One of Node's own modules, reached without an import that a bundler would try to resolve. */
export function builtIn<Module>(name: string): Module | undefined {
  const host = globalThis as { process?: { getBuiltinModule?: (name: string) => unknown } };
  return host.process?.getBuiltinModule?.(name) as Module | undefined;
}

async function download(address: string): Promise<Uint8Array<ArrayBuffer>> {
  const files = builtIn<Files>("node:fs");
  if (files && !/^(https?|data|blob):/.test(address)) {
    return files.readFileSync(address.startsWith("file:") ? new URL(address) : address);
  }
  const response = await fetch(address);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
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

/** The bytes that a source names or holds. */
export async function bytesOf(
  source: URL | string | BufferSource,
): Promise<Uint8Array<ArrayBuffer>> {
  if (typeof source === "string" || source instanceof URL) {
    return download(String(source)).catch((cause) => {
      throw failure("io", `cannot read ${source}`, cause);
    });
  }
  if (ArrayBuffer.isView(source)) {
    return new Uint8Array(source.buffer, source.byteOffset, source.byteLength);
  }
  return source instanceof ArrayBuffer
    ? new Uint8Array(source)
    : check.refuse("source", "an address or bytes", source);
}

export async function compile(source: WasmSource): Promise<WebAssembly.Module> {
  if (source instanceof WebAssembly.Module) return source;
  const named = typeof source === "string" || source instanceof URL;
  return compileBytes(await bytesOf(source), named ? String(source) : "the module");
}

/** Whether the module is given a shared memory, rather than making its own. */
export const isThreaded = (module: WebAssembly.Module): boolean =>
  WebAssembly.Module.imports(module).some(({ kind }) => kind === "memory");
