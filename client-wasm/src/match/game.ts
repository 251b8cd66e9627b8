// Game: the rules that a page plays by. `connect` and `verifyReplay` take one.
import * as check from "../abi/check.ts";
import { Runtime } from "../abi/runtime.ts";
import { compile, type WasmSource } from "../abi/source.ts";
import { RetickError } from "../error.ts";
import { linkedGame } from "../generated/linked.ts";
import { type GameDef, type GameHandle, gameDescribe } from "../generated/match.ts";

/** The types of a game's values: its input, and its components and events by name. */
export interface Schema {
  input: object;
  components: object;
  events: object;
}

/** For a game whose types are not written down. */
export interface AnySchema extends Schema {
  input: Record<string, unknown>;
  components: Record<string, Record<string, unknown>>;
  events: Record<string, Record<string, unknown>>;
}

declare const schema: unique symbol;

export interface Game<S extends Schema = AnySchema> {
  readonly name: string;
  readonly version: number;
  /** Ticks a second. */
  readonly tickRate: number;
  readonly maxPlayers: number;
  /** Carries the types, and does not exist at run time. */
  readonly [schema]?: S;
}

/** A running copy of a game. Its memory is its own, so the garbage collector frees all of it. */
export interface Instance {
  runtime: Runtime;
  handle: GameHandle;
  def: GameDef;
}

const starters = new WeakMap<Game<Schema>, () => Promise<Instance>>();

/** Loads a game whose rules are C++, from the module that `retick_add_game_module` builds. */
export async function loadGame<S extends Schema = AnySchema>(wasm: WasmSource): Promise<Game<S>> {
  const module = await compile(wasm);
  if (!WebAssembly.Module.exports(module).some(({ name }) => name === "retick_linked_game")) {
    throw new RetickError("unsupported", "this wasm file holds no Retick game");
  }
  const start = async (): Promise<Instance> => {
    const runtime = await Runtime.load(module);
    const handle = linkedGame(runtime);
    return { runtime, handle, def: gameDescribe(runtime, handle) };
  };
  const { name, version, tickRate, maxPlayers } = (await start()).def;
  const game = Object.freeze({ name, version, tickRate, maxPlayers });
  starters.set(game, start);
  return game;
}

export function instantiate(game: Game<Schema>): Promise<Instance> {
  const start = starters.get(game) ?? check.refuse("game", "a game from loadGame", game);
  return start();
}
