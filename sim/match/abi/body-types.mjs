// The types of sim/world/body_defs.hpp, as the C ABI has them. Defaults stay in C++.
import * as t from "../../../tools/abi/declare.mjs";
import { Mat3, Position, Quat, Spawner, Vec3 } from "./base.abi.mjs";
import { Geometry } from "./geometry-types.mjs";

const { bool, f32, field, required, u32 } = t;

export const BodyType = t.enumeration("BodyType", { Static: 0, Kinematic: 1, Dynamic: 2 });

export const Material = t.struct("Material", {
  density: f32,
  friction: field(f32, "A pair has the geometric mean of the two."),
  restitution: field(f32, "A pair has the larger of the two."),
  rolling_resistance: field(f32, "The torque against rolling, as a share of load times radius."),
  surface_velocity: field(Vec3, "Of a conveyor, in the shape's frame."),
});

export const Filter = t.struct(
  "Filter",
  {
    category: u32,
    mask: u32,
    group: field(t.i32, "Shapes that share one always meet if it is positive, never if negative."),
  },
  "Two shapes meet if each one's category is in the other's mask.",
);

const Crush = t.struct("Crush", {
  force: field(f32, "The most newtons with which a manifold pushes back; 0 for a rigid shape."),
  plastic: field(bool, "Keeps the dent for as long as the two shapes touch."),
});

export const Report = t.struct(
  "Report",
  { contacts: field(bool, "Begin and end."), hits: bool },
  "The events that a shape asks for. One shape of a pair is enough.",
);

/** What a ShapeDef and a BodyDef's first shape have in common. */
const surface = {
  material: Material,
  materials: field(t.list(Material), "By the material number of a triangle or cell."),
  filter: Filter,
  sensor: field(bool, "Pushes and weighs nothing, and reports what enters and leaves it."),
  report: Report,
  crush: Crush,
};

export const ShapeDef = t.struct("ShapeDef", {
  shape: required(Geometry),
  position: field(Vec3, "In the body's frame."),
  rotation: Quat,
  ...surface,
});

export const BodyOptions = t.struct("BodyOptions", {
  gravity_scale: f32,
  locks: t.struct(
    "AxisLocks",
    { x: bool, y: bool, z: bool, about_x: bool, about_y: bool, about_z: bool },
    "World axes along and about which a dynamic body cannot move.",
  ),
  continuous: t.enumeration(
    "Continuous",
    { Off: 0, On: 1, Bullet: 2 },
    "A fast body is swept against static and kinematic bodies, and a bullet against all.",
  ),
  always_awake: bool,
  parked: field(bool, "Keeps its id and state, but nothing moves, touches or finds it."),
  report_motion: field(bool, "Gives bodyMoved and bodySlept events."),
  substeps: field(t.u32, "Its island takes at least this many, up to 64."),
});

export const MassOverride = t.input(
  "MassOverride",
  {
    mass: t.optional(f32),
    centre: field(t.optional(Vec3), "In the body's frame."),
    inertia: field(t.optional(Mat3), "About the centre, in the body's axes."),
  },
  "Whatever is left out comes from the shapes, with their densities scaled to `mass`.",
);

export const BodyDef = t.input("BodyDef", {
  type: field(BodyType, "Dynamic unless given."),
  position: Position,
  rotation: field(Quat, "Normalised for you; refused if zero."),
  velocity: field(Vec3, "Of the centre of mass."),
  angular_velocity: Vec3,
  shape: field(Geometry, "Shape 0, at the origin. A dynamic body with no shape weighs 1 kg."),
  ...surface,
  linear_damping: field(f32, "Per second."),
  angular_damping: f32,
  options: BodyOptions,
  mass: MassOverride,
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
