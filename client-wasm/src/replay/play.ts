// playReplay: from a file to a replay that is ready to draw.
import * as check from "../abi/check.ts";
import { Runtime } from "../abi/runtime.ts";
import * as abi from "../generated/replay.ts";
import { plainTranslator } from "../match/cpp-game.ts";
import { type Game, instantiate } from "../match/game.ts";
import type { CppSchema } from "../match/types.ts";
import type { LoadOptions } from "../threads.ts";
import { defaultWasm } from "../wasm-url.ts";
import { blobOf, OpenFile, type ReplayFile } from "./file.ts";
import { Replay } from "./replay.ts";

export interface PlayOptions extends Pick<LoadOptions, "wasm"> {
  /** The tick to start at, or the nearest that the replay has. */
  from?: number;
  paused?: boolean;
  speed?: number;
}

/**
 * With the game that recorded it, the replay is simulated. With a changed game, another simulation
 * version or no game, it plays from its track. It never runs the code in the file.
 */
export async function playReplay<R = CppSchema>(
  file: ReplayFile,
  game?: Game<R>,
  options: PlayOptions = {},
): Promise<Replay<R>> {
  check.object(options, "options");
  const blob = blobOf(file);
  const instance = game === undefined ? undefined : await instantiate(game);
  const runtime = instance?.runtime ?? (await Runtime.load(options.wasm ?? defaultWasm()));
  const open = await OpenFile.open(runtime, blob);
  if (instance) abi.replayUseGame(runtime, open.handle, instance.handle);

  const layouts = abi.replayLayouts(runtime, open.handle);
  const world = () => abi.replayWorld(runtime, open.handle);
  const replay = new Replay<R>({
    file: open,
    translator: instance?.translator(world) ?? plainTranslator(runtime, layouts, world),
    eventNames: layouts.events.map(({ name }) => name),
    knowsInputs: JSON.stringify((instance?.def ?? layouts).input) === JSON.stringify(layouts.input),
  });
  replay.paused = options.paused ?? false;
  replay.speed = options.speed ?? 1;
  await replay.seek(options.from ?? 0);
  return replay;
}
