// ShapeMaker: turns a level's meshes into shapes, and builds each distinct block once.
import type { Engine } from "../engine.ts";
import { RetickError } from "../error.ts";
import type { GeometryBlock } from "../geometry-block.ts";
import { type Affine, type Axis, applyToAll, multiply, rigidPart, within } from "./affine.ts";
import type { BakedShape } from "./baked.ts";
import { fillsItsBounds, fit } from "./fit.ts";
import type { Piece } from "./plan.ts";
import { roundPoint, roundRotation, roundStretch, toMicrometres } from "./rounding.ts";
import { label } from "./scene.ts";
import type { Source } from "./source.ts";
import { type Triangles, transformed } from "./triangles.ts";

/** A triangle's material is one byte. */
const MAX_MATERIALS = 256;

/** A shape in its mesh's frame. */
type Made = { shape: BakedShape["shape"]; frame?: Affine };

/** Leaves out a position or a rotation that does nothing. */
function placement(frame: Affine): Pick<BakedShape, "position" | "rotation"> {
  const position = roundPoint(frame[3]);
  const rotation = roundRotation(frame);
  return {
    ...(position.some(Boolean) && { position }),
    ...(rotation.slice(0, 3).some(Boolean) && { rotation }),
  };
}

export class ShapeMaker {
  readonly #engine: Engine;
  readonly #source: Source;
  readonly #up: Axis;
  readonly #blocks = new Map<bigint, GeometryBlock>();
  readonly #made = new Map<Triangles, Map<string, Made | undefined>>();

  constructor(engine: Engine, source: Source, up: Axis) {
    this.#engine = engine;
    this.#source = source;
    this.#up = up;
  }

  /** In the order of first use. */
  get blocks(): GeometryBlock[] {
    return [...this.#blocks.values()];
  }

  /**
   * The piece as a shape of the body at `body`, or nothing if it has no area. `names` are the
   * body's materials by number, to which a mesh adds its own.
   */
  shape(piece: Piece, body: Affine, names: string[]): BakedShape | undefined {
    const frame = rigidPart(piece.node.world);
    // Only scale and shear go into the geometry, so copies that are moved or turned share it.
    const stretch = roundStretch(within(frame, piece.node.world));
    const numbers = piece.collider === "mesh" ? this.#number(piece, names) : new Map();

    const known = this.#made.get(piece.triangles) ?? new Map<string, Made | undefined>();
    this.#made.set(piece.triangles, known);
    const key = `${piece.collider} ${stretch} ${[...numbers.values()]}`;
    if (!known.has(key)) known.set(key, this.#make(piece, stretch, numbers));
    const made = known.get(key);
    if (!made) return undefined;

    const place = within(body, made.frame ? multiply(frame, made.frame) : frame);
    const { material } = piece;
    return { shape: made.shape, ...placement(place), ...(material && { material }) };
  }

  #number({ triangles }: Piece, names: string[]): Map<string, number> {
    const numbers = new Map<string, number>();
    for (const name of new Set(triangles.materials)) {
      if (!names.includes(name) && names.length < MAX_MATERIALS) {
        // The last number stands for all that do not fit.
        names.push(names.length < MAX_MATERIALS - 1 ? name : "");
      }
      numbers.set(name, names.includes(name) ? names.indexOf(name) : MAX_MATERIALS - 1);
    }
    return numbers;
  }

  #make(piece: Piece, stretch: Affine, numbers: Map<string, number>): Made | undefined {
    const { node, triangles, collider } = piece;
    try {
      if (collider === "mesh") return this.#mesh(piece, transformed(triangles, stretch), numbers);
      const points = applyToAll(stretch, triangles.vertices).map(toMicrometres);
      if (collider === "hull" || (collider === "convex" && !fillsItsBounds(points))) {
        return this.#keep(this.#engine.createHull(points));
      }
      return fit(collider === "convex" ? "box" : collider, points, this.#up);
    } catch (error) {
      if (!(error instanceof RetickError)) throw error;
      throw this.#source.error(error.code, `${label(node)}: ${error.message}`, error);
    }
  }

  #mesh({ node }: Piece, triangles: Triangles, numbers: Map<string, number>): Made | undefined {
    const { indices } = triangles;
    const vertices = triangles.vertices.map(toMicrometres);
    const materials = Uint8Array.from(triangles.materials, (name) => numbers.get(name) ?? 0);
    try {
      return this.#keep(this.#engine.createMesh({ vertices, indices, materials }));
    } catch (error) {
      // Artists hide things by scaling them to nothing.
      if (!(error instanceof RetickError && /area/.test(error.message))) throw error;
      this.#source.warn(`${label(node)}: none of its triangles has an area, so it is left out`);
      return undefined;
    }
  }

  #keep(block: GeometryBlock): Made {
    if (this.#blocks.has(block.hash)) block.dispose();
    else this.#blocks.set(block.hash, block);
    return { shape: { type: block.type as "hull" | "mesh", hash: `${block.hash}` } };
  }
}
