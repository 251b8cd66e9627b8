// The package's public names.
export type { WasmSource } from "./abi/source.ts";
export { type Component, defineComponent } from "./component.ts";
export { Engine, type WorldDef } from "./engine.ts";
export { RetickError } from "./error.ts";
export type {
  BodyId,
  ErrorCode,
  FieldType,
  Mat3,
  Position,
  Quat,
  ShapeId,
  Vec3,
} from "./generated/base.ts";
export type {
  BodyDef,
  BodyMass,
  BodyState,
  BodyType,
  ComponentScope,
  Contact,
  Difference,
  Focus,
  Geometry,
  GeometryInit,
  HistoryLimits,
  Material,
  MaterialInit,
  Ray,
  QueryHit,
  Settings,
  SettingsInit,
  ShapeDef,
  ShapeDefInit,
  Stage,
  StepOptions,
  StepStats,
} from "./generated/world.ts";
export type { FieldSpec, FieldSpecs, ValueOf } from "./layout.ts";
export { POSE_LENGTH, type QuatLike, type Vec3Like, type World } from "./world.ts";
