// RayBatch: many rays and their hits in two typed arrays, which serve tick after tick.
import * as check from "./abi/check.ts";
import type { BodyId } from "./generated/base.ts";
import type { QueryHit } from "./generated/world.ts";

/** The triangle of a hit on a shape that has none. */
export const NOT_A_TRIANGLE = 0xffffffff;
const RAY = 7;
const HIT = 11;

/** Set every ray, give the batch to `World.castRays`, and read the hits. */
export class RayBatch {
  /** For each ray: the origin's x, y, z, the direction's x, y, z, and the greatest distance. */
  readonly rays: Float64Array<ArrayBuffer>;
  /** For each ray: body, shape index, distance, point, normal, triangle and material. */
  readonly hits: Float64Array<ArrayBuffer>;
  readonly count: number;

  constructor(count: number) {
    this.count = check.whole(count, 0, 2 ** 22, "count");
    this.rays = new Float64Array(RAY * count);
    this.hits = new Float64Array(HIT * count);
  }

  set(
    i: number,
    origin: ArrayLike<number>,
    direction: ArrayLike<number>,
    maxDistance = 1000,
  ): void {
    const at = RAY * this.#index(i);
    check.tuple(origin, 3, "origin");
    check.tuple(direction, 3, "direction");
    for (let axis = 0; axis < 3; axis++) {
      this.rays[at + axis] = check.real(origin[axis], "origin");
      this.rays[at + 3 + axis] = check.real(direction[axis], "direction");
    }
    this.rays[at + 6] = check.real(maxDistance, "maxDistance");
  }

  /** 0 for a miss. */
  body(i: number): BodyId {
    return this.hits[HIT * this.#index(i)] as BodyId;
  }

  /** The ray's greatest distance, for a miss. */
  distance(i: number): number {
    return this.hits[HIT * this.#index(i) + 2];
  }

  /** What `World.castRay` would have given. */
  hit(i: number): QueryHit | undefined {
    const body = this.body(i);
    if (body === 0) return undefined;
    const numbers = this.hits.subarray(HIT * i + 1, HIT * (i + 1));
    const [index, distance, x, y, z, nx, ny, nz, triangle, material] = numbers;
    const shape = { body, index };
    return { shape, point: [x, y, z], normal: [nx, ny, nz], distance, triangle, material };
  }

  #index(i: number): number {
    return check.whole(i, 0, this.count - 1, "a ray's index");
  }
}
