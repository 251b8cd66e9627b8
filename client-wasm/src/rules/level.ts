// A baked level as rules and pages see it, and the bodies that it becomes.
import type { BodyId, Position, Quat, Vec3 } from "../generated/base.ts";
import type { GeometryInit } from "../generated/world.ts";
import type { BakedGeometry, BakedLevel, BakedNode } from "../levels/baked.ts";
import type { Physics } from "../physics.ts";

/** A node of a level's file, where the file has it. */
export interface LevelNode {
  readonly name: string;
  /** Its place among the file's nodes, by which a page can find the object that it loaded. */
  readonly index: number;
  readonly role: BakedNode["role"];
  readonly position: Readonly<Position>;
  readonly rotation: Readonly<Quat>;
  readonly scale: Readonly<Vec3>;
  /** Its custom properties. */
  readonly extras: Readonly<Record<string, unknown>>;
}

export interface Level<Name extends string = string> {
  /** Its key in `levels`, or "level". */
  readonly name: Name;
  readonly bounds: { readonly min: Readonly<Position>; readonly max: Readonly<Position> };
  readonly nodes: readonly LevelNode[];
  /** The nodes that are marked as spawn points. */
  readonly spawns: readonly LevelNode[];
}

function frozen<Value>(value: Value): Value {
  if (typeof value !== "object" || value === null || Object.isFrozen(value)) return value;
  for (const inner of Object.values(value)) frozen(inner);
  return Object.freeze(value);
}

/** @internal Frozen, because it outlives a hook and so could hide state. */
export function levelOf(name: string, { bounds, nodes }: BakedLevel): Level {
  const shown = nodes.map(({ name, index, role, position, rotation, scale, extras }) => {
    return { name, index, role, position, rotation, scale, extras };
  });
  return frozen({
    name,
    bounds,
    nodes: shown,
    spawns: shown.filter(({ role }) => role === "spawn"),
  });
}

/** @internal The level of a game that has none. */
export const NO_LEVEL = levelOf("", { bounds: { min: [0, 0, 0], max: [0, 0, 0] }, nodes: [] });

const geometryOf = (shape: BakedGeometry): GeometryInit =>
  "hash" in shape ? { type: shape.type, hash: BigInt(shape.hash) } : shape;

/** @internal Each hull and mesh of some levels, once. */
export function blocksOf(levels: readonly BakedLevel[]): GeometryInit[] {
  const blocks = new Map<string, GeometryInit>();
  for (const node of levels.flatMap((level) => level.nodes)) {
    for (const { shape } of node.shapes) {
      if ("hash" in shape) blocks.set(shape.hash, geometryOf(shape));
    }
  }
  return [...blocks.values()];
}

/** @internal */
export function createNode(physics: Physics, node: BakedNode): BodyId {
  const { type, position, rotation, mass } = node;
  const body = physics.createBody({ type, position, rotation });
  const sensor = node.role === "sensor";
  for (const def of node.shapes)
    physics.addShape(body, { ...def, shape: geometryOf(def.shape), sensor });
  if (mass !== undefined) physics.setMass(body, { mass });
  return body;
}
