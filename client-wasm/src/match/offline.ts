// playOffline: a match whose room runs in the page.
import * as check from "../abi/check.ts";
import { CLOSE_CODES } from "./close.ts";
import { type ConnectOptions, joinThrough } from "./connect.ts";
import { type Game, instantiate } from "./game.ts";
import type { Instance } from "./instance.ts";
import type { Match } from "./match.ts";
import { Room, type RoomDef } from "./room.ts";
import type { Dial } from "./socket.ts";
import type { TypesOf } from "./types.ts";

export interface OfflineOptions<R = unknown> extends Omit<ConnectOptions<R>, "ticket"> {
  /** How many other slots to fill with the game's bots. */
  bots?: number;
  /** The room's options. */
  options?: TypesOf<R>["options"];
  /** Of the match's random numbers. A new one each time unless given. */
  seed?: number;
}

/** Each call crosses in a microtask, so neither side is entered from within itself. */
function dialRoom(room: Room): Dial {
  return (events) => {
    let open = true;
    const tell = (event: () => void) => queueMicrotask(() => open && event());
    tell(events.opened);
    const guest = room.admit({
      send: (message) => tell(() => events.received(message)),
      close: (reason) => tell(() => events.closed(reason)),
    });
    return {
      send: (message) => queueMicrotask(() => guest.received(message)),
      close({ code }) {
        open = false;
        queueMicrotask(() => guest.closed(code));
      },
    };
  };
}

/** @internal */
export function openRoom(instance: Instance, def: RoomDef): { dial: Dial; close(): void } {
  const room = new Room(instance, def);
  const close = () => room.close({ code: CLOSE_CODES.left, reason: "the player left" });
  return { dial: dialRoom(room), close };
}

/** As `connect`, with no server. The match is the same in every other way. */
export async function playOffline<R>(
  game: Game<R>,
  options: NoInfer<OfflineOptions<R>> = {},
): Promise<Match<R>> {
  check.object(options, "options");
  check.whole(options.bots ?? 0, 0, game?.maxPlayers - (options.spectate ? 0 : 1), "bots");
  const def = { bots: options.bots, options: options.options, seed: options.seed };
  if (options.worker) {
    // The room reads its options as JSON, which takes more than a message does.
    const inWorker = { ...def, options: JSON.parse(JSON.stringify(def.options ?? {})) };
    return joinThrough({ inWorker }, game, options);
  }
  const { dial, close } = openRoom(await instantiate(game), def);
  const joining = joinThrough({ dial }, game, options);
  joining.then((match) => match.closed).then(close, close);
  return joining;
}
