// Game: the rules that a page plays by.
import * as check from "../abi/check.ts";
import { bytesOf, compile, type WasmSource } from "../abi/source.ts";
import { defaultWasm } from "../wasm-url.ts";
import { startCppGame } from "./cpp-game.ts";
import type { Instance } from "./instance.ts";
import { startScriptGame } from "./script-game.ts";

declare const rules: unique symbol;

/** Give it to `connect`, `playOffline`, `simulate` or `playReplay`, as often as you like. */
export interface Game<R = unknown> {
  readonly name: string;
  readonly version: number;
  /** Ticks a second. */
  readonly tickRate: number;
  readonly maxPlayers: number;
  /** Carries the types, and does not exist at run time. */
  readonly [rules]?: R;
}

export interface LoadOptions {
  /** The package's retick.wasm, if it is not beside the package's code. */
  wasm?: WasmSource;
}

type Starter = () => Promise<Instance>;

const starters = new WeakMap<object, Starter>();

async function starterFor(source: WasmSource, { wasm }: LoadOptions): Promise<Starter> {
  if (source instanceof WebAssembly.Module) return () => startCppGame(source);
  const file = await bytesOf(source);
  const isWasm = file[0] === 0 && file[1] === 0x61;
  const module = await compile(isWasm ? file : (wasm ?? defaultWasm()));
  return () => (isWasm ? startCppGame(module) : startScriptGame(module, file));
}

/**
 * Loads a bundle from `retick build`, or the wasm module of a game in C++. For checked types, write
 * `loadGame<typeof rules>()` after `import type rules from "./rules.ts"`.
 */
export async function loadGame<R = unknown>(
  source: WasmSource = "game.retick",
  options: LoadOptions = {},
): Promise<Game<R>> {
  check.object(options, "options");
  const start = await starterFor(source, options);
  let unused: Instance | undefined = await start();
  const { name, version, tickRate, maxPlayers } = unused.def;
  const game = Object.freeze({ name, version, tickRate, maxPlayers });
  starters.set(game, async () => {
    const first = unused;
    unused = undefined;
    return first ?? start();
  });
  return game;
}

/** @internal A copy of the game that has run nothing yet. */
export function instantiate(game: object): Promise<Instance> {
  const start = starters.get(game) ?? check.refuse("game", "a game from loadGame", game);
  return start();
}
