// Humanoids of eleven bodies and ten limited joints, dropped into a bin.
import { bin, box, generator, moving, normalized, rotated, sphere } from "./parts.mjs";

/** @import { Joint, Quat, Scene, Shape, Vec3 } from "./scenes.mjs" */

/** @type {(radius: number, halfHeight: number) => Shape} */
const capsule = (radius, halfHeight) => ({ type: "capsule", radius, halfHeight });

/** Turns a joint's x axis along the limb, which is y. @type {Quat} */
const ALONG = [0, 0, Math.SQRT1_2, Math.SQRT1_2];

/** @type {(cone: number, twist: number) => Partial<Joint>} */
const socket = (cone, twist) => ({ cone, twist: [-twist, twist], frame: ALONG });
/** @type {(low: number, high: number) => Partial<Joint>} */
const hinge = (low, high) => ({ hinge: [low, high], frame: [0, 0, 0, 1] });

/** @typedef {[shape: Shape, centre: Vec3, parent: number, anchor: Vec3, limits: Partial<Joint>]} Part */

/** @type {(side: number, first: number) => Part[]} */
const limbs = (side, first) => [
  [capsule(0.05, 0.1), [0.27 * side, 0.33, 0], 1, [0.27 * side, 0.48, 0], socket(1.4, 0.6)],
  [capsule(0.045, 0.12), [0.27 * side, 0.01, 0], first, [0.27 * side, 0.18, 0], hinge(-2.3, 0)],
  [capsule(0.07, 0.14), [0.1 * side, -0.31, 0], 0, [0.1 * side, -0.1, 0], socket(1, 0.4)],
  [capsule(0.06, 0.16), [0.1 * side, -0.74, 0], first + 2, [0.1 * side, -0.52, 0], hinge(0, 2.3)],
];

/** Upright, from the pelvis. @type {Part[]} */
const HUMANOID = [
  [box(0.16, 0.1, 0.1), [0, 0, 0], -1, [0, 0, 0], {}],
  [box(0.18, 0.2, 0.1), [0, 0.32, 0], 0, [0, 0.11, 0], socket(0.5, 0.4)],
  [sphere(0.11), [0, 0.67, 0], 1, [0, 0.54, 0], socket(0.6, 0.7)],
  ...limbs(-1, 3),
  ...limbs(1, 7),
];

/** @type {(a: Vec3, b: Vec3, sign?: number) => Vec3} */
const plus = (a, b, sign = 1) => [a[0] + sign * b[0], a[1] + sign * b[1], a[2] + sign * b[2]];

/** Four layers of 10 x 5, each turned at random. @returns {Partial<Scene>} */
export function ragdollHeap() {
  const random = generator(0x27d4eb2f);
  const unit = () => random.real(-1, 1);
  const halfWidth = 10;
  const bodies = bin(halfWidth, 10);
  /** @type {Joint[]} */
  const joints = [];
  for (let doll = 0; doll < 200; doll++) {
    const [column, row, layer] = [doll % 10, Math.floor(doll / 10) % 5, Math.floor(doll / 50)];
    /** @type {Vec3} */
    const pelvis = [2 * column - 9, 1.1 + 2 * layer, 2 * row - 4];
    const rotation = normalized(/** @type {Quat} */ ([unit(), unit(), unit(), unit()]));
    const first = bodies.length;
    for (const [shape, centre, parent, anchor, limits] of HUMANOID) {
      const b = bodies.length;
      bodies.push(moving(shape, plus(pelvis, rotated(rotation, centre)), 1000, rotation));
      if (parent < 0) continue;
      const anchorA = plus(anchor, HUMANOID[parent][1], -1);
      joints.push({ a: first + parent, b, anchorA, anchorB: plus(anchor, centre, -1), ...limits });
    }
  }
  return { kind: "ragdolls", halfWidth, bodies, joints };
}
