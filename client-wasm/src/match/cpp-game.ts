// A game whose rules are C++, linked into a wasm module of its own.
import { Runtime } from "../abi/runtime.ts";
import { RetickError } from "../error.ts";
import { linkedGame } from "../generated/linked.ts";
import { type GameDef, gameDescribe } from "../generated/match.ts";
import type { WorldHandle } from "../generated/world.ts";
import { Layout } from "../layout.ts";
import { type Instance, readOnlyAccess, type Translator } from "./instance.ts";
import { Tables } from "./tables.ts";
import { WorldView } from "./world-view.ts";

const toBytes = (data: unknown = ""): Uint8Array =>
  typeof data === "string" ? new TextEncoder().encode(data) : (data as Uint8Array);

/** For a game of which only the layouts are known. */
export function plainTranslator(
  runtime: Runtime,
  def: Pick<GameDef, "input" | "events" | "components">,
  world: () => WorldHandle,
): Translator {
  const input = new Layout<object>(def.input);
  const events = new Tables("event", def.events);
  return {
    world: new WorldView(readOnlyAccess(runtime, world), new Tables("component", def.components)),
    player: (slot) => slot,
    input: (value) => input.encode(value),
    readInput: (bytes) => input.decode(bytes),
    joinData: toBytes,
    command: toBytes,
    event(name) {
      const { id, layout } = events.find(name);
      return { id, decode: (bytes) => layout.decode(bytes) };
    },
  };
}

export async function startCppGame(module: WebAssembly.Module): Promise<Instance> {
  if (!WebAssembly.Module.exports(module).some(({ name }) => name === "retick_linked_game")) {
    throw new RetickError("unsupported", "this wasm file holds no Retick game");
  }
  const runtime = await Runtime.load(module);
  const handle = linkedGame(runtime);
  const def = gameDescribe(runtime, handle);
  return {
    runtime,
    handle,
    def,
    bundle: new Uint8Array(),
    translator: (world) => plainTranslator(runtime, def, world),
    bot() {
      throw new RetickError("unsupported", "the bots of a game in C++ run in `retick load`");
    },
  };
}
