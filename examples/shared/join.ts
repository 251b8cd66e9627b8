// How every example joins its match. The address takes ?name=, ?room=, ?offline, ?watch and ?debug.
import { type ConnectOptions, connect, type Game, type Match, playOffline } from "retick";
import { say } from "./hud.ts";

export const query = new URLSearchParams(location.search);
/** ?quality=low is for machines with no GPU. */
export const lowQuality = query.get("quality") === "low";

export async function join<R>(game: Game<R>, data: ConnectOptions<R>["join"]): Promise<Match<R>> {
  const options = { join: data, spectate: query.has("watch") };
  const room = `rooms/${encodeURIComponent(query.get("room") || "lobby")}`;
  try {
    const match = await (query.has("offline")
      ? playOffline(game, { ...options, bots: 3 })
      : connect(room, game, options));
    Object.assign(globalThis, { match }); // For the browser's console.
    match.onStatus((status) => say(status === "playing" ? "" : `${status}…`, Infinity));
    match.closed.then(({ message }) => say(message, Infinity));
    return match;
  } catch (error) {
    say(error instanceof Error ? error.message : String(error), Infinity);
    throw error;
  }
}
