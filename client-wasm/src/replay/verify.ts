// Checks a replay by simulating it again, in wasm.
import * as check from "../abi/check.ts";
import * as abi from "../generated/replay.ts";
import { type Game, instantiate } from "../match/game.ts";
import { blobOf, OpenFile, type ReplayFile } from "./file.ts";

export interface VerifyOptions {
  /** Lets a changed game try, to tell whether the change has altered a result. */
  anyRules?: boolean;
  /** Hears the share that is done, from 0 to 1, every 300 ticks. */
  onProgress?: (share: number) => void;
}

export interface VerifiedReplay {
  header: abi.ReplayHeader;
  firstTick: number;
  lastTick: number;
  lastHash: bigint;
}

/**
 * Resolves only if the file is whole and every recorded hash was reproduced. Otherwise it rejects
 * with a RetickError that names the cause and the ticks before it that were verified.
 */
export async function verifyReplay<R>(
  file: ReplayFile,
  game: Game<R>,
  options: VerifyOptions = {},
): Promise<VerifiedReplay> {
  check.object(options, "options");
  const { anyRules = false, onProgress } = options;
  const blob = blobOf(file);
  const { runtime, handle: rules } = await instantiate(game);
  const open = await OpenFile.open(runtime, blob);
  const firstTick = abi.replayFirstTick(runtime, open.handle);
  const ticks = abi.replayLastTick(runtime, open.handle) - firstTick;
  for (;;) {
    const { tick, hash, done } = await open.until(() =>
      abi.replayVerify(runtime, open.handle, rules, anyRules),
    );
    if (done) {
      const header = abi.replayDescribe(runtime, open.handle);
      return { header, firstTick, lastTick: tick, lastHash: hash };
    }
    onProgress?.(ticks > 0 ? (tick - firstTick) / ticks : 1);
  }
}
