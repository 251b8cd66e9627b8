// Triangles for drawing a body's shapes, whatever draws them.
import type { BodyId } from "../generated/base.ts";
import type { Geometry, ShapeDef } from "../generated/world.ts";
import type { Queries } from "../queries.ts";
import { vec } from "../vectors.ts";
import { shapeKey } from "./mirror.ts";

/** x, y, z for each corner of each triangle, anticlockwise from outside. */
export interface Surface {
  positions: Float32Array;
  normals: Float32Array;
}

/** A point of an outline that is turned about y: radius, height, and the two parts of its normal. */
type Ring = [radius: number, y: number, outward: number, upward: number];

const QUARTER_RINGS = 6;

class Builder {
  readonly positions: number[] = [];
  readonly normals: number[] = [];

  flat(corners: ArrayLike<number>): void {
    for (let at = 0; at < corners.length; at += 9) {
      const [a, b, c] = [0, 3, 6].map((k) => [0, 1, 2].map((axis) => corners[at + k + axis]));
      const normal = vec.normalize(vec.cross(vec.sub(b, a), vec.sub(c, a)));
      this.positions.push(...a, ...b, ...c);
      this.normals.push(...normal, ...normal, ...normal);
    }
  }

  /** The outline runs from the bottom up. */
  lathe(outline: Ring[]): void {
    const sides = outline.some(([radius]) => radius > 2) ? 72 : 24;
    const corner = (ring: number, side: number) => {
      const [radius, y, outward, upward] = outline[ring];
      const angle = (2 * Math.PI * side) / sides;
      this.positions.push(radius * Math.sin(angle), y, radius * Math.cos(angle));
      this.normals.push(outward * Math.sin(angle), upward, outward * Math.cos(angle));
    };
    for (let ring = 0; ring + 1 < outline.length; ring++) {
      for (let side = 0; side < sides; side++) {
        for (const [up, on] of ["00", "01", "11", "00", "11", "10"]) corner(ring + +up, side + +on);
      }
    }
  }

  box(half: readonly number[]): void {
    for (let face = 0; face < 6; face++) {
      const [axis, sign] = [face % 3, face < 3 ? 1 : -1];
      const corners = ["00", "10", "11", "00", "11", "01"].flatMap(([u, v]) => {
        const unit = [sign, (2 * +u - 1) * sign, 2 * +v - 1];
        return half.map((extent, i) => extent * unit[(i + 3 - axis) % 3]);
      });
      this.flat(corners);
    }
  }
}

function roundOutline(radius: number, halfHeight: number): Ring[] {
  return [-1, 1].flatMap((half) =>
    Array.from({ length: QUARTER_RINGS + 1 }, (_, step): Ring => {
      const angle = (Math.PI / 2) * (step / QUARTER_RINGS - (half < 0 ? 1 : 0));
      const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
      return [radius * cos, half * halfHeight + radius * sin, cos, sin];
    }),
  );
}

function build(world: Queries, shape: Geometry): Builder {
  const builder = new Builder();
  if (shape.type === "box") builder.box(shape.halfExtents);
  else if (shape.type === "sphere") builder.lathe(roundOutline(shape.radius, 0));
  else if (shape.type === "capsule") builder.lathe(roundOutline(shape.radius, shape.halfHeight));
  else if (shape.type === "cylinder") {
    const { radius: r, halfHeight: h } = shape;
    builder.lathe([
      [0, -h, 0, -1],
      [r, -h, 0, -1],
    ]);
    builder.lathe([
      [r, -h, 1, 0],
      [r, h, 1, 0],
    ]);
    builder.lathe([
      [r, h, 0, 1],
      [0, h, 0, 1],
    ]);
  } else builder.flat(world.triangles(shape));
  return builder;
}

export function shapesOf(world: Queries, body: BodyId, sensors: boolean): ShapeDef[] {
  const shapes = world.shapes(body).map((shape) => world.shape(shape));
  return shapes.filter(({ sensor }) => sensors || !sensor);
}

/** The same for any two bodies that look alike. */
export const keyOf = (shapes: ShapeDef[]): string =>
  shapeKey(shapes.map(({ shape, position, rotation }) => [shape, position, rotation]));

/** In the body's frame. */
export function surfaceOf(world: Queries, shapes: ShapeDef[]): Surface {
  const whole = new Builder();
  for (const { shape, position, rotation } of shapes) {
    const { positions, normals } = shape ? build(world, shape) : new Builder();
    for (let at = 0; at < positions.length; at += 3) {
      whole.positions.push(...vec.add(position, vec.rotate(positions.slice(at, at + 3), rotation)));
      whole.normals.push(...vec.rotate(normals.slice(at, at + 3), rotation));
    }
  }
  return { positions: new Float32Array(whole.positions), normals: new Float32Array(whole.normals) };
}
