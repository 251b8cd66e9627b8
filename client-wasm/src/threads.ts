// Chooses between the plain and the threaded wasm module, and gives the threaded one its workers.
import * as check from "./abi/check.ts";
import type { Runtime } from "./abi/runtime.ts";
import { compile, isThreaded, type WasmSource } from "./abi/source.ts";
import { RetickError } from "./error.ts";
import { defaultThreadedWasm, defaultWasm } from "./wasm-url.ts";
import { type Started, startWorker } from "./worker/port.ts";
import type { ThreadOrder } from "./worker/thread.ts";

/** The files are looked for beside the package's code unless they are given. */
export interface LoadOptions {
  /** The package's retick.wasm. */
  wasm?: WasmSource;
  /**
   * Shares large steps between threads, with the same results: a number of them, or `true` for one
   * on each core, up to 4. That needs a cross-origin isolated page. On any other, it throws, and
   * `"auto"` takes one thread and warns once.
   */
  threads?: boolean | number | "auto";
  /** The package's retick-threads.wasm, which is fetched only if there are to be threads. */
  threadedWasm?: WasmSource;
  /** The package's retick-worker.js, for threads and for a match in a worker. */
  workerScript?: URL | string;
}

/** @internal It can be posted to a worker. */
export interface Build {
  module: WebAssembly.Module;
  threads: number;
  workerScript: string | undefined;
}

interface CrewExports {
  retick_workers_create(threads: number): void;
  retick_workers_dismiss(): void;
}

type Thread = Started<ThreadOrder, string>;

const USUAL_MOST_THREADS = 4;
const MOST_THREADS = 64;
const STACK_BYTES = 512 * 1024;

let warned = false;

/** @internal `obstacle` is the caller's own reason to have only one, if it has any. */
export function threadCount({ threads = false }: LoadOptions, obstacle?: string): number {
  if (threads === false) return 1;
  const cores = Math.min(globalThis.navigator?.hardwareConcurrency ?? 1, USUAL_MOST_THREADS);
  if (typeof threads !== "number" && threads !== true && threads !== "auto") {
    check.refuse("threads", 'true, false, "auto" or a number', threads);
  }
  const count =
    typeof threads === "number" ? check.whole(threads, 1, MOST_THREADS, "threads") : cores;
  // Node has shared memory, and no such flag.
  const shares = globalThis.crossOriginIsolated ?? "SharedArrayBuffer" in globalThis;
  const reason =
    obstacle ??
    (shares
      ? undefined
      : "this page is not cross-origin isolated; `retick dev` and `retick serve` send the headers with --isolate");
  if (reason === undefined || threads === 1) return count;
  if (threads !== "auto")
    throw new RetickError("unsupported", `there can be no threads: ${reason}`);
  if (!warned) console.warn(`Retick runs on one thread: ${reason}`);
  warned = true;
  return 1;
}

/** @internal */
export async function loadBuild(options: LoadOptions): Promise<Build> {
  const threads = threadCount(options);
  const module = await compile(
    threads > 1 ? (options.threadedWasm ?? defaultThreadedWasm()) : (options.wasm ?? defaultWasm()),
  );
  if (threads > 1 && !isThreaded(module)) {
    throw new RetickError(
      "invalidArgument",
      "threadedWasm is not the package's retick-threads.wasm",
    );
  }
  return { module, threads, workerScript: scriptOf(options) };
}

/** @internal Absolute, so that it means the same in a worker. */
export function scriptOf({ workerScript }: LoadOptions): string | undefined {
  const page = globalThis.location?.href;
  return workerScript && String(page ? new URL(workerScript, page) : workerScript);
}

function terminate(workers: Thread[]): void {
  for (const worker of workers) worker.terminate();
}

/** Workers keep their module's memory alive, so they go when the module does. */
const orphans = /* @__PURE__ */ new FinalizationRegistry(terminate);

// Apart from hireThreads, so that no worker's callbacks hold on to the runtime.
function started(worker: Thread): Promise<void> {
  return new Promise((resolve, reject) => {
    worker.onError = reject;
    worker.onMessage = (problem) =>
      problem ? reject(new RetickError("unsupported", `a thread failed: ${problem}`)) : resolve();
  });
}

/**
 * @internal Before the runtime makes any world. Resolves with the function that ends the workers,
 * after which its worlds step on one thread.
 */
export async function hireThreads(runtime: Runtime, build: Build): Promise<() => void> {
  if (build.threads === 1) return () => {};
  const { module, threads, workerScript } = build;
  const crew = runtime.exports as CrewExports;
  const workers: Thread[] = [];
  const dismiss = () => {
    crew.retick_workers_dismiss();
    terminate(workers);
  };
  crew.retick_workers_create(threads);
  try {
    for (let thread = 1; thread < threads; thread++) {
      const stackTop = (runtime.reserve(STACK_BYTES) + STACK_BYTES) & ~15;
      workers.push(startWorker(workerScript));
      workers[thread - 1].post({ module, memory: runtime.memory, thread, stackTop });
    }
    await Promise.all(workers.map(started));
  } catch (error) {
    dismiss();
    throw error;
  }
  for (const worker of workers) worker.unref();
  orphans.register(runtime, workers);
  return dismiss;
}
