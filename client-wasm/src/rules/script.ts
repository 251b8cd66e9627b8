// What passes between a bundle's script and the program that runs it: a page, Node or the server.
// Bundles outlive releases, so members are only ever added.
import type { Runtime } from "../abi/runtime.ts";
import type { GameDefInit, hookValues, TurnHandle } from "../generated/match.ts";
import type { WorldHandle } from "../generated/world.ts";
import type { Manifest } from "./manifest.ts";

/** The name under which the script runs, and so appears in stack traces. */
export const SCRIPT_NAME = "retick-rules.js";

export const HOOKS: typeof hookValues = { setup: 0, join: 1, leave: 2, command: 3, tick: 4 };

export interface Host {
  /** The functions of the C ABI, as the TypeScript binding names them. */
  abi: object;
  /** Their first argument. */
  runtime: Runtime;
  console: Pick<Console, "log" | "warn" | "error">;
}

export interface Script {
  manifest: Manifest;
  /** Call it once, first, with the bundle's levels, once their blocks are loaded. */
  load(levelsJson: string): GameDefInit;
  /** `hook` is one of HOOKS. `data` is for a join or a command. */
  call(hook: number, turn: TurnHandle, slot: number, data: Uint8Array | undefined): void;
  /** A bot's input. */
  bot(world: WorldHandle, slot: number, seed: number): Uint8Array;
}
