// Lists of triangles: gathering them from shared vertices, moving them and joining them.
import { type Affine, applyToAll, mirrors } from "./affine.ts";

export interface Triangles {
  /** x, y, z for each vertex that a triangle uses. */
  vertices: Float64Array;
  /** Three for each triangle, anticlockwise from the front. */
  indices: Uint32Array;
  /** The name of each triangle's material, or "". */
  materials: string[];
}

/** Keeps only the points that `corners` name, in the order of first use. */
export function gather(
  points: ArrayLike<number>,
  corners: readonly number[],
  materials: string[],
): Triangles {
  const numbers = new Map<number, number>();
  const indices = Uint32Array.from(corners, (corner) => {
    const number = numbers.get(corner) ?? numbers.size;
    numbers.set(corner, number);
    return number;
  });
  const vertices = new Float64Array(3 * numbers.size);
  for (const [corner, number] of numbers) {
    for (let i = 0; i < 3; i++) vertices[3 * number + i] = points[3 * corner + i];
  }
  return { vertices, indices, materials };
}

/** A mirror would turn the triangles inside out, so it also reverses their corners. */
export function transformed(triangles: Triangles, by: Affine): Triangles {
  let { indices } = triangles;
  if (mirrors(by)) indices = indices.map((_, i, all) => all[i + [0, 1, -1][i % 3]]);
  return { vertices: applyToAll(by, triangles.vertices), indices, materials: triangles.materials };
}

export function joined(parts: readonly Triangles[]): Triangles {
  const materials = parts.flatMap((part) => part.materials);
  const vertices = new Float64Array(parts.reduce((sum, part) => sum + part.vertices.length, 0));
  const indices = new Uint32Array(3 * materials.length);
  let vertex = 0;
  let corner = 0;
  for (const part of parts) {
    vertices.set(part.vertices, 3 * vertex);
    for (const index of part.indices) indices[corner++] = vertex + index;
    vertex += part.vertices.length / 3;
  }
  return { vertices, indices, materials };
}
