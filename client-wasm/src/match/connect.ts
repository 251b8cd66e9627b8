// connect: from an address and a game to a match in play.
import * as check from "../abi/check.ts";
import * as abi from "../generated/client.ts";
import { CLOSE_CODES } from "./close.ts";
import { type Game, instantiate, type Schema } from "./game.ts";
import { Link } from "./link.ts";
import { Match, toBytes } from "./match.ts";

export interface ConnectOptions {
  /** Handed to the rules when the player joins: at most 1 KiB. A string is sent as UTF-8. */
  join?: string | Uint8Array;
  /** Gives up joining. It has no effect once `connect` has resolved. */
  signal?: AbortSignal;
}

/** An address may be relative to the page, and may say http or https for ws or wss. */
function socketUrl(address: string | URL): URL {
  const page = globalThis.location?.href;
  const url = address && URL.canParse(address, page) ? new URL(address, page) : undefined;
  if (!url || !/^(ws|http)s?:$/.test(url.protocol)) {
    check.refuse("url", "a room's address, such as wss://example.org/rooms/lobby", address);
  }
  url.protocol = url.protocol.replace("http", "ws");
  url.hash = "";
  return url;
}

/**
 * Joins a room, and resolves once this player is in the match. It rejects with a ConnectionError
 * if the room cannot be reached or refuses, and with a RetickError for a bad argument.
 */
export async function connect<S extends Schema>(
  url: string | URL,
  game: Game<S>,
  options: ConnectOptions = {},
): Promise<Match<S>> {
  check.object(options, "options");
  const { join = "", signal } = options;
  const address = socketUrl(url);
  const instance = await instantiate(game);
  signal?.throwIfAborted();
  const { runtime } = instance;
  const client = abi.clientCreate(runtime, instance.handle, toBytes(join));
  const link = new Link(address, runtime, client);

  const giveUp = () => link.close(CLOSE_CODES.left, "the player gave up joining");
  signal?.addEventListener("abort", giveUp);
  return new Promise<Match<S>>((resolve, reject) => {
    link.onWake = () => {
      abi.clientUpdate(runtime, client);
      link.flush();
      const slot = abi.clientPlayer(runtime, client);
      if (link.ended) reject(signal?.aborted ? signal.reason : link.ended);
      else if (slot !== undefined) resolve(new Match(game, instance, client, link, slot));
    };
  }).finally(() => signal?.removeEventListener("abort", giveUp));
}
