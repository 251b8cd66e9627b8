// Room: the server's side of a match, run in this page or Node program by the same wasm module.
import * as check from "../abi/check.ts";
import { RetickError } from "../error.ts";
import type { Close } from "../generated/client.ts";
import * as abi from "../generated/room.ts";
import { CLOSE_CODES } from "./close.ts";
import { instantiate } from "./game.ts";
import type { Instance } from "./instance.ts";
import type { Socket } from "./socket.ts";
import { deflate } from "./zlib.ts";

export interface RoomDef {
  options?: object;
  /** Of the match's random numbers. A new one each time unless given. */
  seed?: number;
  /** How many slots to fill with the game's bots. */
  bots?: number;
}

/** What a room's owner reports of one connection. */
export interface Guest {
  received(message: Uint8Array): void;
  closed(code: number): void;
}

export class Room {
  readonly closed: Promise<Close>;
  readonly #instance: Instance;
  readonly #handle: abi.RoomHandle;
  readonly #sockets = new Map<number, Socket>();
  #end = (_: Close): void => {};
  #ended = false;
  #connections = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;

  static async start(game: object, def: RoomDef): Promise<Room> {
    return new Room(await instantiate(game), def);
  }

  constructor(instance: Instance, { options = {}, seed, bots = 0 }: RoomDef) {
    const { runtime, handle, def } = instance;
    check.whole(bots, 0, def.maxPlayers, "bots");
    const match = {
      seed: seed ?? crypto.getRandomValues(new BigUint64Array(1))[0],
      options: JSON.stringify(options),
    };
    this.#instance = instance;
    this.#handle = abi.roomCreate(
      runtime,
      handle,
      match,
      crypto.getRandomValues(new Uint8Array(16)),
    );
    this.closed = new Promise((resolve) => {
      this.#end = resolve;
    });
    for (let bot = 0; bot < bots; bot++) abi.roomAddBot(runtime, this.#handle);
    this.#tick();
  }

  /** Connections, not counting bots. */
  get guests(): number {
    return this.#sockets.size;
  }

  admit(socket: Socket): Guest {
    const { runtime } = this.#instance;
    const id = ++this.#connections;
    this.#sockets.set(id, socket);
    abi.roomConnect(runtime, this.#handle, id);
    this.#serve();
    return {
      received: (message) => {
        abi.roomReceive(runtime, this.#handle, id, message);
        this.#serve();
      },
      closed: (code) => {
        this.#sockets.delete(id);
        abi.roomDisconnect(runtime, this.#handle, id, code);
        this.#serve();
      },
    };
  }

  close(reason: Close): void {
    abi.roomClose(this.#instance.runtime, this.#handle, reason);
    this.#serve();
  }

  #tick(): void {
    const { runtime, bot } = this.#instance;
    try {
      for (const slot of abi.roomBots(runtime, this.#handle)) {
        const input = bot(abi.roomWorld(runtime, this.#handle), slot, slot);
        abi.roomSetBotInput(runtime, this.#handle, slot, input);
      }
    } catch (error) {
      if (!(error instanceof RetickError)) throw error;
      this.close({ code: CLOSE_CODES.roomFailed, reason: `a bot failed: ${error.message}` });
    }
    const waitMs = abi.roomAdvance(runtime, this.#handle);
    this.#serve();
    if (!this.#ended) this.#timer = setTimeout(() => this.#tick(), Math.ceil(Math.max(waitMs, 0)));
  }

  #serve(): void {
    const { runtime } = this.#instance;
    for (const { to, message, close } of abi.roomTakeOutgoing(runtime, this.#handle)) {
      const socket = this.#sockets.get(to);
      if (close) this.#sockets.delete(to);
      if (close) socket?.close(close);
      else socket?.send(message);
    }
    const snapshot = abi.roomTakeSnapshot(runtime, this.#handle);
    if (snapshot) void this.#deflate(snapshot);
    const reason = abi.roomCloseReason(runtime, this.#handle);
    if (!reason) return;
    this.#ended = true;
    clearTimeout(this.#timer);
    this.#end(reason);
  }

  async #deflate(snapshot: Uint8Array<ArrayBuffer>): Promise<void> {
    const bytes = await deflate(snapshot);
    abi.roomDeflated(this.#instance.runtime, this.#handle, bytes, snapshot.length);
    this.#serve();
  }
}
