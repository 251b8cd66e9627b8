// retick-worker.js. Its first message makes it a thread of a wasm module, or the player of a match.
import { type MatchOrder, type News, playFor, type Request } from "../match/in-worker.ts";
import { nodeThreads, type Port } from "./port.ts";
import { serveAsThread, type ThreadOrder } from "./thread.ts";

const parent = nodeThreads()?.parentPort;

const port: Port<unknown, unknown> = {
  post: (message) => (parent ? parent.postMessage(message) : postMessage(message)),
  onMessage(first) {
    const order = first as ThreadOrder | MatchOrder;
    void ("memory" in order
      ? serveAsThread(order, port)
      : playFor(order, port as Port<News, Request>));
  },
};

if (parent) parent.on("message", (message) => port.onMessage(message));
else addEventListener("message", ({ data }) => port.onMessage(data));
