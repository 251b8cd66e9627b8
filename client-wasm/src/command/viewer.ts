// Serves the replay viewer's page, and one replay, to this machine alone.
import { once } from "node:events";
import { createReadStream } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { basename, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { DIST } from "./package.ts";

const PAGE = new Map([
  ["/", ["index.html", "text/html; charset=utf-8"]],
  ["/main.js", ["main.js", "text/javascript"]],
  ["/style.css", ["style.css", "text/css"]],
  ["/retick.wasm", ["retick.wasm", "application/wasm"]],
]);

/** Resolves with its address. */
export async function serveViewer(
  files: { replay?: string; game?: string },
  port: number,
): Promise<string> {
  const server = createServer((request, response) => {
    const send = (file: string, headers: Record<string, string>) =>
      pipeline(createReadStream(file), response.writeHead(200, headers)).catch(() => {});
    const [path] = (request.url ?? "").split("?");
    const page = PAGE.get(path);
    // Another site could point a name of its own at this machine, and read the replay through it.
    if (!/^(127\.0\.0\.1|localhost)(:\d+)?$/.test(request.headers.host ?? "")) {
      response.writeHead(403).end("the viewer answers only to localhost\n");
    } else if (page) {
      send(join(DIST, "viewer", page[0]), { "Content-Type": page[1] });
    } else if (path === "/replay" || path === "/game") {
      const file = path === "/replay" ? files.replay : files.game;
      if (file) send(file, { "X-File-Name": encodeURIComponent(basename(file)) });
      else response.writeHead(204).end();
    } else {
      response.writeHead(404).end("not found\n");
    }
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
}
