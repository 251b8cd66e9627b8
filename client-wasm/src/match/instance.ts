// Instance: a running copy of a game, whichever language its rules are in.
import type { Runtime } from "../abi/runtime.ts";
import type { Access } from "../access.ts";
import { RetickError } from "../error.ts";
import type { GameDef, GameHandle } from "../generated/match.ts";
import type { WorldHandle } from "../generated/world.ts";
import type { Queries } from "../queries.ts";

/** Converts between a game's own values and the bytes of one match. */
export interface Translator {
  readonly world: Queries;
  player(slot: number): unknown;
  input(value: object): Uint8Array;
  readInput(bytes: Uint8Array): unknown;
  joinData(value: unknown): Uint8Array;
  command(...parts: unknown[]): Uint8Array;
  event(name: string): { id: number; decode(bytes: Uint8Array): unknown };
}

/** Its memory is its own, so the garbage collector frees all of it. */
export interface Instance {
  runtime: Runtime;
  handle: GameHandle;
  def: GameDef;
  /** Empty for a game in C++. */
  bundle: Uint8Array;
  translator(world: () => WorldHandle): Translator;
  bot(world: WorldHandle, slot: number, seed: number): Uint8Array;
  stopThreads?(): void;
}

/** Only frames change a match, so its world cannot be written. */
export function readOnlyAccess(rt: Runtime, reader: () => WorldHandle): Access {
  const writer = () => {
    throw new RetickError("invalidArgument", "only a hook of the rules can change a match");
  };
  return { rt, reader, writer };
}
