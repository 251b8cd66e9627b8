// Affine transforms and bounds. Only + - * / and sqrt are used, on which all machines agree.

export type Vec3 = [number, number, number];
export type Quat = [number, number, number, number];

/** Where the three axes go, and then the origin. */
export type Affine = readonly [Vec3, Vec3, Vec3, Vec3];

export interface Bounds {
  min: Vec3;
  max: Vec3;
}

export const AXES = [0, 1, 2] as const;
export type Axis = (typeof AXES)[number];

export const vec3 = (at: (axis: Axis) => number): Vec3 => [at(0), at(1), at(2)];
export const minus = (a: Vec3, b: Vec3) => vec3((i) => a[i] - b[i]);
const times = (v: Vec3, factor: number) => vec3((i) => v[i] * factor);
const dot = (a: Vec3, b: Vec3) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const cross = (a: Vec3, b: Vec3): Vec3 => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];

export const translation = (by: Vec3): Affine => [[1, 0, 0], [0, 1, 0], [0, 0, 1], by];
export const IDENTITY = translation([0, 0, 0]);

const turn = (m: Affine, v: Vec3) => vec3((i) => m[0][i] * v[0] + m[1][i] * v[1] + m[2][i] * v[2]);

export function apply(m: Affine, point: Vec3): Vec3 {
  const turned = turn(m, point);
  return vec3((i) => turned[i] + m[3][i]);
}

/** `inner`, and then `outer`. */
export function multiply(outer: Affine, inner: Affine): Affine {
  const [x, y, z, origin] = inner;
  return [turn(outer, x), turn(outer, y), turn(outer, z), apply(outer, origin)];
}

export const mirrors = (m: Affine) => dot(cross(m[0], m[1]), m[2]) < 0;

/** Scales, turns and moves. The quaternion need not have length 1. */
export function compose(position: Vec3, [x, y, z, w]: Quat, scale: Vec3): Affine {
  const s = 2 / (x * x + y * y + z * z + w * w || 1);
  return [
    times([1 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w)], scale[0]),
    times([s * (x * y - z * w), 1 - s * (x * x + z * z), s * (y * z + x * w)], scale[1]),
    times([s * (x * z + y * w), s * (y * z - x * w), 1 - s * (x * x + y * y)], scale[2]),
    position,
  ];
}

/** `m` as seen from a frame that only turns and moves. */
export function within(frame: Affine, m: Affine): Affine {
  const seen = (v: Vec3) => vec3((i) => dot(frame[i], v));
  return [seen(m[0]), seen(m[1]), seen(m[2]), seen(minus(m[3], frame[3]))];
}

/** The first of the vectors that has a length, normalised. */
function direction(...candidates: Vec3[]): Vec3 {
  const v = candidates.find((each) => dot(each, each) > 1e-24) ?? IDENTITY[0];
  return times(v, 1 / Math.sqrt(dot(v, v)));
}

/**
 * The part of `m` that only turns and moves, by Gram-Schmidt. A mirror is left to the x axis's
 * scale, as three.js leaves it. An axis scaled to nothing is made up from the others.
 */
export function rigidPart(m: Affine): Affine {
  const x = direction(times(m[0], mirrors(m) ? -1 : 1), cross(m[1], m[2]));
  const across = (v: Vec3) => minus(v, times(x, dot(v, x)));
  const y = direction(across(m[1]), cross(m[2], x), across(IDENTITY[1]), across(IDENTITY[2]));
  return [x, y, cross(x, y), m[3]];
}

/** The rotation of a frame that only turns and moves, with w >= 0. */
export function rotationOf([x, y, z]: Affine): Quat {
  // Each row is the quaternion times four times one of its parts; the largest part loses least.
  const rows: Quat[] = [
    [1 + x[0] - y[1] - z[2], x[1] + y[0], x[2] + z[0], y[2] - z[1]],
    [x[1] + y[0], 1 - x[0] + y[1] - z[2], y[2] + z[1], z[0] - x[2]],
    [x[2] + z[0], y[2] + z[1], 1 - x[0] - y[1] + z[2], x[1] - y[0]],
    [y[2] - z[1], z[0] - x[2], x[1] - y[0], 1 + x[0] + y[1] + z[2]],
  ];
  const best = rows.reduce((most, row, i) => (row[i] > rows[most][most] ? i : most), 0);
  const [a, b, c, w] = rows[best];
  const length = Math.sqrt(a * a + b * b + c * c + w * w) * (w < 0 ? -1 : 1);
  return [a / length, b / length, c / length, w / length];
}

/** `m` applied to x, y, z for each point. */
export function applyToAll([x, y, z, origin]: Affine, points: Float64Array): Float64Array {
  const moved = new Float64Array(points.length);
  for (let p = 0; p < points.length; p += 3) {
    for (let i = 0; i < 3; i++) {
      moved[p + i] = x[i] * points[p] + y[i] * points[p + 1] + z[i] * points[p + 2] + origin[i];
    }
  }
  return moved;
}

/** Of lists of x, y, z. With no point at all, it is the origin. */
export function boundsOf(lists: Iterable<ArrayLike<number>>): Bounds {
  const min = vec3(() => Infinity);
  const max = vec3(() => -Infinity);
  for (const points of lists) {
    for (let i = 0; i < points.length; i++) {
      min[i % 3] = Math.min(min[i % 3], points[i]);
      max[i % 3] = Math.max(max[i % 3], points[i]);
    }
  }
  return min[0] > max[0] ? { min: [0, 0, 0], max: [0, 0, 0] } : { min, max };
}

export const centreOf = ({ min, max }: Bounds) => vec3((i) => (min[i] + max[i]) / 2);
