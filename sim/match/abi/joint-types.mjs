// The types of sim/world/joint_defs.hpp and World's functions on joints, as the C ABI has them.
import * as t from "../../../tools/abi/declare.mjs";
import { BodyId, JointId, Position, Quat, Spawner, Vec3 } from "./base.abi.mjs";

const { bool, f32, field, optional, required } = t;

const Range = t.struct(
  "Range",
  { low: required(f32), high: required(f32) },
  "Equal ends lock an axis. Angles lie within half a turn either way.",
);

const Motor = t.struct(
  "Motor",
  { speed: f32, max_force: field(f32, "A torque on an angular axis; 0 turns the motor off.") },
  "Holds a speed. At a speed of 0 it is friction, or a brake.",
);

const hertz = field(f32, "0 turns it off.");

const Spring = t.struct(
  "Spring",
  { hertz, damping_ratio: f32, target: f32, max_force: f32 },
  "Pulls towards a target. It has the same frequency whatever the two bodies weigh.",
);

const OrientationDrive = t.struct(
  "OrientationDrive",
  { hertz, damping_ratio: f32, target: field(Quat, "Of B's frame in A's."), max_torque: f32 },
  "A spring towards an orientation.",
);

const axis = { limits: optional(Range), motor: Motor, spring: Spring };
const JointAxis = t.struct("JointAxis", axis, "One degree of freedom: free unless told otherwise.");

/** @type {(name: string, doc: string, fields: t.Fields) => t.Struct} */
const joint = (name, doc, fields) => ({
  ...t.struct(`${name}Joint`, fields, doc),
  tag: name[0].toLowerCase() + name.slice(1),
});

const JointType = t.union("JointType", [
  joint("Spherical", "A ball and socket.", {
    cone: field(optional(f32), "The largest angle between the two x axes."),
    twist: field(optional(Range), "About x."),
    friction: field(f32, "The torque that it takes to turn the joint."),
    drive: OrientationDrive,
  }),
  joint("Revolute", "A hinge about x.", axis),
  joint("Prismatic", "A slider along x.", axis),
  joint("Weld", "Holds the two frames together.", {
    yield_torque: field(f32, "Past this it bends, and stays bent."),
    tear_angle: field(f32, "It breaks once it is bent this far from how it was made."),
  }),
  joint("Distance", "With no limits, motor or spring, a rod of the present length.", axis),
  joint("Wheel", "It travels along and is steered about x, and spins about y.", {
    limits: field(optional(Range), "Of its travel."),
    suspension: Spring,
    steering: f32,
    max_steering_torque: f32,
    motor: Motor,
  }),
  joint("Parallel", "Keeps the two x axes parallel and leaves all else free.", {
    hertz: field(f32, "0 is rigid."),
    damping_ratio: f32,
    max_torque: f32,
  }),
  joint("SixDof", "Its angles are a twist about x and the two parts of a swing.", {
    x: JointAxis,
    y: JointAxis,
    z: JointAxis,
    about_x: JointAxis,
    about_y: JointAxis,
    about_z: JointAxis,
  }),
  joint("Filter", "Only keeps the two bodies from colliding.", {}),
]);

const Transform = t.struct("Transform", { position: Vec3, rotation: Quat });
const JointFrames = t.struct(
  "JointFrames",
  { a: Transform, b: Transform },
  "Each in its own body's frame.",
);

const JointDef = t.struct("JointDef", {
  a: required(BodyId, "To tie a body to the world, make a static body with no shape."),
  b: required(BodyId),
  type: required(JointType),
  anchor: field(Position, "In the world, with the bodies where they are now."),
  anchor_b: field(optional(Position), "If B's frame starts elsewhere, as for a distance joint."),
  axis: field(Vec3, "The frames' x, in the world."),
  normal: field(optional(Vec3), "Towards y, where it matters: a wheel's axle."),
  frames: field(optional(JointFrames), "Takes the place of the four fields above."),
  collide: field(bool, "Whether the two bodies still collide with each other."),
  break_force: field(f32, "Past this, averaged over a step, the joint is removed with an event."),
  break_torque: f32,
  by: field(Spawner, "Whose counter gives the id."),
});

const JointState = t.output("JointState", {
  force: field(Vec3, "On B over the last step that solved the joint, in world axes."),
  torque: field(Vec3, "About B's frame."),
  offset: field(Vec3, "Of B's frame in A's, like all that follows."),
  rotation: Quat,
  angles: field(Vec3, "A hinge's is x. For a wheel: steering, spin and camber."),
  velocity: Vec3,
  angular_velocity: Vec3,
});

const id = { joint: JointId };
const list = { returns: t.list(JointId), fills: true };

/** @type {Record<string, t.Entry>} */
export const joints = {
  create_joint: { params: { def: JointDef }, returns: JointId },
  destroy_joint: { params: id },
  contains_joint: { params: id, returns: bool, cpp: "self.contains(joint)" },
  joint: { params: id, returns: JointDef },
  joint_state: { params: id, returns: JointState },
  set_joint: { params: { ...id, def: JointDef } },
  set_motor: { params: { ...id, motor: Motor } },
  set_spring: { params: { ...id, spring: Spring } },
  set_steering: { params: { ...id, angle: f32 } },
  set_drive: { params: { ...id, drive: OrientationDrive } },
  joint_count: { returns: t.u32 },
  joints: list,
  body_joints: { params: { body: BodyId }, ...list, cpp: "self.joints(body, result)" },
};
