// Splits a polygon in space, convex or not, into triangles that face as it does.
import earcut from "earcut";
import { type Vec3, vec3 } from "./affine.ts";

/** Twice the polygon's area as seen along each axis, by Newell's method. */
function areaVector(points: Vec3[]): Vec3 {
  return vec3((axis) => {
    const [u, v] = [(axis + 1) % 3, (axis + 2) % 3];
    return points.reduce((sum, a, i) => {
      const b = points[(i + 1) % points.length];
      return sum + (a[u] - b[u]) * (a[v] + b[v]);
    }, 0);
  });
}

/** Three of the polygon's corner numbers for each triangle. */
export function triangulate(points: Vec3[]): number[] {
  const area = areaVector(points);
  const sizes = area.map(Math.abs);
  const axis = sizes.indexOf(Math.max(...sizes));
  // Seen from its front, so that its corners go anticlockwise.
  const [u, v] = (area[axis] < 0 ? [2, 1] : [1, 2]).map((step) => (axis + step) % 3);
  const turn = (a: Vec3, b: Vec3, c: Vec3) =>
    (b[u] - a[u]) * (c[v] - a[v]) - (b[v] - a[v]) * (c[u] - a[u]);

  // Renderers draw a fan, and a bent quad must fold along the diagonal that players see.
  const fan = points.slice(2).map((_, i) => [0, i + 1, i + 2]);
  if (fan.every(([a, b, c]) => turn(points[a], points[b], points[c]) > 0)) return fan.flat();

  const ears = earcut(points.flatMap((point) => [point[u], point[v]]));
  for (let i = 0; i < ears.length; i += 3) {
    const [a, b, c] = ears.slice(i, i + 3);
    if (turn(points[a], points[b], points[c]) < 0) ears.splice(i, 3, a, c, b);
  }
  return ears.length > 0 ? ears : fan.flat();
}
