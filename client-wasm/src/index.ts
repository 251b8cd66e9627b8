// The package's public names.
export type { WasmSource } from "./abi/source.ts";
export { type Component, defineComponent } from "./component.ts";
export type { Air, Characters, Ragdolls, Vehicles } from "./controllers.ts";
export { Engine, type WorldDef } from "./engine.ts";
export { RetickError } from "./error.ts";
export type {
  BodyId,
  ErrorCode,
  FieldType,
  JointId,
  Mat3,
  Position,
  Quat,
  ShapeId,
  Vec3,
} from "./generated/base.ts";
export type { Confirmation, EventStage, MatchStats } from "./generated/client.ts";
export type {
  Air as AirState,
  AirInit,
  CharacterDef,
  CharacterInput,
  CharacterOptions,
  CharacterOptionsInit,
  CharacterState,
  Ground,
  Ragdoll,
  RagdollDef,
  RagdollPart,
  VehicleDef,
  VehicleInput,
  VehicleOptions,
  VehicleOptionsInit,
  VehicleState,
  WheelDef,
  WheelState,
} from "./generated/controllers.ts";
export type { BodyRecord, RecordField, ReplayHeader } from "./generated/replay.ts";
export type {
  AxisLocks,
  AxisLocksInit,
  BlockInfo,
  BodyDef,
  BodyMass,
  BodyOptions,
  BodyOptionsInit,
  BodyState,
  BodyType,
  ComponentScope,
  Contact,
  Continuous,
  Crush,
  CrushInit,
  Difference,
  Explosion,
  Filter,
  FilterInit,
  Focus,
  Geometry,
  GeometryInit,
  HeightFieldDef,
  HistoryLimits,
  HullOptions,
  JointFrames,
  JointState,
  MassOverride,
  Material,
  MaterialInit,
  MeshDef,
  Motor,
  MotorInit,
  OrientationDrive,
  OrientationDriveInit,
  Overlap,
  PointQuery,
  QueryFilter,
  QueryHit,
  Range,
  Ray,
  Report,
  ReportInit,
  Settings,
  SettingsInit,
  ShapeCast,
  ShapeDef,
  ShapeDefInit,
  Spring,
  SpringInit,
  Stage,
  StepOptions,
  StepStats,
  WorldEvent,
  WorldEventType,
} from "./generated/world.ts";
export { type GeometryBlock, HOLE } from "./geometry-block.ts";
export { type Gamepad, type GamepadButton, gamepad } from "./input/gamepad.ts";
export { type Keyboard, keyboard } from "./input/keyboard.ts";
export { type MouseLook, type MouseLookOptions, mouseLook } from "./input/mouse-look.ts";
export { type Stick, strongest } from "./input/stick.ts";
export { type Touch, type TouchOptions, touch } from "./input/touch.ts";
export type { Joint, JointDef } from "./joint.ts";
export type { FieldSpec, FieldSpecs, ValueOf } from "./layout.ts";
export { type CloseCause, ConnectionError } from "./match/close.ts";
export { type ConnectOptions, connect, findRoom } from "./match/connect.ts";
export type { MatchEvent } from "./match/events.ts";
export { type Game, loadGame } from "./match/game.ts";
export type { Match, MatchStatus } from "./match/match.ts";
export { type OfflineOptions, playOffline } from "./match/offline.ts";
export type { Poses } from "./match/poses.ts";
export { type Simulation, type SimulationOptions, simulate } from "./match/simulation.ts";
export type { CppSchema, TypesOf } from "./match/types.ts";
export type { WorldView } from "./match/world-view.ts";
export type { Physics, QuatLike, Vec3Like } from "./physics.ts";
export { POSE_LENGTH, type Queries } from "./queries.ts";
export { NOT_A_TRIANGLE, RayBatch } from "./ray-batch.ts";
export { type ReplayFile, type ReplayInfo, readReplay } from "./replay/file.ts";
export { type PlayOptions, playReplay } from "./replay/play.ts";
export type { Replay, ReplayMark } from "./replay/replay.ts";
export { type VerifiedReplay, type VerifyOptions, verifyReplay } from "./replay/verify.ts";
export { box, capsule, cylinder, sphere } from "./shapes.ts";
export type { LoadOptions } from "./threads.ts";
export { clamp, quat, vec } from "./vectors.ts";
export type { World } from "./world.ts";
