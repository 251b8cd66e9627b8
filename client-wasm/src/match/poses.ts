// Poses: where to draw every body, in typed arrays.
import type { BodyId } from "../generated/base.ts";
import type * as abi from "../generated/client.ts";

/** Every body, in id order, between the last two ticks. The arrays are used again by later updates. */
export interface Poses {
  readonly count: number;
  readonly ids: ArrayLike<BodyId> & Iterable<BodyId>;
  /** x, y and z for each body. */
  readonly positions: Float64Array;
  /** x, y, z and w for each body. */
  readonly rotations: Float32Array;
  /** 1 for each body that the last rollback solved again, and 0 for those it copied or skipped. */
  readonly solvedAgain: Uint8Array;
}

/** Copies views of wasm memory, which the next call there would spoil, into `kept` if they fit. */
export function keepPoses(lent: abi.Poses, kept: abi.Poses | undefined): abi.Poses {
  const { ids, positions, rotations, solvedAgain } = lent;
  if (kept?.ids.length !== ids.length) {
    return {
      ids: ids.slice(),
      positions: positions.slice(),
      rotations: rotations.slice(),
      solvedAgain: solvedAgain.slice(),
    };
  }
  kept.ids.set(ids);
  kept.positions.set(positions);
  kept.rotations.set(rotations);
  kept.solvedAgain.set(solvedAgain);
  return kept;
}

export function published(poses: abi.Poses): Poses {
  const ids: ArrayLike<number> & Iterable<number> = poses.ids;
  return { ...poses, ids: ids as Poses["ids"], count: ids.length };
}
