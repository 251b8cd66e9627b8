// The scenes with hulls, a triangle mesh and rays.
import { bin, box, fixed, generator, moving, normalized, sphere } from "./parts.mjs";

/** @import { Body, Quat, Scene, Shape } from "./scenes.mjs" */
/** @typedef {ReturnType<typeof generator>} Random */

/** @param {Random} random @returns {Quat} */
const anyRotation = (random) =>
  normalized(/** @type {Quat} */ ([0, 0, 0, 0].map(() => random.real(-1, 1))));

/** Thirty-two rocks, each of 16 points on an ellipsoid. @param {Random} random @returns {Shape[]} */
function rocks(random) {
  return Array.from({ length: 32 }, () => {
    const radii = [0, 0, 0].map(() => random.real(0.45, 0.65));
    const point = () => normalized(radii.map(() => random.real(-1, 1))).map((x, i) => x * radii[i]);
    return { type: "hull", points: Array.from({ length: 16 }, point).flat() };
  });
}

/** Ten loose layers of `side` x `side` rocks above a bin. @param {number} side @returns {Partial<Scene>} */
export function hullPile(side) {
  const random = generator(0x27d4eb2f);
  const shapes = rocks(random);
  const pitch = 1.4;
  const halfWidth = (side * pitch) / 2;
  const bodies = bin(halfWidth, 20);
  const place = (/** @type {number} */ i) =>
    (i + 0.5) * pitch - halfWidth + random.real(-0.04, 0.04);
  for (let layer = 0; layer < 10; layer++) {
    for (let i = 0; i < side; i++) {
      for (let k = 0; k < side; k++) {
        const shape = shapes[random.int(0, shapes.length - 1)];
        bodies.push(
          moving(shape, [place(i), 1 + layer * pitch, place(k)], 1000, anyRotation(random)),
        );
      }
    }
  }
  return { kind: "hulls", halfWidth, bodies };
}

// 250 x 200 cells make 100,000 triangles.
const [COLUMNS, ROWS, CELL] = [250, 200, 0.5];
const [HALF_X, HALF_Z] = [(COLUMNS * CELL) / 2, (ROWS * CELL) / 2];

/** A smooth wave from 0 to 1 with period 1. @param {number} x */
function wave(x) {
  const t = Math.abs(2 * (x - Math.floor(x)) - 1);
  return t * t * (3 - 2 * t);
}

/** Hills and ripples, within a rim that keeps bodies in. @param {number} x @param {number} z */
export function terrainHeight(x, z) {
  const rim = Math.max(0, Math.abs(x) - HALF_X + 12, Math.abs(z) - HALF_Z + 12);
  return (
    2 * wave(x / 23) * wave(z / 19) + 0.2 * wave(x / 3.7 + z / 9) * wave(z / 4.3) + 0.04 * rim * rim
  );
}

/** @returns {Body} */
function terrain() {
  const vertices = [];
  const indices = [];
  for (let row = 0; row <= ROWS; row++) {
    for (let column = 0; column <= COLUMNS; column++) {
      const [x, z] = [column * CELL - HALF_X, row * CELL - HALF_Z];
      vertices.push(x, terrainHeight(x, z), z);
      const near = row * (COLUMNS + 1) + column;
      const far = near + COLUMNS + 2;
      if (row < ROWS && column < COLUMNS) indices.push(near, far - 1, far, near, far, near + 1);
    }
  }
  return fixed({ type: "mesh", vertices, indices }, [0, 0, 0]);
}

/** A thousand boxes, spheres, capsules and rocks, `lift` above the terrain. @param {number} lift */
function props(lift) {
  const random = generator(0x165667b1);
  const shapes = rocks(random);
  const size = () => random.real(0.3, 0.45);
  /** @type {(() => Shape)[]} */
  const kinds = [
    () => box(size(), size(), size()),
    () => sphere(size()),
    () => ({ type: "capsule", radius: 0.25, halfHeight: size() }),
    () => shapes[random.int(0, shapes.length - 1)],
  ];
  return Array.from({ length: 1000 }, (_, i) => {
    const x = 2.4 * ((i % 40) - 19.5) + random.real(-0.3, 0.3);
    const z = 2.8 * (Math.floor(i / 40) - 12) + random.real(-0.3, 0.3);
    const shape = kinds[random.int(0, 3)]();
    return moving(shape, [x, terrainHeight(x, z) + lift, z], 1000, anyRotation(random));
  });
}

/** @returns {Partial<Scene>} */
export const terrainDrop = () => ({ kind: "terrain", bodies: [terrain(), ...props(1.5)] });

/** Sight lines from above the props, most of them a little downward. @param {number} count @returns {Partial<Scene>} */
export function rayField(count) {
  const random = generator(0xd3a2646d);
  const rays = Array.from({ length: count }, () => {
    const [x, z] = [random.real(-48, 48), random.real(-35, 35)];
    const direction = normalized([random.real(-1, 1), random.real(-0.3, 0.05), random.real(-1, 1)]);
    return [x, terrainHeight(x, z) + random.real(1.7, 3), z, ...direction, 50];
  });
  const bodies = [terrain(), ...props(0.4).map((body) => ({ ...body, dynamic: false }))];
  return { kind: "rays", bodies, rays: rays.flat() };
}
