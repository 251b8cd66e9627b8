// buildGame: from a rules file to one bundle, with its levels baked.
import { dirname, resolve } from "node:path";
import { Runtime } from "../abi/runtime.ts";
import { compile } from "../abi/source.ts";
import { compileRules } from "../compiler/index.ts";
import { Engine } from "../engine.ts";
import { packBundle } from "../generated/bundle.ts";
import { type BakedLevel, bakeLevel } from "../levels/index.ts";
import { guarded, runScript, startScriptGame } from "../match/script-game.ts";
import { Simulation } from "../match/simulation.ts";
import { defaultWasm } from "../wasm-url.ts";

export interface BuildOptions {
  /** Lets a browser's debugger show the rules as they were written. It holds their source. */
  sourceMap?: boolean;
  /** Hears the absolute path of each file that is read, even if the build then fails. */
  onFile?: (path: string, role: "rules" | "level") => void;
}

export interface BuiltGame {
  /** What `loadGame` and `retick serve` take. */
  bundle: Uint8Array<ArrayBuffer>;
  /** About the levels' files. */
  warnings: string[];
}

let compiled: Promise<WebAssembly.Module> | undefined;

/**
 * Rejects with a RulesError that lists what the lint refuses, or with a RetickError for a bad level
 * or for rules that cannot start.
 */
export async function buildGame(rules: string, options: BuildOptions = {}): Promise<BuiltGame> {
  const { onFile = () => {} } = options;
  const { script, lines, sourceMap, files } = await compileRules(rules).catch((error) => {
    for (const file of error.files ?? []) onFile(file, "rules");
    throw error;
  });
  for (const file of files) onFile(file, "rules");

  compiled ??= compile(defaultWasm());
  const module = await compiled;
  const [runtime, engine] = [await Runtime.load(module), await Engine.load({ wasm: module })];
  const { manifest } = guarded(lines, () => runScript(runtime, script));
  const levels: Record<string, BakedLevel> = {};
  const blocks = new Map<bigint, Uint8Array>();
  const warnings: string[] = [];
  for (const [name, { file, ...how }] of Object.entries(manifest.levels)) {
    const path = resolve(dirname(rules), file);
    onFile(path, "level");
    const bake = await bakeLevel(engine, path, how);
    levels[name] = bake.level;
    for (const block of bake.blocks) blocks.set(block.hash, block.bytes());
    for (const read of bake.files) onFile(read, "level");
    warnings.push(...bake.warnings);
  }

  const utf8 = (text: string) => new TextEncoder().encode(text);
  const bundle = packBundle(runtime, {
    script: utf8(script),
    levels: utf8(JSON.stringify(levels)),
    lines: utf8(JSON.stringify(lines)),
    sourceMap: utf8(options.sourceMap ? sourceMap : ""),
    blocks: [...blocks.values()],
  });
  // A setup that throws is found now, and not when the first player comes.
  new Simulation(await startScriptGame(module, bundle), {});
  return { bundle, warnings };
}
