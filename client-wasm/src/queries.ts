// Queries: everything that can be read from a world. It follows sim/world/world.hpp.
import * as check from "./abi/check.ts";
import type { Runtime } from "./abi/runtime.ts";
import type { Access } from "./access.ts";
import { Air, Characters, Vehicles } from "./controllers.ts";
import type { BodyId, JointId, Position, Quat, ShapeId, Vec3 } from "./generated/base.ts";
import * as abi from "./generated/world.ts";
import { flatten, type Joint } from "./joint.ts";
import { RayBatch } from "./ray-batch.ts";

/** Numbers for each body in `readPoses`: x, y, z, qx, qy, qz, qw. */
export const POSE_LENGTH = 7;

/** Reads a world. Units are metres, kilograms, seconds and radians. Lists come in id order. */
export class Queries {
  readonly characters: Pick<Characters, "state" | "options">;
  readonly vehicles: Pick<Vehicles, "state" | "wheels" | "options">;
  readonly air: Pick<Air, "get" | "sail">;
  readonly #rt: Runtime;
  readonly #access: Access;

  /** @internal */
  constructor(access: Access) {
    this.#rt = access.rt;
    this.#access = access;
    this.characters = new Characters(access);
    this.vehicles = new Vehicles(access);
    this.air = new Air(access);
  }

  /** The number of steps taken. */
  get tick(): number {
    return abi.worldTick(this.#rt, this.#access.reader());
  }

  get settings(): Readonly<abi.Settings> {
    return abi.worldSettings(this.#rt, this.#access.reader());
  }

  /** What the last step reported, by type and then by ids: everything, or some types. */
  events(...types: abi.WorldEventType[]): abi.WorldEvent[] {
    let bits = types.length === 0 ? 0xffffffff : 0;
    for (let i = 0; i < types.length; i++) {
      bits |= 1 << check.numberOf(abi.worldEventTypeValues, types[i], "type");
    }
    return abi.worldEvents(this.#rt, this.#access.reader(), bits);
  }

  // ---- Bodies and joints

  get bodyCount(): number {
    return abi.worldBodyCount(this.#rt, this.#access.reader());
  }

  bodies(): BodyId[] {
    return abi.worldBodies(this.#rt, this.#access.reader());
  }

  /** Awake dynamic bodies and moving kinematic ones. */
  awakeBodies(): BodyId[] {
    return abi.worldAwakeBodies(this.#rt, this.#access.reader());
  }

  contains(body: BodyId): boolean {
    return abi.worldContains(this.#rt, this.#access.reader(), body);
  }

  body(body: BodyId): abi.BodyState {
    return abi.worldBody(this.#rt, this.#access.reader(), body);
  }

  /** Of the body's origin. */
  position(body: BodyId): Position {
    return abi.worldPosition(this.#rt, this.#access.reader(), body);
  }

  rotation(body: BodyId): Quat {
    return abi.worldRotation(this.#rt, this.#access.reader(), body);
  }

  /** Of the centre of mass. */
  velocity(body: BodyId): Vec3 {
    return abi.worldVelocity(this.#rt, this.#access.reader(), body);
  }

  angularVelocity(body: BodyId): Vec3 {
    return abi.worldAngularVelocity(this.#rt, this.#access.reader(), body);
  }

  mass(body: BodyId): abi.BodyMass {
    return abi.worldMass(this.#rt, this.#access.reader(), body);
  }

  options(body: BodyId): abi.BodyOptions {
    return abi.worldOptions(this.#rt, this.#access.reader(), body);
  }

  shapes(body: BodyId): ShapeId[] {
    return abi.worldShapes(this.#rt, this.#access.reader(), body);
  }

  shape(shape: ShapeId): abi.ShapeDef {
    return abi.worldShape(this.#rt, this.#access.reader(), shape);
  }

  /** For drawing a hull, a mesh or a height field: x, y, z for each corner of each triangle. */
  triangles(shape: abi.GeometryInit | undefined): Float32Array<ArrayBuffer> {
    return abi.geometryBlockTriangles(this.#rt, shape).slice();
  }

  /** As the last step found them. */
  contacts(body: BodyId): abi.Contact[] {
    return abi.worldContacts(this.#rt, this.#access.reader(), body);
  }

  /** Writes POSE_LENGTH numbers for each body to `out`, or to a new array, in one call to wasm. */
  readPoses(bodies: ArrayLike<BodyId>): Float64Array<ArrayBuffer>;
  readPoses<Out extends Float32Array | Float64Array>(bodies: ArrayLike<BodyId>, out: Out): Out;
  readPoses(bodies: ArrayLike<BodyId>, out?: Float32Array | Float64Array) {
    const poses = abi.worldPoses(this.#rt, this.#access.reader(), bodies);
    if (out === undefined) return poses.slice();
    if (!ArrayBuffer.isView(out) || !(out.length >= poses.length)) {
      check.refuse("out", `a typed array of at least ${poses.length}`, out);
    }
    out.set(poses);
    return out;
  }

  get jointCount(): number {
    return abi.worldJointCount(this.#rt, this.#access.reader());
  }

  /** Of one body, or of the whole world. */
  joints(body?: BodyId): JointId[] {
    if (body === undefined) return abi.worldJoints(this.#rt, this.#access.reader());
    return abi.worldBodyJoints(this.#rt, this.#access.reader(), body);
  }

  containsJoint(joint: JointId): boolean {
    return abi.worldContainsJoint(this.#rt, this.#access.reader(), joint);
  }

  joint(joint: JointId): Joint {
    return flatten(abi.worldJoint(this.#rt, this.#access.reader(), joint));
  }

  jointState(joint: JointId): abi.JointState {
    return abi.worldJointState(this.#rt, this.#access.reader(), joint);
  }

  // ---- Searches. A shape gives one hit at most. Hits go by distance, and then by id.

  /** The closest hit. Shapes that hold the origin are not hit. */
  castRay(ray: abi.Ray): abi.QueryHit | undefined {
    return abi.worldCastRay(this.#rt, this.#access.reader(), ray);
  }

  /** Whether `castRay` would hit, which is quicker to tell. */
  castRayAny(ray: abi.Ray): boolean {
    return abi.worldCastRayAny(this.#rt, this.#access.reader(), ray);
  }

  castRayAll(ray: abi.Ray): abi.QueryHit[] {
    return abi.worldCastRayAll(this.#rt, this.#access.reader(), ray);
  }

  /** `castRay` for every ray of the batch, in one call to wasm and with no object for each. */
  castRays(batch: RayBatch, filter: abi.QueryFilter = {}): void {
    if (!(batch instanceof RayBatch)) check.refuse("batch", "a RayBatch", batch);
    batch.hits.set(abi.worldCastRays(this.#rt, this.#access.reader(), batch.rays, filter));
  }

  castShape(cast: abi.ShapeCast): abi.QueryHit | undefined {
    return abi.worldCastShape(this.#rt, this.#access.reader(), cast);
  }

  castShapeAll(cast: abi.ShapeCast): abi.QueryHit[] {
    return abi.worldCastShapeAll(this.#rt, this.#access.reader(), cast);
  }

  overlap(query: abi.Overlap): ShapeId[] {
    return abi.worldOverlap(this.#rt, this.#access.reader(), query);
  }

  closestPoint(query: abi.PointQuery): abi.QueryHit | undefined {
    return abi.worldClosestPoint(this.#rt, this.#access.reader(), query);
  }

  /** The closest point of each shape in range. */
  closestPoints(query: abi.PointQuery): abi.QueryHit[] {
    return abi.worldClosestPoints(this.#rt, this.#access.reader(), query);
  }
}
