// Physics: everything that changes a world between steps. It follows sim/world/world.hpp.
import type { Runtime } from "./abi/runtime.ts";
import type { Access } from "./access.ts";
import { amended } from "./amended.ts";
import { type Air, type Characters, Ragdolls, type Vehicles } from "./controllers.ts";
import type { BodyId, JointId, ShapeId } from "./generated/base.ts";
import * as abi from "./generated/world.ts";
import { type JointDef, nest } from "./joint.ts";
import { Queries } from "./queries.ts";

/** x, y and z, in any array. It is read at once and not kept, so it can be used again. */
export type Vec3Like = ArrayLike<number>;
/** x, y, z and w. */
export type QuatLike = ArrayLike<number>;

/** Reads and changes a world. A call that throws a RetickError has changed nothing. */
export class Physics extends Queries {
  declare readonly characters: Characters;
  declare readonly vehicles: Vehicles;
  declare readonly air: Air;
  readonly ragdolls: Ragdolls;
  readonly #rt: Runtime;
  readonly #access: Access;

  /** @internal */
  constructor(access: Access) {
    super(access);
    this.#rt = access.rt;
    this.#access = access;
    this.ragdolls = new Ragdolls(access);
  }

  /** Changes the settings given. Wakes every body if gravity changes or sleep is turned off. */
  setSettings(changes: abi.SettingsInit): void {
    abi.worldSetSettings(
      this.#rt,
      this.#access.writer(),
      amended(this.settings, changes, "settings"),
    );
  }

  // ---- Bodies. Every write wakes the body; moving or destroying one also wakes what it touches.

  createBody(def: abi.BodyDef = {}): BodyId {
    return abi.worldCreateBody(this.#rt, this.#access.writer(), def);
  }

  destroyBody(body: BodyId): void {
    abi.worldDestroyBody(this.#rt, this.#access.writer(), body);
  }

  /** Replaces any earlier override, and holds as shapes come and go. */
  setMass(body: BodyId, mass: abi.MassOverride): void {
    abi.worldSetMass(this.#rt, this.#access.writer(), body, mass);
  }

  /** A body with a mesh or a height field cannot be dynamic. */
  setType(body: BodyId, type: abi.BodyType): void {
    abi.worldSetType(this.#rt, this.#access.writer(), body, type);
  }

  /** Changes the options given. */
  setOptions(body: BodyId, changes: abi.BodyOptionsInit): void {
    const options = amended(this.options(body), changes, "options");
    abi.worldSetOptions(this.#rt, this.#access.writer(), body, options);
  }

  /** Takes a kinematic body to this pose in the next step, carrying what stands on it. */
  moveTo(body: BodyId, position: Vec3Like, rotation: QuatLike = this.rotation(body)): void {
    abi.worldMoveTo(this.#rt, this.#access.writer(), body, position, rotation);
  }

  /** Teleports the body. With no rotation it keeps its own. */
  setPose(body: BodyId, position: Vec3Like, rotation: QuatLike = this.rotation(body)): void {
    abi.worldSetPose(this.#rt, this.#access.writer(), body, position, rotation);
  }

  /** Refused for a static body. With no angular velocity it keeps its own. */
  setVelocity(
    body: BodyId,
    velocity: Vec3Like,
    angularVelocity: Vec3Like = this.angularVelocity(body),
  ): void {
    abi.worldSetVelocity(this.#rt, this.#access.writer(), body, velocity, angularVelocity);
  }

  setDamping(body: BodyId, linear: number, angular: number): void {
    abi.worldSetDamping(this.#rt, this.#access.writer(), body, linear, angular);
  }

  /** A body put to sleep stops, and wakes again in the next step if its island is awake. */
  setAwake(body: BodyId, awake: boolean): void {
    abi.worldSetAwake(this.#rt, this.#access.writer(), body, awake);
  }

  /** Acts at `point`, or at the centre of mass. A body that is not dynamic stays as it is. */
  applyImpulse(body: BodyId, impulse: Vec3Like, point?: Vec3Like): void {
    if (point === undefined) abi.worldApplyImpulse(this.#rt, this.#access.writer(), body, impulse);
    else abi.worldApplyImpulseAt(this.#rt, this.#access.writer(), body, impulse, point);
  }

  applyAngularImpulse(body: BodyId, impulse: Vec3Like): void {
    abi.worldApplyAngularImpulse(this.#rt, this.#access.writer(), body, impulse);
  }

  /** Forces and torques add up, act throughout the next step and are then cleared. */
  applyForce(body: BodyId, force: Vec3Like, point?: Vec3Like): void {
    if (point === undefined) abi.worldApplyForce(this.#rt, this.#access.writer(), body, force);
    else abi.worldApplyForceAt(this.#rt, this.#access.writer(), body, force, point);
  }

  applyTorque(body: BodyId, torque: Vec3Like): void {
    abi.worldApplyTorque(this.#rt, this.#access.writer(), body, torque);
  }

  /** Kicks each dynamic body within the radius once, at its nearest point. */
  explode(explosion: abi.Explosion): void {
    abi.worldExplode(this.#rt, this.#access.writer(), explosion);
  }

  /** Adds a shape and works out the body's mass again. */
  addShape(body: BodyId, def: abi.ShapeDefInit): ShapeId {
    return abi.worldAddShape(this.#rt, this.#access.writer(), body, def);
  }

  removeShape(shape: ShapeId): void {
    abi.worldRemoveShape(this.#rt, this.#access.writer(), shape);
  }

  /** Changes the fields given, and keeps the shape's id. */
  setShape(shape: ShapeId, changes: Partial<abi.ShapeDefInit>): void {
    abi.worldSetShape(
      this.#rt,
      this.#access.writer(),
      shape,
      amended(this.shape(shape), changes, "changes"),
    );
  }

  moveShape(shape: ShapeId, position: Vec3Like, rotation: QuatLike): void {
    abi.worldMoveShape(this.#rt, this.#access.writer(), shape, position, rotation);
  }

  /** Changes the fields given. */
  setFilter(shape: ShapeId, changes: abi.FilterInit): void {
    const filter = amended(this.shape(shape).filter, changes, "filter");
    abi.worldSetFilter(this.#rt, this.#access.writer(), shape, filter);
  }

  // ---- Joints. Every change wakes the two bodies, and destroying a body destroys its joints.

  createJoint(def: JointDef): JointId {
    return abi.worldCreateJoint(this.#rt, this.#access.writer(), nest(def));
  }

  destroyJoint(joint: JointId): void {
    abi.worldDestroyJoint(this.#rt, this.#access.writer(), joint);
  }

  /** Changes a joint and keeps its id, type and bodies. To change one thing, start from `joint`. */
  setJoint(joint: JointId, def: JointDef): void {
    abi.worldSetJoint(this.#rt, this.#access.writer(), joint, nest(def));
  }

  /** Of a revolute, prismatic, distance or wheel joint. A call that changes nothing wakes nothing. */
  setMotor(joint: JointId, motor: abi.MotorInit): void {
    abi.worldSetMotor(this.#rt, this.#access.writer(), joint, motor);
  }

  /** The same four; a wheel's is its suspension. */
  setSpring(joint: JointId, spring: abi.SpringInit): void {
    abi.worldSetSpring(this.#rt, this.#access.writer(), joint, spring);
  }

  /** Of a wheel joint. */
  setSteering(joint: JointId, angle: number): void {
    abi.worldSetSteering(this.#rt, this.#access.writer(), joint, angle);
  }

  /** Of a spherical joint. */
  setDrive(joint: JointId, drive: abi.OrientationDriveInit): void {
    abi.worldSetDrive(this.#rt, this.#access.writer(), joint, drive);
  }
}
