// The types of sim/world/defs.hpp, as the C ABI has them. Defaults stay in C++.
import * as t from "../../../tools/abi/declare.mjs";
import { JointId, Layout, Position, ShapeId, Vec3 } from "./base.abi.mjs";
import { Geometry } from "./geometry-types.mjs";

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
    hit_speed: field(f32, "Slower impacts give no contactHit event."),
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
  level: field(t.list(Geometry), "Blocks that snapshots only name. They carry any others in use."),
  history: HistoryLimits,
  max_bodies: u32,
  lanes: field(u32, "0 picks the widest, which in wasm is 4. Results do not change."),
});

export const Contact = t.output(
  "Contact",
  {
    shape: field(ShapeId, "Of the body that was asked about."),
    other: ShapeId,
    point: field(Position, "The manifold's centre."),
    normal: field(Vec3, "From `other` to `shape`."),
    separation: field(f32, "Of the deepest point."),
    impulse: field(f32, "Along the normal over the last step that solved it, in N s."),
    material: field(t.u8, "Of the triangles, if one of the two shapes has any."),
  },
  "One manifold of a body. Shapes within two centimetres count as touching.",
);

export const WorldEvent = t.output("WorldEvent", {
  type: t.enumeration(
    "WorldEventType",
    {
      ContactBegin: 0,
      ContactHit: 1,
      ContactEnd: 2,
      SensorEnter: 3,
      SensorExit: 4,
      BodyMoved: 5,
      BodySlept: 6,
      JointBroke: 7,
    },
    "Every begin or enter is followed by one end or exit, in which the ids may be dead.",
  ),
  shape: field(ShapeId, "The sensor, or the lower of a contact's two. For a body, `shape.body`."),
  other: ShapeId,
  point: field(Position, "Of a contact. For an end, where it began."),
  normal: field(Vec3, "From `other` to `shape`."),
  impulse: field(f32, "Along the normal over the step, in N s."),
  speed: field(f32, "At which a hit's shapes approached."),
  material: field(t.u8, "Of the triangles, for a begin or a hit."),
  joint: field(JointId, "That broke. `shape.body` was its body B and `other.body` its A."),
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
