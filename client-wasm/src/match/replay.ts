// Checks a replay by simulating it again, in wasm.
import * as check from "../abi/check.ts";
import * as abi from "../generated/replay.ts";
import { type Game, instantiate } from "./game.ts";
import { inflate } from "./zlib.ts";

/** A long replay is fed in pieces, so that wasm never holds all of it. */
const PIECE_BYTES = 256 * 1024;

/**
 * Resolves only if the file is whole and every recorded hash was reproduced. Otherwise it rejects
 * with a RetickError that names the cause and the ticks before it that were verified.
 */
export async function verifyReplay<R>(
  file: Blob | Uint8Array | ArrayBuffer,
  game: Game<R>,
): Promise<abi.VerifiedReplay> {
  if (!(file instanceof Blob || file instanceof Uint8Array || file instanceof ArrayBuffer)) {
    check.refuse("file", "a Blob, a Uint8Array or an ArrayBuffer", file);
  }
  const blob = file instanceof Blob ? file : new Blob([new Uint8Array(file)]);
  const { runtime, handle } = await instantiate(game);
  const verifier = abi.replayVerifierCreate(runtime, handle);
  const nextChunk = () => abi.replayVerifierTakeDeflated(runtime, verifier);
  for (let at = 0; at < blob.size && !abi.replayVerifierFailed(runtime, verifier); ) {
    const piece = new Uint8Array(await blob.slice(at, at + PIECE_BYTES).arrayBuffer());
    at += piece.length;
    abi.replayVerifierFeed(runtime, verifier, piece);
    for (let chunk = nextChunk(); chunk; chunk = nextChunk()) {
      abi.replayVerifierInflated(runtime, verifier, await inflate(chunk));
    }
  }
  return abi.replayVerifierFinish(runtime, verifier);
}
