// Fits a box, a sphere, a capsule or a cylinder to the bounds of some points.
import { RetickError } from "../error.ts";
import { type Affine, type Axis, boundsOf, centreOf, type Vec3, vec3 } from "./affine.ts";
import type { BakedShape } from "./baked.ts";
import { toMicrometres } from "./rounding.ts";

export type Primitive = "box" | "sphere" | "capsule" | "cylinder";

/** Half the thickness given to something flat, such as a plane marked as a box. */
const FLAT_HALF_THICKNESS = 0.005;
/** The engine's smallest and largest sizes. */
const THINNEST = 1e-4;
const LARGEST = 1e5;

/** For each axis, a frame whose y lies along it. */
const ALONG: Record<Axis, [Vec3, Vec3, Vec3]> = {
  0: [
    [0, -1, 0],
    [1, 0, 0],
    [0, 0, 1],
  ],
  1: [
    [1, 0, 0],
    [0, 1, 0],
    [0, 0, 1],
  ],
  2: [
    [1, 0, 0],
    [0, 0, 1],
    [0, -1, 0],
  ],
};

/** Whether the hull of the points is their bounding box, flat or not. */
export function fillsItsBounds(points: Float64Array): boolean {
  const { min, max } = boundsOf([points]);
  const near = (a: number, b: number) => Math.abs(a - b) <= THINNEST;
  return [0, 1, 2, 3, 4, 5, 6, 7].every((bits) => {
    const [x, y, z] = vec3((i) => ((bits >> i) & 1 ? max[i] : min[i]));
    return points.some(
      (_, p) =>
        p % 3 === 0 && near(points[p], x) && near(points[p + 1], y) && near(points[p + 2], z),
    );
  });
}

/** The axis with the least cost. `up` keeps its place unless another is clearly better. */
function bestAxis(up: Axis, cost: (axis: Axis) => number): Axis {
  const costs = vec3(cost);
  const least = Math.min(...costs);
  return costs[up] <= 1.02 * least ? up : (costs.indexOf(least) as Axis);
}

function radiusSquaredAbout(axis: Axis, centre: Vec3, points: Float64Array): number {
  const [u, v] = [(axis + 1) % 3, (axis + 2) % 3];
  let most = 0;
  for (let p = 0; p < points.length; p += 3) {
    const [a, b] = [points[p + u] - centre[u], points[p + v] - centre[v]];
    most = Math.max(most, a * a + b * b);
  }
  return most;
}

/** The shape, and where it lies among the points. */
export function fit(
  type: Primitive,
  points: Float64Array,
  up: Axis,
): { shape: BakedShape["shape"]; frame: Affine } {
  const bounds = boundsOf([points]);
  const centre = centreOf(bounds);
  const half = vec3((i) => {
    const size = toMicrometres(bounds.max[i] - centre[i]);
    return size > THINNEST ? size : FLAT_HALF_THICKNESS;
  });
  if (Math.max(...half) > LARGEST) {
    throw new RetickError("invalidArgument", `its ${type} is over 100 km; check the scale`);
  }
  const along = (axis: Axis): Affine => [...ALONG[axis], centre];
  const radiusAbout = (axis: Axis) => Math.max(half[(axis + 1) % 3], half[(axis + 2) % 3]);

  if (type === "box") return { shape: { type, halfExtents: half }, frame: along(1) };
  if (type === "cylinder") {
    // The tightest of the three, so that a wheel and a log both lie as they were modelled.
    const axis = bestAxis(up, (each) => radiusSquaredAbout(each, centre, points) * half[each]);
    return {
      shape: { type, radius: radiusAbout(axis), halfHeight: half[axis] },
      frame: along(axis),
    };
  }
  const axis = bestAxis(up, (each) => 1 / half[each]);
  const radius = radiusAbout(axis);
  const halfHeight = toMicrometres(half[axis] - radius);
  if (type === "capsule" && halfHeight > THINNEST) {
    return { shape: { type, radius, halfHeight }, frame: along(axis) };
  }
  return { shape: { type: "sphere", radius: Math.max(...half) }, frame: along(1) };
}
