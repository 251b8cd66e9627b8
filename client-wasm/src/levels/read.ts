// readLevel: a level file as triangles in world space.
import { type Bounds, boundsOf, type Vec3 } from "./affine.ts";
import { type ReadOptions, readScene } from "./scene.ts";
import { Source } from "./source.ts";
import { joined, type Triangles, transformed } from "./triangles.ts";

/** Its triangles are in world space, and its lists are empty if it has no mesh. */
export interface LevelNode extends Triangles {
  name: string;
  /** Its number among the glTF nodes, or among the OBJ objects and groups. */
  index: number;
  /** Its number among the copies of an instanced glTF node. */
  instance?: number;
  /** The `index` of its parent. */
  parent?: number;
  position: Vec3;
  extras: Record<string, unknown>;
}

export interface LevelFile {
  /** Parents come before their children. */
  nodes: LevelNode[];
  /** As the file counts them: before welding, and again for each node that uses a mesh. */
  vertexCount: number;
  triangleCount: number;
  bounds: Bounds;
  /** The absolute path of each file that was read. */
  files: string[];
  warnings: string[];
}

/** Reads a glTF, GLB or OBJ file. A RetickError names the file and what is wrong with it. */
export async function readLevel(path: string, options: ReadOptions = {}): Promise<LevelFile> {
  const source = new Source(path);
  const scene = await readScene(source, options);
  const nodes = scene.nodes.map(({ parent, world, triangles, ...rest }) => ({
    ...rest,
    ...(parent && { parent: parent.index }),
    position: world[3],
    ...transformed(triangles ?? joined([]), world),
  }));
  return {
    nodes,
    vertexCount: scene.vertexCount,
    triangleCount: nodes.reduce((sum, node) => sum + node.indices.length / 3, 0),
    bounds: boundsOf(nodes.map((node) => node.vertices)),
    files: source.files,
    warnings: source.warnings,
  };
}
