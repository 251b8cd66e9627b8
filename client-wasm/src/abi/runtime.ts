// A running wasm module, and the memory operations that the generated bindings are written in.
import { RetickError } from "../error.ts";
import { errorCodeValues } from "../generated/base.ts";
import * as check from "./check.ts";
import { compile, isThreaded, type WasmSource } from "./source.ts";

export type WasmFunction = (...args: (number | bigint)[]) => number;

interface RuntimeExports {
  memory: WebAssembly.Memory;
  _initialize(): void;
  malloc(size: number): number;
  free(at: number): void;
  retick_last_error(): number;
  retick_host_callback(at: number, user: number): void;
}

type ArrayType<View> = new (buffer: ArrayBuffer, at: number, length: number) => View;

const SCRATCH_BYTES = 16 * 1024;
/** In pages, as cmake/abi.cmake links the module. */
const SHARED_MEMORY = { initial: 16, maximum: 32768, shared: true };
const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export class Runtime {
  /** Each binding knows the type of its own part. */
  readonly exports: unknown;
  readonly #own: RuntimeExports;
  #view: DataView<ArrayBuffer>;
  #bytes: Uint8Array<ArrayBuffer>;

  // Arguments and results live on a stack in a scratch block, and in blocks of their own if large.
  #scratch = 0;
  #used = 0;
  readonly #large: { at: number; mark: number }[] = [];

  readonly #callbacks = new Map<number, (at: number) => void>();
  #lastCallback = 0;
  #callbackDepth = 0;
  #thrown: { cause: unknown } | undefined;
  #printed = "";

  static async load(source: WasmSource): Promise<Runtime> {
    const module = await compile(source);
    if (!WebAssembly.Module.exports(module).some(({ name }) => name === "retick_last_error")) {
      throw new RetickError("unsupported", "this wasm file is not a Retick module");
    }
    let runtime: Runtime;
    const imports = Runtime.#imports(() => runtime);
    if (isThreaded(module)) imports.env.memory = new WebAssembly.Memory(SHARED_MEMORY);
    runtime = new Runtime(await WebAssembly.instantiate(module, imports));
    return runtime.#start();
  }

  static #imports(self: () => Runtime): WebAssembly.Imports {
    // The C library asks for more of WASI than a module without files ever calls.
    const wasi: Record<string | symbol, unknown> = {
      fd_write: (_: number, parts: number, count: number, written: number) =>
        self().#print(parts, count, written),
      environ_sizes_get: (count: number, size: number) => {
        self().setU32(count, 0);
        self().setU32(size, 0);
      },
      environ_get: () => 0,
      clock_time_get: (_clock: number, _precision: bigint, nanoseconds: number) =>
        self().setU64(nanoseconds, BigInt(Math.round(performance.now() * 1e6))),
      proc_exit: () => {
        throw new WebAssembly.RuntimeError("Retick ran out of memory or failed an internal check");
      },
    };
    const missing = (name: string | symbol) => () => {
      throw new RetickError("unsupported", `the wasm module called ${String(name)}`);
    };
    return {
      env: { emscripten_notify_memory_growth: () => self().#refresh() },
      retick: {
        call: (user: number, at: number) => self().#callBack(user, at),
        release: (user: number) => self().#callbacks.delete(user),
      },
      wasi_snapshot_preview1: new Proxy({}, { get: (_, name) => wasi[name] ?? missing(name) }),
    };
  }

  private constructor(instance: WebAssembly.Instance) {
    this.exports = { ...instance.exports };
    this.#own = this.exports as RuntimeExports;
    this.#view = new DataView(this.#own.memory.buffer);
    this.#bytes = new Uint8Array(this.#own.memory.buffer);
  }

  #start(): this {
    this.#own._initialize();
    this.#scratch = this.reserve(SCRATCH_BYTES);
    return this;
  }

  get memory(): WebAssembly.Memory {
    return this.#own.memory;
  }

  /** The size of the module's memory, which grows and never shrinks. */
  get heapBytes(): number {
    return this.#bytes.length;
  }

  /** Throws the error that a status stands for, or what a callback threw during the call. */
  check(status: number): void {
    const thrown = this.#callbackDepth === 0 ? this.#thrown : undefined;
    if (status === 0 && !thrown) return;
    if (thrown) this.#thrown = undefined;
    if (status === 0) throw thrown?.cause;

    const at = this.#own.retick_last_error();
    const message = decoder.decode(this.#bytes.slice(at, this.#bytes.indexOf(0, at)));
    const detail = thrown ? `: ${thrown.cause}` : "";
    throw new RetickError(check.nameOf(errorCodeValues, status), message + detail, thrown);
  }

  // ---- Temporary memory

  mark(): number {
    return this.#used;
  }

  /** Memory that lasts until the release of an earlier mark. */
  allocate(size: number): number {
    const mark = this.#used;
    if (mark + size <= SCRATCH_BYTES) {
      this.#used += (size + 7) & ~7;
      return this.#scratch + mark;
    }
    const at = this.reserve(size);
    this.#large.push({ at, mark });
    // A later mark must differ from this block's, or its release would free the block.
    this.#used += 8;
    return at;
  }

  release(mark: number): void {
    this.#used = mark;
    for (let last = this.#large.at(-1); last && last.mark >= mark; last = this.#large.at(-1)) {
      this.#own.free(last.at);
      this.#large.pop();
    }
  }

  /** Memory that is not temporary. */
  reserve(size: number): number {
    const at = size < 2 ** 31 ? this.#own.malloc(size) : 0;
    if (at === 0) throw new RetickError("limitReached", `no wasm memory is left for ${size} bytes`);
    return at;
  }

  #refresh(): void {
    this.#view = new DataView(this.#own.memory.buffer);
    this.#bytes = new Uint8Array(this.#own.memory.buffer);
  }

  // ---- Numbers

  getBool = (at: number): boolean => this.#view.getUint8(at) !== 0;
  getU8 = (at: number): number => this.#view.getUint8(at);
  getU16 = (at: number): number => this.#view.getUint16(at, true);
  getU32 = (at: number): number => this.#view.getUint32(at, true);
  getI32 = (at: number): number => this.#view.getInt32(at, true);
  getU64 = (at: number): bigint => this.#view.getBigUint64(at, true);
  getF32 = (at: number): number => this.#view.getFloat32(at, true);
  getF64 = (at: number): number => this.#view.getFloat64(at, true);

  setBool = (at: number, value: number): void => this.#view.setUint8(at, value);
  setU8 = (at: number, value: number): void => this.#view.setUint8(at, value);
  setU16 = (at: number, value: number): void => this.#view.setUint16(at, value, true);
  setU32 = (at: number, value: number): void => this.#view.setUint32(at, value, true);
  setI32 = (at: number, value: number): void => this.#view.setInt32(at, value, true);
  setU64 = (at: number, value: bigint): void => this.#view.setBigUint64(at, value, true);
  setF32 = (at: number, value: number): void => this.#view.setFloat32(at, value, true);
  setF64 = (at: number, value: number): void => this.#view.setFloat64(at, value, true);

  // ---- Lists, each an address and a length

  getView<View>(at: number, type: ArrayType<View>): View {
    return new type(this.#bytes.buffer, this.getU32(at), this.getU32(at + 4));
  }

  getString(at: number): string {
    // A copy, because browsers decode no text from shared memory.
    return decoder.decode(this.getView(at, Uint8Array).slice());
  }

  getList<Item>(at: number, stride: number, read: (at: number) => Item): Item[] {
    const data = this.getU32(at);
    return Array.from({ length: this.getU32(at + 4) }, (_, i) => read(data + i * stride));
  }

  setBytes(at: number, bytes: Uint8Array, label: string): void {
    if (!(bytes instanceof Uint8Array)) check.refuse(label, "a Uint8Array", bytes);
    const data = this.#startList(at, 1, bytes.length);
    this.#bytes.set(bytes, data);
  }

  setArray(at: number, array: ArrayBufferView & ArrayLike<unknown>): void {
    const { buffer, byteOffset, byteLength, length } = array;
    const data = this.#startList(at, length && byteLength / length, length);
    this.#bytes.set(new Uint8Array(buffer, byteOffset, byteLength), data);
  }

  setString(at: number, text: string, label: string): void {
    if (typeof text !== "string") check.refuse(label, "a string", text);
    this.setBytes(at, encoder.encode(text), label);
  }

  setList<Item>(
    at: number,
    stride: number,
    items: ArrayLike<Item>,
    label: string,
    write: (at: number, item: Item) => void,
  ): void {
    check.array(items, label);
    const { length } = items;
    const data = this.#startList(at, stride, length);
    for (let i = 0; i < length; i++) write(data + i * stride, items[i]);
  }

  #startList(at: number, stride: number, length: number): number {
    const data = this.allocate(stride * length);
    this.setU32(at, data);
    this.setU32(at + 4, length);
    return data;
  }

  // ---- Calls from wasm

  setCallback<Value>(
    at: number,
    callback: (value: Value) => void,
    label: string,
    read: (at: number) => Value,
  ): void {
    if (typeof callback !== "function") check.refuse(label, "a function", callback);
    this.#callbacks.set(++this.#lastCallback, (value) => callback(read(value)));
    this.#own.retick_host_callback(at, this.#lastCallback);
  }

  // An exception must not unwind through C++, which would be left halfway through its work.
  #callBack(user: number, at: number): number {
    this.#callbackDepth++;
    try {
      this.#callbacks.get(user)?.(at);
      return 0;
    } catch (cause) {
      this.#thrown ??= { cause };
      return errorCodeValues.rulesFailed;
    } finally {
      this.#callbackDepth--;
    }
  }

  /** The module prints only the reason for a failed internal check, just before it traps. */
  #print(parts: number, count: number, written: number): number {
    let total = 0;
    for (let i = 0; i < count; i++) {
      this.#printed += this.getString(parts + 8 * i);
      total += this.getU32(parts + 8 * i + 4);
    }
    if (this.#printed.endsWith("\n")) {
      console.error(this.#printed.trimEnd());
      this.#printed = "";
    }
    this.setU32(written, total);
    return 0;
  }
}
