// The C ABI of characters, vehicles, ragdolls and air. sim/controllers documents each function.
import * as t from "../../../tools/abi/declare.mjs";
import { BodyId, JointId, Position, Quat, ShapeId, Spawner, Vec3 } from "./base.abi.mjs";
import { Filter, Report } from "./body-types.mjs";
import { Geometry } from "./geometry-types.mjs";
import world, { World } from "./world.abi.mjs";

const { bool, f32, field, required } = t;

const common = { filter: Filter, report: Report, by: Spawner };

const Ground = t.output(
  "Ground",
  {
    shape: ShapeId,
    point: Position,
    normal: Vec3,
    velocity: field(Vec3, "At the point, with a conveyor's."),
    material: field(t.u8, "Of the triangle, in a mesh or a height field."),
  },
  "What a character stands on, or a wheel rolls on.",
);

const CharacterOptions = t.struct("CharacterOptions", {
  radius: f32,
  height: field(f32, "From feet to head. At least twice the radius."),
  crouch_height: f32,
  step_height: f32,
  max_slope: field(f32, "In radians. It slides down anything steeper."),
  snap_distance: field(f32, "It keeps to ground that falls away by this much in a step."),
  acceleration: f32,
  air_acceleration: f32,
  jump_speed: f32,
  gravity_scale: f32,
  mass: f32,
  push_force: field(f32, "The most with which it pushes a dynamic body."),
});

const CharacterDef = t.input("CharacterDef", {
  position: field(Position, "Of its feet."),
  rotation: field(Quat, "Its y axis is its up."),
  options: CharacterOptions,
  ...common,
});

const CharacterInput = t.input(
  "CharacterInput",
  {
    velocity: field(Vec3, "In world axes, over its ground."),
    turn: field(f32, "About its up axis, in radians a second."),
    launch: field(Vec3, "Added to its velocity at once, as by a jump pad or a blast."),
    jump: field(bool, "Does nothing in the air."),
    crouch: bool,
  },
  "What a character tries to do in the next step. With none it stops, and stands up.",
);

const CharacterState = t.output("CharacterState", {
  position: field(Position, "Of its feet."),
  velocity: field(Vec3, "Over its ground, or through the world if it has none."),
  ground: t.optional(Ground),
  air_time: field(f32, "Since it last had ground, in seconds."),
  crouching: bool,
});

const WheelDef = t.input("WheelDef", {
  position: required(Vec3, "Of its centre, with the suspension fully compressed."),
  radius: f32,
  travel: f32,
  steering: field(f32, "Its share of the steering angle; negative for rear steering."),
  drive: field(f32, "Its share of the drive."),
  handbrake: field(f32, "Its share of the handbrake."),
  grip: field(f32, "Times the vehicle's. More at the back keeps a car from spinning."),
});

const VehicleOptions = t.struct("VehicleOptions", {
  suspension_hertz: f32,
  suspension_damping_ratio: f32,
  acceleration: field(f32, "From rest. It fades to nothing at the top speed."),
  top_speed: f32,
  reverse_speed: f32,
  braking: field(f32, "In metres a second squared, if the tyres can give it."),
  coasting: field(f32, "How it slows with no throttle."),
  hold_speed: field(f32, "Slower than this with no throttle, it brakes by itself."),
  max_steering: field(f32, "At speed, full lock is as much as the tyres can use."),
  steering_rate: field(f32, "In full locks a second."),
  grip: field(f32, "The tyres' coefficient of friction."),
  peak_slip: field(f32, "Sideways speed over forward speed at which a tyre lets go."),
  handbrake_grip: field(f32, "The share of its grip that a locked tyre keeps."),
  max_drift: field(f32, "It resists sliding at a wider angle. 3 lets it spin freely."),
  lean: field(f32, "1 rolls the body in turns as physics would, and 0 not at all."),
});

const VehicleDef = t.input(
  "VehicleDef",
  {
    position: Position,
    rotation: Quat,
    velocity: Vec3,
    shape: field(Geometry, "Shape 0 of the chassis."),
    mass: f32,
    centre: field(Vec3, "Of mass."),
    wheels: field(t.list(WheelDef), "With none, the four of a car."),
    options: VehicleOptions,
    ...common,
  },
  "In the chassis's frame, -z is forward, x is right and y is up.",
);

const VehicleInput = t.input(
  "VehicleInput",
  {
    throttle: field(f32, "-1 to 1. Negative slows it, and then reverses."),
    steering: field(f32, "-1 for left to 1 for right."),
    brake: field(f32, "0 to 1."),
    handbrake: field(f32, "0 to 1."),
  },
  "What the driver does in the next step. With none the vehicle coasts, and then parks.",
);

const VehicleState = t.output("VehicleState", {
  speed: field(f32, "Forward."),
  drift: field(f32, "The angle from its nose to its path; positive if it slides to the right."),
  wheels_on_ground: t.u32,
});

const WheelState = t.output("WheelState", {
  position: field(Vec3, "In the chassis's frame, like its rotation. The axle is its x."),
  rotation: Quat,
  compression: f32,
  steering: field(f32, "The angle to the right."),
  spin: field(f32, "In radians a second; positive when it rolls forward."),
  load: field(f32, "In newtons."),
  skid: field(f32, "How fast the tyre slides; 0 while it grips."),
  ground: t.optional(Ground),
});

const RagdollDef = t.input(
  "RagdollDef",
  {
    position: field(Position, "Between its feet."),
    rotation: Quat,
    velocity: Vec3,
    height: f32,
    mass: f32,
    stiffness: field(f32, "0 is limp, and at 1 each joint can just hold its limb out."),
    ...common,
  },
  "It is made standing with its arms out, facing -z.",
);

const RagdollPart = t.output("RagdollPart", {
  body: BodyId,
  joint: field(JointId, "To its parent. The pelvis has 0."),
});

const Ragdoll = t.output("Ragdoll", {
  pelvis: RagdollPart,
  chest: RagdollPart,
  head: RagdollPart,
  left_upper_arm: RagdollPart,
  left_forearm: RagdollPart,
  right_upper_arm: RagdollPart,
  right_forearm: RagdollPart,
  left_thigh: RagdollPart,
  left_shin: RagdollPart,
  right_thigh: RagdollPart,
  right_shin: RagdollPart,
});

const Air = t.struct("Air", { wind: Vec3, density: f32 });

const character = BodyId;
const vehicle = BodyId;

/** Each is a C++ function that takes the world first. @type {Record<string, t.Entry>} */
const entries = {
  create_character: { params: { def: CharacterDef }, returns: BodyId },
  move_character: { params: { character, input: CharacterInput } },
  character_state: { params: { character }, returns: CharacterState },
  character_options: { params: { character }, returns: CharacterOptions },
  set_character_options: { params: { character, options: CharacterOptions } },

  create_vehicle: { params: { def: VehicleDef }, returns: BodyId },
  drive_vehicle: { params: { vehicle, input: VehicleInput } },
  vehicle_state: { params: { vehicle }, returns: VehicleState },
  vehicle_wheels: { params: { vehicle }, returns: t.list(WheelState), fills: true },
  vehicle_options: { params: { vehicle }, returns: VehicleOptions },
  set_vehicle_options: { params: { vehicle, options: VehicleOptions } },

  create_ragdoll: { params: { def: RagdollDef }, returns: Ragdoll },

  air: { returns: Air },
  set_air: { params: { air: Air } },
  sail: { params: { body: BodyId }, returns: f32 },
  set_sail: { params: { body: BodyId, drag: f32 } },
};

/** @type {t.Declaration} */
export default {
  name: "controllers",
  doc: "Characters, vehicles, ragdolls and air.",
  typescript: "client-wasm/src/generated/controllers.ts",
  includes: ["air", "character", "ragdoll", "vehicle"].map((name) => `sim/controllers/${name}.hpp`),
  imports: [world],
  functions: t.methods(World, entries).map((fn) => {
    const args = ["self", ...Object.keys(fn.params ?? {}), ...(fn.fills ? ["result"] : [])];
    return { ...fn, cpp: `retick::${fn.name}(${args.join(", ")})` };
  }),
};
