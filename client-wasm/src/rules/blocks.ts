// Hulls, meshes and height fields that rules describe in code. Each is built once, when the game
// loads, so every player has it and no snapshot carries it.
import type { Runtime } from "../abi/runtime.ts";
import { RetickError } from "../error.ts";
import * as abi from "../generated/world.ts";

/** Give it wherever a shape is wanted. */
export interface DeclaredShape {
  readonly type: "hull" | "mesh" | "heightField";
  readonly hash: bigint;
}

type Build = (rt: Runtime) => abi.GeometryBlockHandle;

const declared: { shape: { hash: bigint }; build: Build }[] = [];
let built = false;

function declare(type: DeclaredShape["type"], build: Build): DeclaredShape {
  if (built) {
    throw new RetickError("invalidArgument", `call ${type}() at the top of a file, not in a hook`);
  }
  const shape = { type, hash: 0n };
  declared.push({ shape, build });
  return shape;
}

/** The convex hull of x, y, z for each point. Call it at the top of a file. */
export const hull = (points: ArrayLike<number>, options: abi.HullOptions = {}): DeclaredShape =>
  declare("hull", (rt) => abi.geometryBlockHull(rt, points, options));

/** Triangles for a static or kinematic body. Call it at the top of a file. */
export const mesh = (def: abi.MeshDef): DeclaredShape =>
  declare("mesh", (rt) => abi.geometryBlockMesh(rt, def));

/** Terrain for a static or kinematic body. Call it at the top of a file. */
export const heightField = (def: abi.HeightFieldDef): DeclaredShape =>
  declare("heightField", (rt) => abi.geometryBlockHeightField(rt, def));

/** @internal The blocks last as long as the runtime. */
export function buildDeclared(rt: Runtime): abi.GeometryInit[] {
  built = true;
  return declared.splice(0).map(({ shape, build }) => {
    const geometry = abi.geometryBlockGeometry(rt, build(rt)) as DeclaredShape;
    shape.hash = geometry.hash;
    Object.freeze(shape);
    return geometry;
  });
}
