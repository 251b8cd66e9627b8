// bakeLevel: a level file as plain JSON and geometry blocks, the same on every machine.
import * as check from "../abi/check.ts";
import type { Engine } from "../engine.ts";
import type { GeometryBlock } from "../geometry-block.ts";
import { applyToAll, boundsOf, IDENTITY, multiply, rigidPart, vec3, within } from "./affine.ts";
import type { BakedLevel, BakedNode } from "./baked.ts";
import { type Plan, planLevel } from "./plan.ts";
import { roundPoint, roundRotation, roundStretch } from "./rounding.ts";
import { type ReadOptions, readScene, type SceneNode, Z_UP } from "./scene.ts";
import { mergeScenery } from "./scenery.ts";
import { ShapeMaker } from "./shapes.ts";
import { Source } from "./source.ts";

/** Up to this many, static nodes keep their names and have a body each. */
const MAX_UNMERGED = 256;

export interface BakeOptions extends ReadOptions {
  /** Merges the static nodes that have no extras. Unless given, it does once they pass 256. */
  merge?: boolean;
}

export interface Bake {
  level: BakedLevel;
  /** Each hull and mesh that the shapes name, once. They are the caller's to dispose of. */
  blocks: GeometryBlock[];
  /** The absolute path of each file that was read. */
  files: string[];
  warnings: string[];
}

function bakeNode(plan: Plan, maker: ShapeMaker, zUp: boolean): BakedNode {
  const { node, role, type, mass, extras } = plan;
  // A body keeps its mesh's axes, so that its pose places the mesh. A point stands upright.
  const upright = zUp && plan.pieces.length === 0;
  const world = upright ? multiply(node.world, within(Z_UP, IDENTITY)) : node.world;
  const frame = rigidPart(world);
  const stretch = roundStretch(within(frame, world));
  const materials: string[] = [];
  const shapes = plan.pieces.flatMap((piece) => maker.shape(piece, frame, materials) ?? []);
  return {
    name: node.name,
    index: node.index,
    ...(node.instance !== undefined && { instance: node.instance }),
    role,
    type,
    position: roundPoint(frame[3]),
    rotation: roundRotation(frame),
    scale: vec3((i) => stretch[i][i]),
    shapes,
    ...(mass !== undefined && { mass }),
    ...(materials.length > 1 && { materials }),
    extras,
  };
}

function* worldVertices(nodes: Pick<SceneNode, "triangles" | "world">[]) {
  for (const { triangles, world } of nodes)
    if (triangles) yield applyToAll(world, triangles.vertices);
}

/** Bakes a glTF, GLB or OBJ file. A RetickError names the file, the node and what is wrong. */
export async function bakeLevel(
  engine: Engine,
  path: string,
  options: BakeOptions = {},
): Promise<Bake> {
  const source = new Source(path);
  const { nodes } = await readScene(source, options);
  let plans = planLevel(source, nodes);
  if (plans.length === 0) throw source.error("invalidArgument", "it has no triangles and no marks");

  const pieces = plans.flatMap((plan) => plan.pieces);
  const volumes = pieces
    .filter(({ node }) => !node.triangles)
    .map(({ node, triangles }) => ({ world: node.world, triangles }));
  const { min, max } = boundsOf(worldVertices([...nodes, ...volumes]));

  const scenery = plans.filter((plan) => plan.scenery);
  const { merge = scenery.length > MAX_UNMERGED, up } = options;
  if (typeof merge !== "boolean") check.refuse("merge", "true or false", merge);
  if (merge) plans = [...mergeScenery(scenery), ...plans.filter((plan) => !plan.scenery)];

  const maker = new ShapeMaker(engine, source, up === "z" ? 2 : 1);
  try {
    const level = {
      bounds: { min: roundPoint(min), max: roundPoint(max) },
      nodes: plans.map((plan) => bakeNode(plan, maker, up === "z")),
    };
    return { level, blocks: maker.blocks, files: source.files, warnings: source.warnings };
  } catch (error) {
    for (const block of maker.blocks) block.dispose();
    throw error;
  }
}
