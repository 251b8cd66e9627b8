// Scene: what a level file of either format holds, in metres with y up.
import { extname } from "node:path";
import * as check from "../abi/check.ts";
import { type Affine, compose, multiply } from "./affine.ts";
import type { Source } from "./source.ts";
import type { Triangles } from "./triangles.ts";

export interface ReadOptions {
  /** Metres in each of the file's units: 0.01 for centimetres. 1 unless given. */
  scale?: number;
  /** The file's up axis, "y" unless given. With "z", (x, y, z) becomes (x, z, -y). */
  up?: "y" | "z";
  /** A glTF scene's name or number. The file's default unless given. */
  scene?: string | number;
}

export interface SceneNode {
  name: string;
  index: number;
  instance?: number;
  parent?: SceneNode;
  /** From the node's frame to the world. */
  world: Affine;
  /** In the node's frame. Nodes that use one mesh share the object. */
  triangles?: Triangles;
  extras: Record<string, unknown>;
}

export interface Scene {
  /** Parents come before their children. */
  nodes: SceneNode[];
  /** As the file counts them, unused ones included. */
  vertexCount: number;
}

/** A quarter turn about x, which takes z up to y. */
export const Z_UP: Affine = [
  [1, 0, 0],
  [0, 0, -1],
  [0, 1, 0],
  [0, 0, 0],
];

/** How errors and warnings name a node. */
export const label = ({ name, index }: Pick<SceneNode, "name" | "index">) =>
  `node ${name ? JSON.stringify(name) : index}`;

async function readFormat(source: Source, { scene }: ReadOptions): Promise<Scene> {
  const extension = extname(source.path).toLowerCase();
  if (![".glb", ".gltf", ".obj"].includes(extension)) {
    throw source.error("unsupported", "a level must be a .glb, .gltf or .obj file");
  }
  const bytes = await source.read();
  if (String.fromCharCode(...bytes.subarray(0, 24)).startsWith("version https://git-lfs")) {
    throw source.error("damaged", "this is a Git LFS pointer; run `git lfs pull`");
  }
  // Loaded on demand, so that a program that reads no level does not wait for the decoders.
  if (extension === ".obj") return (await import("./obj.ts")).readObj(source, bytes);
  return (await import("./gltf.ts")).readGltf(source, bytes, scene);
}

export async function readScene(source: Source, options: ReadOptions): Promise<Scene> {
  check.object(options, "options");
  const { scale = 1, up = "y" } = options;
  if (!Number.isFinite(scale) || scale <= 0) check.refuse("scale", "a number above 0", scale);
  if (up !== "y" && up !== "z") check.refuse("up", '"y" or "z"', up);

  const scene = await readFormat(source, options);
  const scaling = compose([0, 0, 0], [0, 0, 0, 1], [scale, scale, scale]);
  const root = up === "z" ? multiply(Z_UP, scaling) : scaling;
  for (const node of scene.nodes) {
    node.world = multiply(root, node.world);
    if (!node.world.flat().every(Number.isFinite)) {
      throw source.error("damaged", `${label(node)}: its transform is not made of numbers`);
    }
  }
  return scene;
}
