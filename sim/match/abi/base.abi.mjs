// The types that every declaration may use.
import * as t from "../../../tools/abi/declare.mjs";

export const ErrorCode = t.enumeration("ErrorCode", {
  InvalidArgument: 1,
  NotFound: 2,
  LimitReached: 3,
  Damaged: 4,
  Unsupported: 5,
  Io: 6,
  RulesFailed: 7,
});

const xyz = ["x", "y", "z"];
export const Vec3 = t.tuple("Vec3", t.f32, xyz);
export const Position = t.tuple("Position", t.f64, xyz, "A point in the world, in doubles.");
export const Quat = t.tuple("Quat", t.f32, [...xyz, "w"]);
export const Mat3 = t.tuple("Mat3", Vec3, xyz, "Three columns.");

export const Tick = t.u32;
export const Spawner = t.as(t.u16, "Spawner");
export const BodyId = t.id(
  "BodyId",
  t.u53,
  "spawner * 2^32 + serial. Never used again; 0 is none.",
);
export const JointId = t.id("JointId", t.u53, "From the same counters as bodies' ids.");
export const ShapeId = t.struct("ShapeId", {
  body: t.required(BodyId),
  index: t.required(t.u16, "Shapes are numbered within their body, from 0."),
});

export const FieldType = t.enumeration("FieldType", {
  U8: 0,
  I8: 1,
  U16: 2,
  I16: 3,
  U32: 4,
  I32: 5,
  U64: 6,
  F32: 7,
  F64: 8,
  Bool: 9,
  Body: 10,
  Button: 11,
  Axis: 12,
});
export const Field = t.struct("Field", {
  name: t.required(t.string),
  type: t.required(FieldType),
  count: t.field(t.u16, "Elements: 3 for a vector."),
});
export const Layout = t.as(t.list(Field), "Layout");

/** @type {t.Declaration} */
export default {
  name: "base",
  doc: "Errors, vectors, ids and layouts.",
  typescript: "client-wasm/src/generated/base.ts",
  includes: ["sim/math/vec.hpp", "sim/state/id.hpp", "sim/state/layout.hpp"],
  types: [ErrorCode, Vec3, Position, Quat, Mat3, BodyId, JointId, ShapeId, Layout, t.bytes],
};
