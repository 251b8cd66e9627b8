// Arithmetic on vectors and quaternions. In rules it gives the same bits everywhere.
import type { Quat, Vec3 } from "./generated/base.ts";
import type { QuatLike, Vec3Like } from "./physics.ts";

const length = (v: Vec3Like): number => Math.sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
const sub = (a: Vec3Like, b: Vec3Like): Vec3 => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
const scale = (v: Vec3Like, by: number): Vec3 => [v[0] * by, v[1] * by, v[2] * by];

/** Functions of vectors. None changes its arguments. Up is +y, and a yaw of 0 faces -z. */
export const vec = Object.freeze({
  add: (a: Vec3Like, b: Vec3Like): Vec3 => [a[0] + b[0], a[1] + b[1], a[2] + b[2]],
  sub,
  scale,
  /** `a` plus `by` times `b`. */
  addScaled: (a: Vec3Like, b: Vec3Like, by: number): Vec3 => [
    a[0] + b[0] * by,
    a[1] + b[1] * by,
    a[2] + b[2] * by,
  ],
  dot: (a: Vec3Like, b: Vec3Like): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2],
  cross: (a: Vec3Like, b: Vec3Like): Vec3 => [
    a[1] * b[2] - a[2] * b[1],
    a[2] * b[0] - a[0] * b[2],
    a[0] * b[1] - a[1] * b[0],
  ],
  length,
  distance: (a: Vec3Like, b: Vec3Like): number => length(sub(a, b)),
  /** Zero stays zero. */
  normalize: (v: Vec3Like): Vec3 => scale(v, 1 / (length(v) || 1)),
  lerp: (a: Vec3Like, b: Vec3Like, share: number): Vec3 => [
    a[0] + (b[0] - a[0]) * share,
    a[1] + (b[1] - a[1]) * share,
    a[2] + (b[2] - a[2]) * share,
  ],
  rotate(v: Vec3Like, q: QuatLike): Vec3 {
    const x = 2 * (q[1] * v[2] - q[2] * v[1]);
    const y = 2 * (q[2] * v[0] - q[0] * v[2]);
    const z = 2 * (q[0] * v[1] - q[1] * v[0]);
    return [
      v[0] + q[3] * x + q[1] * z - q[2] * y,
      v[1] + q[3] * y + q[2] * x - q[0] * z,
      v[2] + q[3] * z + q[0] * y - q[1] * x,
    ];
  },
  /** Where one looks, with yaw to the left and pitch upwards. */
  direction(yaw: number, pitch = 0): Vec3 {
    const level = Math.cos(pitch);
    return [-Math.sin(yaw) * level, Math.sin(pitch), -Math.cos(yaw) * level];
  },
  /** The yaw that faces along a vector. */
  yaw: (v: Vec3Like): number => Math.atan2(-v[0], -v[2]),
  /** Where a stick (x right, y forward) points on the ground for one who faces `yaw`. At most 1 long. */
  fromStick(stick: ArrayLike<number>, yaw = 0): Vec3 {
    const reach = Math.max(Math.sqrt(stick[0] * stick[0] + stick[1] * stick[1]), 1);
    const x = stick[0] / reach;
    const y = stick[1] / reach;
    if (yaw === 0) return [x, 0, -y];
    const sin = Math.sin(yaw);
    const cos = Math.cos(yaw);
    return [x * cos - y * sin, 0, -x * sin - y * cos];
  },
});

/** Functions of quaternions. */
export const quat = Object.freeze({
  identity: (): Quat => [0, 0, 0, 1],
  fromAxisAngle(axis: Vec3Like, angle: number): Quat {
    return [...scale(vec.normalize(axis), Math.sin(angle / 2)), Math.cos(angle / 2)];
  },
  /** A turn to the left, about y. */
  fromYaw: (yaw: number): Quat => [0, Math.sin(yaw / 2), 0, Math.cos(yaw / 2)],
  /** `b`, and then `a`. */
  multiply: (a: QuatLike, b: QuatLike): Quat => [
    a[3] * b[0] + a[0] * b[3] + a[1] * b[2] - a[2] * b[1],
    a[3] * b[1] + a[1] * b[3] + a[2] * b[0] - a[0] * b[2],
    a[3] * b[2] + a[2] * b[3] + a[0] * b[1] - a[1] * b[0],
    a[3] * b[3] - a[0] * b[0] - a[1] * b[1] - a[2] * b[2],
  ],
  /** Of a rotation. */
  inverse: (q: QuatLike): Quat => [-q[0], -q[1], -q[2], q[3]],
});

/** `value`, or the nearer of `low` and `high` if it is not between them. */
export const clamp = (value: number, low: number, high: number): number =>
  Math.min(Math.max(value, low), high);
