// Merges static nodes into a few bodies, so that a large level's JSON and snapshots stay small.
import { translation, type Vec3, vec3, within } from "./affine.ts";
import type { Piece, Plan } from "./plan.ts";
import { joined, type Triangles, transformed } from "./triangles.ts";

/** Each body takes a cube of the level this wide, within which floats are good to 0.03 mm. */
const CELL_METRES = 512;
/** A repeated mesh with more triangles than this is smaller shared than copied. */
const MAX_COPIED_TRIANGLES = 48;
/** A quarter of the engine's limit for one mesh. */
const MAX_MERGED_TRIANGLES = 1 << 20;
/** Adding a shape to a body visits those that it has. */
const MAX_SHAPES = 64;

const sizeOf = (piece: Piece) => piece.triangles.indices.length / 3;

function groupBy<T, K>(items: T[], keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

/** Splits a list into runs that weigh at most `limit`, or hold one item. */
function runs<T>(items: T[], limit: number, weightOf: (item: T) => number): T[][] {
  const all: T[][] = [];
  let weight = Infinity;
  for (const item of items) {
    weight += weightOf(item);
    if (weight > limit) {
      all.push([]);
      weight = weightOf(item);
    }
    all[all.length - 1].push(item);
  }
  return all;
}

function mergeCell(centre: Vec3, pieces: Piece[], isShared: (piece: Piece) => boolean): Plan[] {
  const node = { name: "", index: -1, world: translation(centre), extras: {} };
  const copied = pieces.filter((piece) => !isShared(piece));
  const alike = groupBy(copied, (piece) => JSON.stringify(piece.material));
  const meshes = [...alike.values()]
    .flatMap((group) => runs(group, MAX_MERGED_TRIANGLES, sizeOf))
    .map((run): Piece => {
      const parts = run.map((each) =>
        transformed(each.triangles, within(node.world, each.node.world)),
      );
      return { ...run[0], node, triangles: joined(parts) };
    });
  return runs([...meshes, ...pieces.filter(isShared)], MAX_SHAPES, () => 1).map((run) => {
    return { node, role: "collider", type: "static", extras: {}, pieces: run, scenery: true };
  });
}

/** Small or unique meshes become one, whose seams are welded. The rest stay shapes of their own. */
export function mergeScenery(scenery: Plan[]): Plan[] {
  const pieces = scenery.flatMap((plan) => plan.pieces);
  const uses: Map<Triangles, Piece[]> = groupBy(pieces, (piece) => piece.triangles);
  const isShared = (piece: Piece) =>
    piece.collider !== "mesh" ||
    (sizeOf(piece) > MAX_COPIED_TRIANGLES && uses.get(piece.triangles)?.length !== 1);
  const centreOf = ({ node }: Piece) =>
    vec3((i) => Math.round(node.world[3][i] / CELL_METRES) * CELL_METRES + 0);
  const cells = groupBy(pieces, (piece) => `${centreOf(piece)}`);
  return [...cells.values()].flatMap((cell) => mergeCell(centreOf(cell[0]), cell, isShared));
}
