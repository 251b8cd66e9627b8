// Poses: where to draw every body, in typed arrays.
import type { BodyId, Position, Quat } from "../generated/base.ts";
import type * as abi from "../generated/client.ts";

/** @internal How far what was drawn earlier can be trusted to be the same bodies still. */
export interface Certainty {
  rollbacks: number;
  confirmedTick: number;
  /** Counts the times that the whole world was replaced. Nothing while it is being replaced. */
  jumps: number | undefined;
}

/**
 * Every body, in id order, between the last two ticks and with corrections smoothed. Each update
 * changes it in place.
 */
export class Poses {
  ids: ArrayLike<BodyId> & Iterable<BodyId> = [];
  /** x, y and z for each body. */
  positions = new Float64Array();
  /** x, y, z and w for each body. */
  rotations = new Float32Array();
  /** 1 for each body that the last rollback solved again, and 0 for those it copied or skipped. */
  solvedAgain = new Uint8Array();
  /** The places of the bodies that are new, or have moved since the poses were last read. */
  moved = new Uint32Array();
  /** Changes whenever `ids` does. */
  version = 0;

  get count(): number {
    return this.ids.length;
  }

  /** A body's place in the arrays, or -1. */
  indexOf(body: BodyId): number {
    let [low, high] = [0, this.count];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.ids[middle] < body) low = middle + 1;
      else high = middle;
    }
    return this.ids[low] === body ? low : -1;
  }

  /** Where a body is drawn, as for a camera that follows it. */
  position(body: BodyId): Position | undefined {
    const at = 3 * this.indexOf(body);
    return at < 0 ? undefined : ([...this.positions.subarray(at, at + 3)] as Position);
  }

  rotation(body: BodyId): Quat | undefined {
    const at = 4 * this.indexOf(body);
    return at < 0 ? undefined : ([...this.rotations.subarray(at, at + 4)] as Quat);
  }

  /** @internal Copies views of wasm memory, which the next call there would spoil. */
  take(lent: abi.Poses): void {
    this.moved = lent.moved.slice();
    if (lent.version === this.version) {
      this.positions.set(lent.positions);
      this.rotations.set(lent.rotations);
      this.solvedAgain.set(lent.solvedAgain);
      return;
    }
    this.version = lent.version;
    this.ids = lent.ids.slice() as ArrayLike<number> as Poses["ids"];
    this.positions = lent.positions.slice();
    this.rotations = lent.rotations.slice();
    this.solvedAgain = lent.solvedAgain.slice();
  }
}
