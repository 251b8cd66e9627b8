// The C ABI of World. sim/world/world.hpp documents each function.
import * as t from "../../../tools/abi/declare.mjs";
import base, { BodyId, Position, Quat, ShapeId, Spawner, Tick, Vec3 } from "./base.abi.mjs";
import * as b from "./body-types.mjs";
import { blockFunctions } from "./geometry-types.mjs";
import { joints } from "./joint-types.mjs";
import { queries } from "./query-types.mjs";
import * as w from "./world-types.mjs";

export const World = t.handle("World", "A rigid-body world; see sim/world/world.hpp.");
const StageObserver = t.handle("StageObserver", "Must outlive its use by a world.");

const body = BodyId;
const bodyList = { returns: t.list(BodyId), fills: true };
const component = t.as(t.u16, "ComponentId");
const key = t.u53;
const place = { component, key, offset: t.u16, type: t.u8 };

/** One member of a body's state. @type {(member: string, returns: t.Type) => t.Entry} */
const ofBody = (member, returns) => {
  return { params: { body }, returns, cpp: `member_of(self.body(body), &BodyState::${member})` };
};

const world = t.methods(World, {
  create: {
    static: true,
    params: { def: w.WorldDef },
    returns: World,
    cpp: "World::create(with_executor(def))",
  },

  step: {},
  step_with: { params: { options: w.StepOptions }, cpp: "self.step(options)" },
  tick: { returns: Tick },
  settings: { returns: w.Settings },
  set_settings: { params: { settings: w.Settings } },

  create_body: { params: { def: b.BodyDef }, returns: BodyId },
  destroy_body: { params: { body } },
  contains: { params: { body }, returns: t.bool },
  body: { params: { body }, returns: b.BodyState },
  position: ofBody("position", Position),
  rotation: ofBody("rotation", Quat),
  velocity: ofBody("velocity", Vec3),
  angular_velocity: ofBody("angular_velocity", Vec3),
  mass: { params: { body }, returns: b.BodyMass },
  set_mass: { params: { body, mass: b.MassOverride } },
  set_type: { params: { body, type: b.BodyType } },
  options: { params: { body }, returns: b.BodyOptions },
  set_options: { params: { body, options: b.BodyOptions } },
  move_to: { params: { body, position: Position, rotation: Quat } },
  set_pose: { params: { body, position: Position, rotation: Quat } },
  set_velocity: { params: { body, velocity: Vec3, angular_velocity: Vec3 } },
  set_damping: { params: { body, linear: t.f32, angular: t.f32 } },
  set_awake: { params: { body, awake: t.bool } },
  apply_impulse: { params: { body, impulse: Vec3 } },
  apply_impulse_at: { params: { body, impulse: Vec3, point: Position } },
  apply_angular_impulse: { params: { body, impulse: Vec3 } },
  apply_force: { params: { body, force: Vec3 } },
  apply_force_at: { params: { body, force: Vec3, point: Position } },
  apply_torque: { params: { body, torque: Vec3 } },
  add_shape: { params: { body, def: b.ShapeDef }, returns: ShapeId },
  remove_shape: { params: { shape: ShapeId } },
  shape: { params: { shape: ShapeId }, returns: b.ShapeDef },
  set_shape: { params: { shape: ShapeId, def: b.ShapeDef } },
  move_shape: { params: { shape: ShapeId, position: Vec3, rotation: Quat } },
  set_filter: { params: { shape: ShapeId, filter: b.Filter } },

  ...joints,

  body_count: { returns: t.u32 },
  bodies: bodyList,
  awake_bodies: bodyList,
  shapes: { params: { body }, returns: t.list(ShapeId), fills: true },
  contacts: { params: { body }, returns: t.list(w.Contact), fills: true },
  events: {
    doc: "Bit n of `types` asks for the events whose type has the number n.",
    params: { types: t.u32 },
    returns: t.list(w.WorldEvent),
    cpp: "events_of(self, types)",
  },
  ...queries,
  poses: {
    doc: "x, y, z, qx, qy, qz, qw for each of the bodies.",
    params: { bodies: t.list(BodyId) },
    returns: t.view(t.f64),
    cpp: "gather_poses(self, bodies)",
  },

  set_component: { params: { component, key, value: t.bytes } },
  component: { params: { component, key }, returns: t.optional(t.bytes) },
  has_component: {
    params: { component, key },
    returns: t.bool,
    cpp: "self.component(component, key).has_value()",
  },
  component_number: {
    doc: "One number of a value; see sim/match/abi/numbers.hpp.",
    params: place,
    returns: t.f64,
    cpp: "component_number(self, component, key, offset, type)",
  },
  set_component_number: {
    params: { ...place, number: t.f64 },
    cpp: "set_component_number(self, component, key, offset, type, number)",
  },
  remove_component: { params: { component, key } },
  component_keys: { params: { component }, returns: t.list(key), fills: true },
  random_bits: { params: { by: Spawner }, returns: t.u32 },
  random: { params: { by: Spawner }, returns: t.f32 },

  hash: { returns: t.u64 },
  save: { returns: t.bytes },
  load: { params: { snapshot: t.bytes } },

  rewind: { params: { tick: Tick } },
  redo: { returns: t.bool },
  oldest_tick: { returns: Tick },
  exact_tick: { returns: Tick },
  hold_history: { params: { tick: Tick } },
  history_full: { returns: t.bool },
  history_bytes: { returns: t.u53 },
  forget_history: {},
  set_history: { params: { limits: w.HistoryLimits } },

  lanes: { returns: t.u32 },
  stats: { returns: w.StepStats },
  solved_bodies: bodyList,
  observe_stages: { doc: "Null stops observing.", params: { observer: StageObserver } },
});

/** @type {t.Declaration} */
export default {
  name: "world",
  doc: "The rigid-body world.",
  typescript: "client-wasm/src/generated/world.ts",
  includes: [
    "sim/match/abi/block_helpers.hpp",
    "sim/match/abi/executor.hpp",
    "sim/match/abi/numbers.hpp",
    "sim/match/abi/world_helpers.hpp",
    "sim/world/world.hpp",
  ],
  imports: [base],
  functions: [
    ...world,
    ...blockFunctions,
    ...t.methods(StageObserver, {
      create: {
        static: true,
        params: { finished: t.callback(w.Stage) },
        returns: StageObserver,
        cpp: "make_stage_observer(std::move(finished))",
      },
    }),
    ...t.functions({
      simulation_version: { returns: t.u32, cpp: "uint32_t{kSimulationVersion}" },
      diff_snapshots: {
        params: { left: t.bytes, right: t.bytes },
        returns: t.optional(w.Difference),
      },
    }),
  ],
};
