// The types of sim/world/query_defs.hpp, and the functions of World that take them.
import * as t from "../../../tools/abi/declare.mjs";
import { BodyId, Position, Quat, ShapeId, Vec3 } from "./base.abi.mjs";
import { Geometry, span } from "./geometry-types.mjs";

const { bool, f32, field, required, u32 } = t;

export const QueryFilter = t.input(
  "QueryFilter",
  {
    category: field(u32, "Passes over shapes whose mask has none of these bits, unless it is 0."),
    mask: field(u32, "Passes over shapes whose category has none of these bits."),
    group: field(t.i32, "Shapes of this group are always found if positive, never if negative."),
    static_bodies: bool,
    kinematic_bodies: bool,
    dynamic_bodies: bool,
    sensors: bool,
    ignore: BodyId,
  },
  "Which shapes a query can find: all but sensors, unless it says otherwise.",
);

const filter = QueryFilter;
const path = {
  direction: required(Vec3, "Normalised for you; refused if zero."),
  max_distance: f32,
};
const placed = {
  shape: required(Geometry, "Convex."),
  position: required(Position),
  rotation: Quat,
};

const ray = t.input("Ray", { origin: required(Position), ...path, filter });
const cast = t.input(
  "ShapeCast",
  { ...placed, ...path, filter },
  "Stops within 0.1 mm of what it hits. What it overlaps at the start is hit at distance 0.",
);
const Overlap = t.input("Overlap", { ...placed, filter });
const query = t.input("PointQuery", { point: required(Position), max_distance: f32, filter });

const Explosion = t.input("Explosion", {
  centre: required(Position),
  radius: required(f32),
  impulse: field(f32, "In N s, so light bodies fly farther. A negative one pulls."),
  speed: field(f32, "In m/s, whatever a body weighs. It adds to the impulse."),
  fade: field(bool, "The strength falls evenly, from full at the centre to 0 at the radius."),
  filter,
});

const QueryHit = t.output("QueryHit", {
  shape: ShapeId,
  point: field(Position, "On `shape`."),
  normal: field(Vec3, "Out of `shape`."),
  distance: f32,
  triangle: field(u32, "Of a mesh or a height field; 2^32 - 1 for any other shape."),
  material: field(t.u8, "The triangle's number in the shape's materials."),
});

const closest = { returns: t.optional(QueryHit) };
const all = { returns: t.list(QueryHit), fills: true };

/** @type {Record<string, t.Entry>} */
export const queries = {
  cast_ray: { params: { ray }, ...closest },
  cast_ray_any: { params: { ray }, returns: bool },
  cast_ray_all: { params: { ray }, ...all },
  cast_rays: {
    doc:
      "Takes origin, direction and greatest distance for each ray: 7 numbers. Gives body (0 for " +
      "a miss), shape index, distance, point, normal, triangle and material: 11 numbers.",
    params: { rays: span(t.f64), filter },
    returns: t.view(t.f64),
    cpp: "cast_flat_rays(self, rays, filter)",
  },
  cast_shape: { params: { cast }, ...closest },
  cast_shape_all: { params: { cast }, ...all },
  overlap: { params: { query: Overlap }, returns: t.list(ShapeId), fills: true },
  closest_point: { params: { query }, ...closest },
  closest_points: { params: { query }, ...all },
  explode: { params: { explosion: Explosion } },
};
