// A level as a game bundle holds it: plain JSON, with its hulls and meshes named by hash.
import type { Position, Quat, Vec3 } from "../generated/base.ts";
import type { BodyType, GeometryInit, MaterialInit } from "../generated/world.ts";

export type BakedGeometry =
  Exclude<GeometryInit, { hash: unknown }> | { type: "hull" | "mesh"; hash: string };

export interface BakedShape {
  shape: BakedGeometry;
  position?: Vec3;
  rotation?: Quat;
  material?: MaterialInit;
}

export interface BakedNode {
  name: string;
  /** Of the node in its glTF file, so that a page can find the object that it loaded from it. */
  index: number;
  role: "collider" | "prop" | "sensor" | "spawn" | "marker";
  type: BodyType;
  position: Position;
  rotation: Quat;
  /** The shapes have it already. */
  scale: Vec3;
  shapes: BakedShape[];
  mass?: number;
  /** The node's custom properties. */
  extras: Record<string, unknown>;
}

export interface BakedLevel {
  bounds: { min: Position; max: Position };
  nodes: BakedNode[];
}
