// Game: the rules that a page plays by.
import * as check from "../abi/check.ts";
import { bytesOf, compile, type WasmSource } from "../abi/source.ts";
import {
  type Build,
  hireThreads,
  type LoadOptions,
  loadBuild,
  scriptOf,
  threadCount,
} from "../threads.ts";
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

/** @internal It can be posted to a worker. A game in C++ is its own module, and has no bundle. */
export interface GameSource {
  build: Build;
  bundle?: Uint8Array;
}

const loaded = new WeakMap<object, { source: GameSource; unused: Instance | undefined }>();

async function sourceFrom(given: WasmSource, options: LoadOptions): Promise<GameSource> {
  const file = given instanceof WebAssembly.Module ? given : await bytesOf(given);
  if (file instanceof Uint8Array && (file[0] !== 0 || file[1] !== 0x61)) {
    return { build: await loadBuild(options), bundle: file };
  }
  const threads = threadCount(options, "a game in C++ has no threaded module");
  return { build: { module: await compile(file), threads, workerScript: scriptOf(options) } };
}

async function withThreads(instance: Instance, { build }: GameSource): Promise<Instance> {
  return { ...instance, stopThreads: await hireThreads(instance.runtime, build) };
}

/** @internal */
export async function startInstance(source: GameSource, threads = false): Promise<Instance> {
  const { build, bundle } = source;
  const instance = await (bundle
    ? startScriptGame(build.module, bundle)
    : startCppGame(build.module));
  return threads ? withThreads(instance, source) : instance;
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
  const from = await sourceFrom(source, options);
  const unused = await startInstance(from);
  const { name, version, tickRate, maxPlayers } = unused.def;
  const game = Object.freeze({ name, version, tickRate, maxPlayers });
  loaded.set(game, { source: from, unused });
  return game;
}

const entryOf = (game: object) =>
  loaded.get(game) ?? check.refuse("game", "a game from loadGame", game);

/** @internal */
export const sourceOf = (game: object): GameSource => entryOf(game).source;

/** @internal A copy of the game that has run nothing yet, with or without the game's threads. */
export async function instantiate(game: object, threads = false): Promise<Instance> {
  const entry = entryOf(game);
  const { source, unused } = entry;
  entry.unused = undefined;
  const instance = unused ?? (await startInstance(source));
  return threads ? withThreads(instance, source) : instance;
}
