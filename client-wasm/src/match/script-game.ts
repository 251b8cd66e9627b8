// A game whose rules are TypeScript: its bundle, run in this JavaScript engine.
import * as check from "../abi/check.ts";
import { Runtime } from "../abi/runtime.ts";
import type { Access } from "../access.ts";
import { type Lines, locate } from "../compiler/lines.ts";
import { RetickError } from "../error.ts";
import { codeHash, openBundle } from "../generated/bundle.ts";
import * as controllers from "../generated/controllers.ts";
import * as match from "../generated/match.ts";
import * as math from "../generated/math.ts";
import * as world from "../generated/world.ts";
import { Context } from "../rules/context.ts";
import { GameWorld } from "../rules/game-world.ts";
import type { Manifest } from "../rules/manifest.ts";
import { HOOKS, type Host, SCRIPT_NAME, type Script } from "../rules/script.ts";
import { type Instance, readOnlyAccess, type Translator } from "./instance.ts";

const PLACE = /retick-rules\.js:(\d+):(\d+)/g;
const text = (bytes: Uint8Array): string => new TextDecoder().decode(bytes);

/** What the rules threw, after the file and line of the innermost call in the game's own code. */
function describe(thrown: unknown, lines: Lines): string {
  const stack = String((thrown as Error | undefined)?.stack);
  for (const [, line, column] of stack.matchAll(PLACE)) {
    const place = locate(lines, Number(line), Number(column));
    if (place) return `${place.file}:${place.line}: ${thrown}`;
  }
  return String(thrown);
}

/** Runs code of the game's outside a hook. */
export function guarded<Value>(lines: Lines, work: () => Value): Value {
  try {
    return work();
  } catch (cause) {
    throw new RetickError("rulesFailed", describe(cause, lines), { cause });
  }
}

export function runScript(runtime: Runtime, source: string, sourceMap = ""): Script {
  const abi = { ...world, ...match, ...controllers, ...math };
  const map =
    sourceMap && `\n//# sourceMappingURL=data:application/json,${encodeURIComponent(sourceMap)}`;
  // Unlike `new Function`, this adds no lines, so the bundle's table of lines holds.
  // biome-ignore lint/security/noGlobalEval: a bundle is the game's own code
  const start: (host: Host) => Script = globalThis.eval(
    `${source}\n//# sourceURL=${SCRIPT_NAME}${map}`,
  );
  return start({ abi, runtime, console });
}

function translator(
  access: Access,
  manifest: Manifest,
  levels: string,
  tables: string[],
): Translator {
  const context = new Context(access, manifest, levels, tables);
  return {
    world: new GameWorld(context),
    player: (slot) => context.players.at(slot),
    input: (value) => context.input.encode(value),
    readInput: (bytes) => context.input.decode(bytes),
    joinData: (value) => context.tables.joinData.struct.encode(value as object),
    command(name, value) {
      const { id, struct } = check.found(context.commands, name as string, "command");
      return Uint8Array.of(id, ...struct.encode(value as object));
    },
    event(name) {
      const { id, struct } = check.found(context.events, name, "event");
      return { id, decode: (bytes) => struct.decode(bytes) };
    },
  };
}

export interface ScriptInstance extends Instance {
  manifest: Manifest;
}

export async function startScriptGame(
  module: WebAssembly.Module,
  file: Uint8Array,
): Promise<ScriptInstance> {
  const runtime = await Runtime.load(module);
  const bundle = openBundle(runtime, file);
  // They last as long as the runtime.
  for (const block of bundle.blocks) world.geometryBlockLoad(runtime, block);
  const lines: Lines = JSON.parse(text(bundle.lines));
  const levels = text(bundle.levels);
  const script = guarded(lines, () =>
    runScript(runtime, text(bundle.script), text(bundle.sourceMap)),
  );
  const described = {
    ...guarded(lines, () => script.load(levels)),
    codeHash: codeHash(runtime, bundle),
  };

  const handle = match.gameCreate(runtime, described, new Uint8Array(), (call) => {
    try {
      script.call(HOOKS[call.hook], call.turn, call.player, call.data);
    } catch (thrown) {
      match.gameFail(runtime, describe(thrown, lines));
    }
  });
  const def = match.gameDescribe(runtime, handle);
  const tables = def.components.map(({ name }) => name);
  const { manifest } = script;
  return {
    runtime,
    handle,
    def,
    bundle: file,
    manifest,
    translator: (reader) => translator(readOnlyAccess(runtime, reader), manifest, levels, tables),
    bot: (world, slot, seed) => guarded(lines, () => script.bot(world, slot, seed)),
  };
}
