// Short ways to write the primitive shapes.
import type { GeometryInit } from "./generated/world.ts";

type Shape<Type> = Extract<GeometryInit, { type: Type }>;

export const sphere = (radius: number): Shape<"sphere"> => ({ type: "sphere", radius });

/** By its full sizes, as three.js and Babylon.js have it. One size makes a cube. */
export const box = (width: number, height = width, depth = width): Shape<"box"> => ({
  type: "box",
  halfExtents: [width / 2, height / 2, depth / 2],
});

/** Along y. `length` leaves out the caps. */
export const capsule = (radius: number, length: number): Shape<"capsule"> => ({
  type: "capsule",
  radius,
  halfHeight: length / 2,
});

/** Along y. */
export const cylinder = (radius: number, height: number): Shape<"cylinder"> => ({
  type: "cylinder",
  radius,
  halfHeight: height / 2,
});
