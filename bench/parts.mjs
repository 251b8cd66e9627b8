// What the scenes are made of.

/** @import { Body, Quat, Shape, Vec3 } from "./scenes.mjs" */

/** xorshift32. @param {number} seed */
export function generator(seed) {
  let state = seed;
  const next = () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return state >>> 0;
  };
  return {
    /** @type {(low: number, high: number) => number} Both ends included. */
    int: (low, high) => low + (next() % (high - low + 1)),
    /** @type {(low: number, high: number) => number} */
    real: (low, high) => low + ((high - low) * next()) / 4294967296,
  };
}

/** @template {number[]} T @param {T} v @returns {T} */
export function normalized(v) {
  const length = Math.sqrt(v.reduce((sum, x) => sum + x * x, 0));
  return /** @type {T} */ (v.map((x) => x / length));
}

/** @type {(x: number, y?: number, z?: number) => Shape} */
export const box = (x, y = x, z = x) => ({ type: "box", half: [x, y, z] });
/** @type {(radius: number) => Shape} */
export const sphere = (radius) => ({ type: "sphere", radius });
/** @type {(shape: Shape, position: Vec3, density: number, rotation?: Quat) => Body} */
export const moving = (shape, position, density, rotation = [0, 0, 0, 1]) => ({
  dynamic: true,
  shape,
  position,
  rotation,
  density,
  friction: 0.6,
});
/** @type {(shape: Shape, position: Vec3) => Body} */
export const fixed = (shape, position) => ({ ...moving(shape, position, 1000), dynamic: false });
/** A slab whose top is at y = 0. @param {number} half */
export const floor = (half) => fixed(box(half, 1, half), [0, -1, 0]);

/** A floor and four walls. @param {number} half @param {number} height */
export function bin(half, height) {
  const y = height / 2;
  return [
    floor(half + 2),
    ...[-1, 1].flatMap((sign) => [
      fixed(box(1, y, half + 2), [sign * (half + 1), y, 0]),
      fixed(box(half, y, 1), [0, y, sign * (half + 1)]),
    ]),
  ];
}

/** @param {ArrayLike<number>} q @param {ArrayLike<number>} v @returns {Vec3} */
export function rotated(q, v) {
  const tx = 2 * (q[1] * v[2] - q[2] * v[1]);
  const ty = 2 * (q[2] * v[0] - q[0] * v[2]);
  const tz = 2 * (q[0] * v[1] - q[1] * v[0]);
  return [
    v[0] + q[3] * tx + q[1] * tz - q[2] * ty,
    v[1] + q[3] * ty + q[2] * tx - q[0] * tz,
    v[2] + q[3] * tz + q[0] * ty - q[1] * tx,
  ];
}

/** The x and y axes of a joint's frame. @param {Quat} [frame] @returns {[Vec3, Vec3]} */
export const axesOf = (frame = [0, 0, 0, 1]) => [
  rotated(frame, [1, 0, 0]),
  rotated(frame, [0, 1, 0]),
];
