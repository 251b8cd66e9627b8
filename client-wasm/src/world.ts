// World: the simulation's public face in TypeScript. It follows sim/world/world.hpp.
import * as check from "./abi/check.ts";
import type { Runtime } from "./abi/runtime.ts";
import { amended } from "./amended.ts";
import type { Component } from "./component.ts";
import { Air, Characters, Ragdolls, Vehicles } from "./controllers.ts";
import { RetickError } from "./error.ts";
import type { BodyId, JointId, ShapeId } from "./generated/base.ts";
import * as abi from "./generated/world.ts";
import { flatten, type Joint, type JointDef, nest } from "./joint.ts";
import { RayBatch } from "./ray-batch.ts";

/** x, y and z, in any array. It is read at once and not kept, so it can be used again. */
export type Vec3Like = ArrayLike<number>;
/** x, y, z and w. */
export type QuatLike = ArrayLike<number>;

/** Numbers for each body in `readPoses`: x, y, z, qx, qy, qz, qw. */
export const POSE_LENGTH = 7;
const NO_OBSERVER = 0 as abi.StageObserverHandle;

/**
 * A rigid-body world that gives the same bits on every platform. Units are metres, kilograms,
 * seconds and radians. Lists come in id order. A call that throws a RetickError has changed nothing.
 */
export class World {
  readonly characters: Characters;
  readonly vehicles: Vehicles;
  readonly ragdolls: Ragdolls;
  readonly air: Air;
  readonly #rt: Runtime;
  readonly #components: Map<Component, number>;
  #handle: abi.WorldHandle | undefined;
  #observer = NO_OBSERVER;
  #observing = false;

  /** @internal Use Engine.createWorld. */
  constructor(runtime: Runtime, handle: abi.WorldHandle, components: readonly Component[]) {
    this.#rt = runtime;
    this.#handle = handle;
    this.#components = new Map(components.map((component, id) => [component, id]));
    const self = () => this.#self;
    this.characters = new Characters(runtime, self);
    this.vehicles = new Vehicles(runtime, self);
    this.ragdolls = new Ragdolls(runtime, self);
    this.air = new Air(runtime, self);
  }

  /** Frees the world's memory, which the garbage collector cannot. A second call does nothing. */
  dispose(): void {
    if (this.#handle === undefined) return;
    this.observeStages(undefined);
    abi.worldDestroy(this.#rt, this.#self);
    this.#handle = undefined;
  }

  // ---- Stepping

  /** Advances one tick. After a rewind, it solves only what differs from the earlier run. */
  step(options?: abi.StepOptions): void {
    if (options === undefined) abi.worldStep(this.#rt, this.#self);
    else abi.worldStepWith(this.#rt, this.#self, options);
  }

  /** The number of steps taken. */
  get tick(): number {
    return abi.worldTick(this.#rt, this.#self);
  }

  get settings(): Readonly<abi.Settings> {
    return abi.worldSettings(this.#rt, this.#self);
  }

  /** Changes the settings given. Wakes every body if gravity changes or sleep is turned off. */
  setSettings(changes: abi.SettingsInit): void {
    abi.worldSetSettings(this.#rt, this.#self, amended(this.settings, changes, "settings"));
  }

  // ---- Bodies. Every write wakes the body; moving or destroying one also wakes what it touches.

  createBody(def: abi.BodyDef = {}): BodyId {
    return abi.worldCreateBody(this.#rt, this.#self, def);
  }

  destroyBody(body: BodyId): void {
    abi.worldDestroyBody(this.#rt, this.#self, body);
  }

  contains(body: BodyId): boolean {
    return abi.worldContains(this.#rt, this.#self, body);
  }

  body(body: BodyId): abi.BodyState {
    return abi.worldBody(this.#rt, this.#self, body);
  }

  mass(body: BodyId): abi.BodyMass {
    return abi.worldMass(this.#rt, this.#self, body);
  }

  /** Replaces any earlier override, and holds as shapes come and go. */
  setMass(body: BodyId, mass: abi.MassOverride): void {
    abi.worldSetMass(this.#rt, this.#self, body, mass);
  }

  /** A body with a mesh or a height field cannot be dynamic. */
  setType(body: BodyId, type: abi.BodyType): void {
    abi.worldSetType(this.#rt, this.#self, body, type);
  }

  options(body: BodyId): abi.BodyOptions {
    return abi.worldOptions(this.#rt, this.#self, body);
  }

  /** Changes the options given. */
  setOptions(body: BodyId, changes: abi.BodyOptionsInit): void {
    const options = amended(this.options(body), changes, "options");
    abi.worldSetOptions(this.#rt, this.#self, body, options);
  }

  /** Takes a kinematic body to this pose in the next step, carrying what stands on it. */
  moveTo(body: BodyId, position: Vec3Like, rotation: QuatLike): void {
    abi.worldMoveTo(this.#rt, this.#self, body, position, rotation);
  }

  setPose(body: BodyId, position: Vec3Like, rotation: QuatLike): void {
    abi.worldSetPose(this.#rt, this.#self, body, position, rotation);
  }

  /** Refused for a static body. */
  setVelocity(body: BodyId, velocity: Vec3Like, angularVelocity: Vec3Like): void {
    abi.worldSetVelocity(this.#rt, this.#self, body, velocity, angularVelocity);
  }

  setDamping(body: BodyId, linear: number, angular: number): void {
    abi.worldSetDamping(this.#rt, this.#self, body, linear, angular);
  }

  /** A body put to sleep stops, and wakes again in the next step if its island is awake. */
  setAwake(body: BodyId, awake: boolean): void {
    abi.worldSetAwake(this.#rt, this.#self, body, awake);
  }

  /** Acts at `point`, or at the centre of mass. A body that is not dynamic stays as it is. */
  applyImpulse(body: BodyId, impulse: Vec3Like, point?: Vec3Like): void {
    if (point === undefined) abi.worldApplyImpulse(this.#rt, this.#self, body, impulse);
    else abi.worldApplyImpulseAt(this.#rt, this.#self, body, impulse, point);
  }

  applyAngularImpulse(body: BodyId, impulse: Vec3Like): void {
    abi.worldApplyAngularImpulse(this.#rt, this.#self, body, impulse);
  }

  /** Forces and torques add up, act throughout the next step and are then cleared. */
  applyForce(body: BodyId, force: Vec3Like, point?: Vec3Like): void {
    if (point === undefined) abi.worldApplyForce(this.#rt, this.#self, body, force);
    else abi.worldApplyForceAt(this.#rt, this.#self, body, force, point);
  }

  applyTorque(body: BodyId, torque: Vec3Like): void {
    abi.worldApplyTorque(this.#rt, this.#self, body, torque);
  }

  /** Kicks each dynamic body within the radius once, at its nearest point. */
  explode(explosion: abi.Explosion): void {
    abi.worldExplode(this.#rt, this.#self, explosion);
  }

  /** Adds a shape and works out the body's mass again. */
  addShape(body: BodyId, def: abi.ShapeDefInit): ShapeId {
    return abi.worldAddShape(this.#rt, this.#self, body, def);
  }

  removeShape(shape: ShapeId): void {
    abi.worldRemoveShape(this.#rt, this.#self, shape);
  }

  shape(shape: ShapeId): abi.ShapeDef {
    return abi.worldShape(this.#rt, this.#self, shape);
  }

  /** Changes the fields given, and keeps the shape's id. */
  setShape(shape: ShapeId, changes: Partial<abi.ShapeDefInit>): void {
    abi.worldSetShape(this.#rt, this.#self, shape, amended(this.shape(shape), changes, "changes"));
  }

  moveShape(shape: ShapeId, position: Vec3Like, rotation: QuatLike): void {
    abi.worldMoveShape(this.#rt, this.#self, shape, position, rotation);
  }

  /** Changes the fields given. */
  setFilter(shape: ShapeId, changes: abi.FilterInit): void {
    const filter = amended(this.shape(shape).filter, changes, "filter");
    abi.worldSetFilter(this.#rt, this.#self, shape, filter);
  }

  /** What the last step reported, by type and then by ids. */
  events(): abi.WorldEvent[] {
    return abi.worldEvents(this.#rt, this.#self);
  }

  // ---- Joints. Every change wakes the two bodies, and destroying a body destroys its joints.

  createJoint(def: JointDef): JointId {
    return abi.worldCreateJoint(this.#rt, this.#self, nest(def));
  }

  destroyJoint(joint: JointId): void {
    abi.worldDestroyJoint(this.#rt, this.#self, joint);
  }

  containsJoint(joint: JointId): boolean {
    return abi.worldContainsJoint(this.#rt, this.#self, joint);
  }

  joint(joint: JointId): Joint {
    return flatten(abi.worldJoint(this.#rt, this.#self, joint));
  }

  jointState(joint: JointId): abi.JointState {
    return abi.worldJointState(this.#rt, this.#self, joint);
  }

  /** Changes a joint and keeps its id, type and bodies. To change one thing, start from `joint`. */
  setJoint(joint: JointId, def: JointDef): void {
    abi.worldSetJoint(this.#rt, this.#self, joint, nest(def));
  }

  /** Of a revolute, prismatic, distance or wheel joint. A call that changes nothing wakes nothing. */
  setMotor(joint: JointId, motor: abi.MotorInit): void {
    abi.worldSetMotor(this.#rt, this.#self, joint, motor);
  }

  /** The same four; a wheel's is its suspension. */
  setSpring(joint: JointId, spring: abi.SpringInit): void {
    abi.worldSetSpring(this.#rt, this.#self, joint, spring);
  }

  /** Of a wheel joint. */
  setSteering(joint: JointId, angle: number): void {
    abi.worldSetSteering(this.#rt, this.#self, joint, angle);
  }

  /** Of a spherical joint. */
  setDrive(joint: JointId, drive: abi.OrientationDriveInit): void {
    abi.worldSetDrive(this.#rt, this.#self, joint, drive);
  }

  get jointCount(): number {
    return abi.worldJointCount(this.#rt, this.#self);
  }

  /** Of one body, or of the whole world. */
  joints(body?: BodyId): JointId[] {
    if (body === undefined) return abi.worldJoints(this.#rt, this.#self);
    return abi.worldBodyJoints(this.#rt, this.#self, body);
  }

  // ---- Queries. A shape gives one hit at most. Hits go by distance, and then by id.

  get bodyCount(): number {
    return abi.worldBodyCount(this.#rt, this.#self);
  }

  bodies(): BodyId[] {
    return abi.worldBodies(this.#rt, this.#self);
  }

  /** Awake dynamic bodies and moving kinematic ones. */
  awakeBodies(): BodyId[] {
    return abi.worldAwakeBodies(this.#rt, this.#self);
  }

  shapes(body: BodyId): ShapeId[] {
    return abi.worldShapes(this.#rt, this.#self, body);
  }

  /** As the last step found them. */
  contacts(body: BodyId): abi.Contact[] {
    return abi.worldContacts(this.#rt, this.#self, body);
  }

  /** The closest hit. Shapes that hold the origin are not hit. */
  castRay(ray: abi.Ray): abi.QueryHit | undefined {
    return abi.worldCastRay(this.#rt, this.#self, ray);
  }

  /** Whether `castRay` would hit, which is quicker to tell. */
  castRayAny(ray: abi.Ray): boolean {
    return abi.worldCastRayAny(this.#rt, this.#self, ray);
  }

  castRayAll(ray: abi.Ray): abi.QueryHit[] {
    return abi.worldCastRayAll(this.#rt, this.#self, ray);
  }

  /** `castRay` for every ray of the batch, in one call to wasm and with no object for each. */
  castRays(batch: RayBatch, filter: abi.QueryFilter = {}): void {
    if (!(batch instanceof RayBatch)) check.refuse("batch", "a RayBatch", batch);
    batch.hits.set(abi.worldCastRays(this.#rt, this.#self, batch.rays, filter));
  }

  castShape(cast: abi.ShapeCast): abi.QueryHit | undefined {
    return abi.worldCastShape(this.#rt, this.#self, cast);
  }

  castShapeAll(cast: abi.ShapeCast): abi.QueryHit[] {
    return abi.worldCastShapeAll(this.#rt, this.#self, cast);
  }

  overlap(query: abi.Overlap): ShapeId[] {
    return abi.worldOverlap(this.#rt, this.#self, query);
  }

  closestPoint(query: abi.PointQuery): abi.QueryHit | undefined {
    return abi.worldClosestPoint(this.#rt, this.#self, query);
  }

  /** The closest point of each shape in range. */
  closestPoints(query: abi.PointQuery): abi.QueryHit[] {
    return abi.worldClosestPoints(this.#rt, this.#self, query);
  }

  /** Writes POSE_LENGTH numbers for each body to `out`, or to a new array, in one call to wasm. */
  readPoses(bodies: ArrayLike<BodyId>): Float64Array<ArrayBuffer>;
  readPoses<Out extends Float32Array | Float64Array>(bodies: ArrayLike<BodyId>, out: Out): Out;
  readPoses(bodies: ArrayLike<BodyId>, out?: Float32Array | Float64Array) {
    const poses = abi.worldPoses(this.#rt, this.#self, bodies);
    if (out === undefined) return poses.slice();
    if (!ArrayBuffer.isView(out) || !(out.length >= poses.length)) {
      check.refuse("out", `a typed array of at least ${poses.length}`, out);
    }
    out.set(poses);
    return out;
  }

  // ---- The game's own state. A key is a body's id, or any whole number below 2^53.

  /** Adds or replaces a value. A field that is left out is zero; NaN and infinity are refused. */
  set<Value extends object>(
    component: Component<Value>,
    key: number,
    value: NoInfer<Partial<Value>>,
  ): void {
    const id = this.#idOf(component);
    abi.worldSetComponent(this.#rt, this.#self, id, key, component.layout.encode(value));
  }

  /** A copy: changing it changes nothing until it is set. */
  get<Value extends object>(component: Component<Value>, key: number): Value | undefined {
    const bytes = abi.worldComponent(this.#rt, this.#self, this.#idOf(component), key);
    return bytes && component.layout.decode(bytes);
  }

  remove(component: Component, key: number): void {
    abi.worldRemoveComponent(this.#rt, this.#self, this.#idOf(component), key);
  }

  keys(component: Component): number[] {
    return abi.worldComponentKeys(this.#rt, this.#self, this.#idOf(component));
  }

  /** A number in [0, 1) from a spawner's stream, which is part of the state. */
  random(by = 0): number {
    return abi.worldRandom(this.#rt, this.#self, by);
  }

  /** The next 32 bits of the same stream. */
  randomBits(by = 0): number {
    return abi.worldRandomBits(this.#rt, this.#self, by);
  }

  // ---- The whole state

  /** 64 bits over the whole state. Costs what changed since the last call. */
  hash(): bigint {
    return abi.worldHash(this.#rt, this.#self);
  }

  /** A portable snapshot. */
  save(): Uint8Array<ArrayBuffer> {
    return abi.worldSave(this.#rt, this.#self);
  }

  /** Replaces the state and forgets history. The world must have the snapshot's components. */
  load(snapshot: Uint8Array): void {
    abi.worldLoad(this.#rt, this.#self, snapshot);
  }

  // ---- History, for a world made with `history`

  /** Goes back to just after the step that reached `tick`, undoing any writes since. */
  rewind(tick: number): void {
    abi.worldRewind(this.#rt, this.#self, tick);
  }

  /** Repeats the next tick of the earlier run as a plain copy; false if that is not possible. */
  redo(): boolean {
    return abi.worldRedo(this.#rt, this.#self);
  }

  /** The earliest tick that `rewind` accepts. */
  get oldestTick(): number {
    return abi.worldOldestTick(this.#rt, this.#self);
  }

  /** The tick before the first step that a focus made skip a body, or `tick` if none did. */
  get exactTick(): number {
    return abi.worldExactTick(this.#rt, this.#self);
  }

  /** Keeps `tick` within reach until the next call, even past the limits; see `historyFull`. */
  holdHistory(tick: number): void {
    abi.worldHoldHistory(this.#rt, this.#self, tick);
  }

  get historyFull(): boolean {
    return abi.worldHistoryFull(this.#rt, this.#self);
  }

  get historyBytes(): number {
    return abi.worldHistoryBytes(this.#rt, this.#self);
  }

  /** Makes the present state, with any writes since the last step, the oldest tick. */
  forgetHistory(): void {
    abi.worldForgetHistory(this.#rt, this.#self);
  }

  /** Forgets history, and keeps it within new limits from now on. */
  setHistory(limits: abi.HistoryLimits): void {
    abi.worldSetHistory(this.#rt, this.#self, limits);
  }

  // ---- Measuring. None of this is state.

  get lanes(): number {
    return abi.worldLanes(this.#rt, this.#self);
  }

  /** What the last step did. */
  stats(): abi.StepStats {
    return abi.worldStats(this.#rt, this.#self);
  }

  /** The dynamic bodies that the last step solved rather than copied or left asleep. */
  solvedBodies(): BodyId[] {
    return abi.worldSolvedBodies(this.#rt, this.#self);
  }

  /**
   * Calls `finished` during a step, each time that a piece of work ends; undefined stops it. It
   * cannot use the world. If it throws, the step completes and then throws the same.
   */
  observeStages(finished: ((stage: abi.Stage) => void) | undefined): void {
    const self = this.#self;
    if (finished !== undefined && typeof finished !== "function") {
      check.refuse("finished", "a function", finished);
    }
    const previous = this.#observer;
    this.#observer = finished
      ? abi.stageObserverCreate(this.#rt, (stage) => this.#observe(finished, stage))
      : NO_OBSERVER;
    abi.worldObserveStages(this.#rt, self, this.#observer);
    if (previous !== NO_OBSERVER) abi.stageObserverDestroy(this.#rt, previous);
  }

  #observe(finished: (stage: abi.Stage) => void, stage: abi.Stage): void {
    this.#observing = true;
    try {
      finished(stage);
    } finally {
      this.#observing = false;
    }
  }

  get #self(): abi.WorldHandle {
    if (this.#handle !== undefined && !this.#observing) return this.#handle;
    const state = this.#observing ? "is in the middle of a step" : "has been disposed of";
    throw new RetickError("invalidArgument", `the world ${state}`);
  }

  #idOf(component: Component): number {
    const id = this.#components.get(component);
    if (id !== undefined) return id;
    const name = component?.name ?? component;
    throw new RetickError("notFound", `the component ${name} was not given to createWorld`);
  }
}
