// Link: carries bytes between a WebSocket and the Client in wasm, until either of them ends.
import type { Runtime } from "../abi/runtime.ts";
import * as abi from "../generated/client.ts";
import { CLOSE_CODES, ConnectionError, closeSocket, errorFor } from "./close.ts";
import { inflate } from "./inflate.ts";

const OPEN_TIMEOUT_MS = 10_000;
/** A hidden tab stretches this to a second or more, but its messages keep arriving. */
const WAKE_MS = 50;

export class Link {
  /** Called after each message, now and then without one, and once at the end. */
  onWake = (): void => {};
  readonly #rt: Runtime;
  readonly #client: abi.ClientHandle;
  readonly #socket: WebSocket;
  readonly #timer: ReturnType<typeof setInterval>;
  #opened = false;
  #ended: ConnectionError | undefined;

  constructor(url: string | URL, runtime: Runtime, client: abi.ClientHandle) {
    this.#rt = runtime;
    this.#client = client;
    this.#socket = new WebSocket(url);
    this.#socket.binaryType = "arraybuffer";
    this.#socket.onopen = () => {
      this.#opened = true;
      this.flush();
    };
    this.#socket.onmessage = ({ data }) => this.#receive(data);
    // Browsers hide why a socket failed, so there is no more to say than this.
    const broke = () =>
      this.close(CLOSE_CODES.lost, this.#opened ? "the connection broke" : `no answer from ${url}`);
    this.#socket.onerror = broke;
    this.#socket.onclose = ({ code, reason }) =>
      code === CLOSE_CODES.lost ? broke() : this.close(code, reason);

    const deadline = performance.now() + OPEN_TIMEOUT_MS;
    this.#timer = setInterval(() => {
      if (this.#opened) this.onWake();
      else if (performance.now() > deadline) broke();
    }, WAKE_MS);
  }

  get ended(): ConnectionError | undefined {
    return this.#ended;
  }

  /** The first reason is kept. */
  close(code: number, reason: string): void {
    if (this.#ended) return;
    abi.clientClose(this.#rt, this.#client, { code, reason });
    this.flush();
  }

  /** Does what the Client has asked for. Call it after anything that may have changed the Client. */
  flush(): void {
    if (this.#ended) return;
    if (this.#socket.readyState === WebSocket.OPEN) {
      for (const bytes of abi.clientTakeOutgoing(this.#rt, this.#client)) this.#socket.send(bytes);
    }
    const deflated = abi.clientTakeDeflated(this.#rt, this.#client);
    if (deflated) void this.#inflate(deflated);
    const close = abi.clientCloseReason(this.#rt, this.#client);
    if (close) this.#end(close);
  }

  #receive(data: unknown): void {
    if (this.#ended) return;
    if (!(data instanceof ArrayBuffer)) {
      this.close(CLOSE_CODES.malformed, "the server sent text, so it is no Retick room");
      return;
    }
    abi.clientReceive(this.#rt, this.#client, new Uint8Array(data));
    this.flush();
    this.onWake();
  }

  async #inflate(deflated: abi.Deflated): Promise<void> {
    const snapshot = await inflate(deflated);
    if (this.#ended) return;
    abi.clientInflated(this.#rt, this.#client, snapshot);
    this.flush();
  }

  #end(close: abi.Close): void {
    const unreachable = !this.#opened && close.code === CLOSE_CODES.lost;
    this.#ended = unreachable ? new ConnectionError("unreachable", close.reason) : errorFor(close);
    clearInterval(this.#timer);
    closeSocket(this.#socket, close);
    this.onWake();
  }
}
