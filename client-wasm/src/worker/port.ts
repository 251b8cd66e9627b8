// Starts the package's worker script, in a page or under Node, behind one interface.
import { builtIn } from "../abi/source.ts";
import { RetickError } from "../error.ts";
import { defaultWorkerScript } from "../wasm-url.ts";

/** @internal One end of the channel between a worker and whoever started it. */
export interface Port<Sent, Heard> {
  post(message: Sent): void;
  onMessage: (message: Heard) => void;
}

/** @internal */
export interface Started<Sent, Heard> extends Port<Sent, Heard> {
  onError: (error: RetickError) => void;
  /** Lets a Node program end while the worker runs. */
  unref(): void;
  terminate(): void;
}

/** @internal */
export const nodeThreads = () =>
  builtIn<typeof import("node:worker_threads")>("node:worker_threads");

function webWorker(url: URL): Worker {
  if (url.origin === location.origin) return new Worker(url, { type: "module" });
  // A worker's own script must be of the page's origin, but may import one from a CDN.
  const blob = new Blob([`import ${JSON.stringify(url)}`], { type: "text/javascript" });
  const address = URL.createObjectURL(blob);
  try {
    return new Worker(address, { type: "module" });
  } finally {
    URL.revokeObjectURL(address);
  }
}

/** @internal */
export function startWorker<Sent, Heard>(
  script: URL | string = defaultWorkerScript(),
): Started<Sent, Heard> {
  const fail = (reason: string) =>
    started.onError(new RetickError("io", `the worker ${script} failed: ${reason}`));
  const node = nodeThreads();
  // The program's own flags, such as --input-type, need not suit a worker.
  const worker = node
    ? new node.Worker(String(script).startsWith("file:") ? new URL(script) : script, {
        execArgv: [],
      })
    : webWorker(new URL(script, location.href));
  if ("on" in worker) {
    worker.on("message", (message) => started.onMessage(message));
    worker.on("error", ({ message }: Error) => fail(message));
  } else {
    worker.onmessage = ({ data }) => started.onMessage(data);
    worker.onerror = ({ message }) =>
      fail(message ?? "it is missing, or lacks the page's isolation headers");
  }
  const started: Started<Sent, Heard> = {
    post: (message) => worker.postMessage(message),
    onMessage() {},
    onError() {},
    unref: () => void ("unref" in worker && worker.unref()),
    terminate: () => void worker.terminate(),
  };
  return started;
}
