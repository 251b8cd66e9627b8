// The public names of "retick/rules": all that a game's rules can import from the package.
export type { BodyId, JointId, Position, Quat, ShapeId, Vec3 } from "../generated/base.ts";
export type {
  CharacterState,
  Ragdoll,
  VehicleState,
  WheelState,
} from "../generated/controllers.ts";
export type { Contact, QueryFilter, QueryHit, WorldEvent } from "../generated/world.ts";
export { HOLE } from "../geometry-block.ts";
export type { JointDef } from "../joint.ts";
export type { QuatLike, Vec3Like } from "../physics.ts";
export { RayBatch } from "../ray-batch.ts";
export {
  type Fields,
  NONE,
  type TimerId,
  type Type,
  type Types,
  t,
  type Values,
} from "../schema/types.ts";
export { box, capsule, cylinder, sphere } from "../shapes.ts";
export { clamp, quat, vec } from "../vectors.ts";
export { type DeclaredShape, heightField, hull, mesh } from "./blocks.ts";
export {
  defineGame,
  type GamePlayer,
  type Hooks,
  type LevelSource,
  type Parts,
  type Player,
  type Rules,
  type Schema,
  type SchemaOf,
  type World,
  type WorldView,
} from "./definition.ts";
export type { GameWorld, RestartOptions, Spawning } from "./game-world.ts";
export type { Level, LevelNode } from "./level.ts";
export { noise } from "./noise.ts";
export {
  type BodyPrefab,
  body,
  type CharacterPrefab,
  character,
  type Prefab,
  type RagdollPrefab,
  ragdoll,
  type VehiclePrefab,
  vehicle,
} from "./prefabs.ts";
export type { GameView } from "./view.ts";
