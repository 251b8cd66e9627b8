// serveGame: rooms under Node, on the wasm module that browsers load. It needs no native program.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { type WebSocket, WebSocketServer } from "ws";
import { CLOSE_CODES, shortened } from "../match/close.ts";
import { type Game, loadGame } from "../match/game.ts";
import { Room } from "../match/room.ts";
import type { Socket } from "../match/socket.ts";
import { fileName, isolate, pathOf, readWithin, sendFile, sendLine } from "./files.ts";

export interface ServeOptions {
  /** 127.0.0.1 unless given. There are no tickets, so whoever reaches the port can play. */
  host?: string;
  /** 8080 unless given; 0 takes a free one. */
  port?: number;
  /** The folder to serve as the page. */
  static?: string;
  /** Sends the headers that let the page use threads. */
  isolate?: boolean;
  /** The options of every room. */
  options?: object;
  /** How many of each room's slots to fill with the game's bots. */
  bots?: number;
  /** Hears why a room has ended, if its rules failed. */
  onError?: (room: string, message: string) => void;
}

export interface GameServer {
  /** Such as "http://127.0.0.1:8080/". Rooms are at rooms/NAME. */
  readonly url: string;
  /** Ends every match. */
  close(): Promise<void>;
}

const MAX_ROOMS = 64;
const MAX_MESSAGE_BYTES = 64 * 1024;
const ROOM_PATH = /^\/rooms\/([^/\p{Cc}]{1,64})$/u;
const SHUTTING_DOWN = { code: CLOSE_CODES.shuttingDown, reason: "the server is shutting down" };

const socketOf = (socket: WebSocket): Socket => ({
  send: (message) => socket.send(message),
  close: ({ code, reason }) => socket.close(code, shortened(reason)),
});

class Rooms {
  readonly #game: Game;
  readonly #options: ServeOptions;
  readonly #open = new Map<string, Promise<Room>>();
  /** The room that matchmaking is filling, and how many it has sent there. */
  #filling = { name: "", sent: 0 };

  constructor(game: Game, options: ServeOptions) {
    this.#game = game;
    this.#options = options;
  }

  async enter(name: string, socket: WebSocket): Promise<void> {
    socket.on("error", () => {}); // A close follows.
    if (!this.#open.has(name) && this.#open.size >= MAX_ROOMS) {
      return socket.close(
        CLOSE_CODES.full,
        `the server has reached its limit of ${MAX_ROOMS} rooms`,
      );
    }
    socket.pause();
    const room = await (this.#open.get(name) ?? this.#start(name)).catch(({ message }) => {
      socket.close(CLOSE_CODES.roomFailed, shortened(message));
    });
    socket.resume();
    if (!room || socket.readyState !== socket.OPEN) return;
    const guest = room.admit(socketOf(socket));
    socket.on("message", (message: Buffer) => guest.received(message));
    socket.on("close", (code) => {
      guest.closed(code === 1005 ? CLOSE_CODES.lost : code);
      if (this.#options.bots) this.#closeIfOnlyBots(room);
    });
  }

  match(): string {
    const seats = this.#game.maxPlayers - (this.#options.bots ?? 0);
    if (!this.#filling.name || this.#filling.sent >= seats)
      this.#filling = { name: randomUUID(), sent: 0 };
    this.#filling.sent++;
    return this.#filling.name;
  }

  async close(): Promise<void> {
    for (const room of this.#open.values())
      (await room.catch(() => undefined))?.close(SHUTTING_DOWN);
  }

  #start(name: string): Promise<Room> {
    const starting = Room.start(this.#game, this.#options);
    this.#open.set(name, starting);
    void starting
      .then((room) => room.closed)
      .catch(({ message }) => ({ code: CLOSE_CODES.roomFailed, reason: message }))
      .then(({ code, reason }) => {
        this.#open.delete(name);
        if (code === CLOSE_CODES.roomFailed) this.#options.onError?.(name, reason);
      });
    return starting;
  }

  /** Bots would keep a room from ever standing empty. */
  #closeIfOnlyBots(room: Room): void {
    const reason = { code: CLOSE_CODES.left, reason: "the room stood empty" };
    setTimeout(() => room.guests === 0 && room.close(reason), 60_000).unref();
  }
}

/** A server for development and for small games. It records no replays; `retick serve` does. */
export async function serveGame(
  bundle: Uint8Array<ArrayBuffer>,
  options: ServeOptions = {},
): Promise<GameServer> {
  const { host = "127.0.0.1", port = 8080 } = options;
  const rooms = new Rooms(await loadGame(bundle), options);

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const path = pathOf(request);
    if (path === "/match" && request.method === "POST") {
      const room = rooms.match();
      return sendFile(response, "match.json", JSON.stringify({ room, path: `/rooms/${room}` }));
    }
    if (path === "/healthz") return sendLine(response, 200, "ok");
    if (options.isolate) isolate(response);
    const name = fileName(path);
    const body =
      name === "game.retick" ? bundle : options.static && (await readWithin(options.static, name));
    return body ? sendFile(response, name, body) : sendLine(response, 404, "not found");
  }

  const sockets = new WebSocketServer({ noServer: true, maxPayload: MAX_MESSAGE_BYTES });
  const server = createServer(answer).on("upgrade", (request, socket, head) => {
    const [, name] = ROOM_PATH.exec(pathOf(request)) ?? [];
    if (name)
      sockets.handleUpgrade(request, socket, head, (opened) => void rooms.enter(name, opened));
    else
      socket.on("error", () => {}).end("HTTP/1.1 404 Not Found\r\n\r\nrooms are at /rooms/NAME\n");
  });
  await once(server.listen(port, host), "listening");
  const { address, family, port: taken } = server.address() as AddressInfo;
  return {
    url: `http://${family === "IPv6" ? `[${address}]` : address}:${taken}/`,
    async close() {
      const closed = once(server.close(), "close");
      await rooms.close();
      server.closeAllConnections();
      const impatience = setTimeout(() => {
        for (const socket of sockets.clients) socket.terminate();
      }, 500);
      await closed;
      clearTimeout(impatience);
    },
  };
}
