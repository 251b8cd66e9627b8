// Shapes and geometry blocks, as the C ABI has them. See sim/geometry/shapes.hpp and blocks.hpp.
import * as t from "../../../tools/abi/declare.mjs";
import { Vec3 } from "./base.abi.mjs";

const { f32, field, required, u32 } = t;

/** @param {t.Scalar} element */
export const span = (element) => t.as(t.list(element), `std::span<const ${element.cpp}>`);

/** @param {string} name */
const named = (name) =>
  t.standIn(
    t.struct(
      name,
      { hash: required(t.u64) },
      "Names a block that its maker or a world still holds.",
    ),
    `BlockName<${name}>`,
  );

export const Geometry = t.union("Geometry", [
  t.struct("Sphere", { radius: f32 }),
  t.struct(
    "Capsule",
    { radius: f32, half_height: field(f32, "Leaves out the caps.") },
    "Lies along its y axis.",
  ),
  t.struct("Box", { half_extents: Vec3 }),
  t.struct("Cylinder", { radius: f32, half_height: f32 }, "Stands along its y axis."),
  named("Hull"),
  named("Mesh"),
  named("HeightField"),
]);

const HullOptions = t.input("HullOptions", {
  max_vertices: field(u32, "4 to 128. A hull that needs more keeps those that stand out most."),
});

const MeshDef = t.as(
  t.input("MeshDef", {
    vertices: required(span(f32), "x, y, z for each."),
    indices: field(span(u32), "Three for each triangle. With none, each three vertices are one."),
    materials: field(span(t.u8), "One for each triangle. With none, all are 0."),
    weld_distance: field(f32, "Vertices this close become one."),
  }),
  "FlatMeshDef",
);

const HeightFieldDef = t.input("HeightFieldDef", {
  columns: required(u32, "Samples along x."),
  rows: required(u32, "Samples along z."),
  spacing_x: f32,
  spacing_z: f32,
  heights: required(span(f32), "Row by row, from the shape's origin."),
  materials: field(span(t.u8), "One for each cell, row by row; 255 is a hole."),
});

const BlockInfo = t.output("BlockInfo", {
  face_count: field(u32, "Of a hull."),
  tolerance: field(f32, "How far the farthest of a hull's points lies outside it."),
  triangle_count: field(u32, "Of a mesh."),
  dropped_triangles: field(u32, "How many of the triangles given for a mesh had no area."),
});

const Block = t.as(
  t.handle("GeometryBlock", "A share in a hull, a mesh or a height field. Worlds take their own."),
  "HeldBlock",
);

export const blockFunctions = t.methods(Block, {
  hull: { static: true, params: { points: span(f32), options: HullOptions }, returns: Block },
  mesh: { static: true, params: { def: MeshDef }, returns: Block },
  height_field: { static: true, params: { def: HeightFieldDef }, returns: Block },
  load: { static: true, params: { bytes: t.bytes }, returns: Block },
  geometry: { doc: "What to give as a shape, or in a level.", returns: Geometry },
  bytes: { returns: t.bytes },
  info: { returns: BlockInfo },
  vertices: { doc: "x, y, z for each vertex of a hull or a mesh.", returns: t.view(f32) },
  triangles: {
    doc: "x, y, z for each corner of each triangle of a block that anything still holds.",
    static: true,
    params: { shape: Geometry },
    returns: t.view(f32),
  },
  face: { doc: "The vertices of a hull's face.", params: { index: u32 }, returns: t.bytes },
});
