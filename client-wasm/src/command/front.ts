// The server that a browser sees under `retick dev`: the page from memory, news of each rebuild,
// and the rooms behind a delay.
import { once } from "node:events";
import {
  createServer,
  type IncomingMessage,
  request as relay,
  type ServerResponse,
} from "node:http";
import { type AddressInfo, connect } from "node:net";
import type { Duplex } from "node:stream";
import { fileName, isolate, pathOf, readWithin, sendFile, sendLine } from "../node/files.ts";
import type { Files } from "./project.ts";

const NEWS = "/__retick";

/** Runs in the page: reloads it after a rebuild, and shows an error as text. */
function listen(path: string): void {
  const notice = document.createElement("pre");
  notice.id = "retick-error";
  notice.style.cssText = `position:fixed;inset:auto 0 0;z-index:9999;margin:0;padding:16px;
    max-height:60vh;overflow:auto;white-space:pre-wrap;background:#40101a;color:#ffd9de`;
  new EventSource(path).onmessage = ({ data }) => {
    notice.textContent = JSON.parse(data);
    if (notice.textContent) document.documentElement.append(notice);
    else location.reload();
  };
}

// Timers of one length fire in the order in which they were set, so the bytes keep theirs.
function carry(from: Duplex, to: Duplex, delayMs: number): void {
  const later = (work: () => void) => (delayMs > 0 ? setTimeout(work, delayMs) : work());
  from.on("data", (bytes) => later(() => to.writable && to.write(bytes)));
  from.on("close", () => later(() => to.end()));
  from.on("error", () => from.destroy());
}

export class Front {
  files: Files = new Map();
  backendPort: number | undefined;
  readonly #assets: string;
  readonly #isolates: boolean;
  readonly #pages = new Set<ServerResponse>();
  readonly #server = createServer((request, response) => void this.#answer(request, response));
  #error = "";

  constructor(assets: string, roundTripMs: number, isolates: boolean) {
    this.#isolates = isolates;
    this.#assets = assets;
    this.#server.on("upgrade", (request, socket, head) =>
      this.#tunnel(request, socket, head, roundTripMs / 2),
    );
  }

  /** Resolves with the port that was taken. */
  async listen(host: string, port: number): Promise<number> {
    await once(this.#server.listen(port, host), "listening");
    return (this.#server.address() as AddressInfo).port;
  }

  /** Shows an error in every page, or with none reloads them. */
  tell(error: string): void {
    this.#error = error;
    for (const page of this.#pages) page.write(`data: ${JSON.stringify(error)}\n\n`);
  }

  async #answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const path = pathOf(request);
    if (path === NEWS) {
      response.writeHead(200, { "Content-Type": "text/event-stream" });
      response.write(this.#error ? `data: ${JSON.stringify(this.#error)}\n\n` : ":\n\n");
      this.#pages.add(response.on("close", () => this.#pages.delete(response)));
      return;
    }
    if (this.#isolates) isolate(response);
    const name = fileName(path);
    const body = this.files.get(name) ?? (await readWithin(this.#assets, name));
    if (name === "index.html") {
      const page = body ? new TextDecoder().decode(body) : "<!doctype html>There is no page yet.";
      return sendFile(response, name, `${page}<script>(${listen})("${NEWS}")</script>`);
    }
    if (body) return sendFile(response, name, body);
    if (!this.backendPort) return sendLine(response, 503, "the game has not been built");
    const { method, url } = request;
    relay({ host: "127.0.0.1", port: this.backendPort, method, path: url }, (answer) => {
      answer.pipe(response.writeHead(answer.statusCode ?? 502, answer.headers));
    })
      .on("error", () => response.destroy())
      .end();
  }

  #tunnel(
    { method, url, rawHeaders }: IncomingMessage,
    near: Duplex,
    head: Buffer,
    delayMs: number,
  ): void {
    if (!this.backendPort) return void near.destroy();
    const far = connect({ host: "127.0.0.1", port: this.backendPort, noDelay: true });
    const headers = rawHeaders.map((part, i) => `${part}${i % 2 ? "\r\n" : ": "}`).join("");
    far.write(
      Buffer.concat([Buffer.from(`${method} ${url} HTTP/1.1\r\n${headers}\r\n`, "latin1"), head]),
    );
    carry(near, far, delayMs);
    carry(far, near, delayMs);
  }
}
