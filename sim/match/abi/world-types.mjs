// The types of sim/world/defs.hpp, as the C ABI has them. Defaults stay in C++.
import * as t from "../../../tools/abi/declare.mjs";
import { BodyId, Layout, Mat3, Position, Quat, ShapeId, Spawner, Vec3 } from "./base.abi.mjs";

const { bool, f32, field, required, u32 } = t;

export const Settings = t.struct(
  "Settings",
  {
    gravity: Vec3,
    time_step: field(f32, "Seconds."),
    substeps: field(u32, "1 to 64."),
    sleep: bool,
    sleep_speed: field(f32, "An island rests while no point of it moves faster than this."),
    sleep_delay: field(f32, "How long an island must rest before it sleeps."),
    contact_hertz: field(f32, "Stiffness; held under a quarter of the substep rate."),
    contact_damping_ratio: f32,
    max_push_speed: field(f32, "The speed at which overlapping bodies part, at most."),
    bounce_speed: field(f32, "Slower impacts do not bounce."),
    max_speed: f32,
    max_angular_speed: f32,
  },
  "Part of the state: hashed, stored and rolled back.",
);

export const ComponentDef = t.struct("ComponentDef", {
  name: required(t.string),
  layout: required(Layout),
  scope: t.enumeration(
    "ComponentScope",
    { Free: 0, Body: 1 },
    "With body, a key is a live body's id and its value goes when the body does.",
  ),
});

export const HistoryLimits = t.input(
  "HistoryLimits",
  { ticks: field(u32, "0 keeps no history and costs nothing."), bytes: t.u53 },
  "How far back a world can rewind. The oldest ticks are dropped to stay within both limits.",
);

export const WorldDef = t.input("WorldDef", {
  settings: Settings,
  seed: t.u64,
  components: t.list(ComponentDef),
  history: HistoryLimits,
  max_bodies: u32,
  lanes: field(u32, "1, 4, 8 or 16; 0 picks the widest that the CPU has. Results do not change."),
});

export const BodyType = t.enumeration("BodyType", { Static: 0, Kinematic: 1, Dynamic: 2 });

export const Geometry = t.union("Geometry", [
  t.struct("Sphere", { radius: f32 }),
  t.struct(
    "Capsule",
    { radius: f32, half_height: field(f32, "Leaves out the caps.") },
    "Lies along its y axis.",
  ),
  t.struct("Box", { half_extents: Vec3 }),
]);

export const Material = t.struct("Material", {
  density: f32,
  friction: field(f32, "A pair has the geometric mean of the two."),
  restitution: field(f32, "A pair has the larger of the two."),
});

export const ShapeDef = t.struct("ShapeDef", {
  shape: required(Geometry),
  material: Material,
  position: field(Vec3, "In the body's frame."),
  rotation: Quat,
});

export const BodyDef = t.input("BodyDef", {
  type: field(BodyType, "Dynamic unless given."),
  position: Position,
  rotation: field(Quat, "Normalised for you; refused if zero."),
  velocity: field(Vec3, "Of the centre of mass."),
  angular_velocity: Vec3,
  shape: field(Geometry, "Shape 0, at the origin. A dynamic body with no shape weighs 1 kg."),
  material: Material,
  linear_damping: field(f32, "Per second."),
  angular_damping: f32,
  awake: bool,
  by: field(Spawner, "Whose counter gives the id: 0 for the world, or a player's slot plus 1."),
});

export const BodyState = t.output("BodyState", {
  type: BodyType,
  position: field(Position, "Of the body's origin."),
  rotation: Quat,
  velocity: field(Vec3, "Of the centre of mass."),
  angular_velocity: Vec3,
  awake: field(bool, "A kinematic body is awake while it moves, a static one never."),
});

export const BodyMass = t.output(
  "BodyMass",
  {
    mass: f32,
    centre: field(Vec3, "In the body's frame."),
    inertia: field(Mat3, "About the centre, in the body's axes."),
  },
  "Zero mass and inertia for a body that is not dynamic.",
);

export const Contact = t.output(
  "Contact",
  {
    shape: field(ShapeId, "Of the body that was asked about."),
    other: ShapeId,
    point: field(Position, "The manifold's centre."),
    normal: field(Vec3, "From `other` to `shape`."),
    separation: field(f32, "Of the deepest point."),
    impulse: field(f32, "Along the normal over the last step that solved it, in N s."),
  },
  "One manifold of a body. Shapes within two centimetres count as touching.",
);

export const Ray = t.input("Ray", {
  origin: required(Position),
  direction: required(Vec3, "Normalised for you; refused if zero."),
  max_distance: f32,
  filter: t.input("QueryFilter", { ignore: BodyId }),
});

export const QueryHit = t.output("QueryHit", {
  shape: ShapeId,
  point: Position,
  normal: Vec3,
  distance: f32,
});

export const Focus = t.struct("Focus", { centre: required(Position), radius: required(f32) });

export const StepOptions = t.input("StepOptions", {
  focus: field(t.optional(Focus), "Steps only the awake bodies within it and what they touch."),
});

export const StepStats = t.output(
  "StepStats",
  {
    pairs: field(u32, "Pairs of shapes looked at."),
    manifolds: field(u32, "Pairs that went through the narrow phase."),
    islands: field(u32, "Islands solved."),
    bodies: field(u32, "Bodies solved."),
    contacts: field(u32, "Contacts solved."),
    copied: field(u32, "Records copied from the earlier run of this tick."),
  },
  "What the last step did.",
);

export const Stage = t.enumeration("Stage", {
  BroadPhase: 0,
  Seeds: 1,
  Collide: 2,
  Islands: 3,
  Solve: 4,
  Copy: 5,
  Sweeps: 6,
  Finish: 7,
});

export const Difference = t.output(
  "Difference",
  {
    record: field(t.string, "The record's type, such as $motion, or a component's name."),
    key: t.string,
    field: field(t.string, "Empty when only one snapshot has the record."),
    left: t.string,
    right: t.string,
  },
  "The first place where two snapshots differ.",
);
