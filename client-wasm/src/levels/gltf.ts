// Walks a glTF scene, and turns its primitives into triangles.
import type { Accessor, GLTF } from "@gltf-transform/core";
import { RetickError } from "../error.ts";
import { type Affine, compose, IDENTITY, multiply, type Quat, type Vec3, vec3 } from "./affine.ts";
import { INSTANCING, openGltf } from "./gltf-file.ts";
import { label, type Scene, type SceneNode } from "./scene.ts";
import { messageOf, type Source } from "./source.ts";
import { gather, joined, type Triangles } from "./triangles.ts";

const TRIANGLES = 4;
const STRIP = 5;
const FAN = 6;

/** Three vertex numbers for each triangle. The number `restart` begins a new strip or fan. */
function cornersOf(mode: number, order: ArrayLike<number>, restart: number): number[] {
  if (mode === TRIANGLES) return Array.from(order).slice(0, order.length - (order.length % 3));
  const corners: number[] = [];
  let start = 0;
  for (let i = 0; i < order.length; i++) {
    if (order[i] === restart) start = i + 1;
    else if (i < start + 2) continue;
    else if (mode === FAN) corners.push(order[i - 1], order[i], order[start]);
    else if ((i - start) % 2 === 0) corners.push(order[i - 2], order[i - 1], order[i]);
    else corners.push(order[i - 2], order[i], order[i - 1]);
  }
  return corners;
}

/** Read from the JSON because glTF-Transform splits matrices, which loses shear and exactness. */
function localTransform({ matrix, translation, rotation, scale }: GLTF.INode): Affine {
  if (matrix) {
    const column = (start: number) => vec3((i) => matrix[start + i]);
    return [column(0), column(4), column(8), column(12)];
  }
  return compose(
    (translation ?? [0, 0, 0]) as Vec3,
    (rotation ?? [0, 0, 0, 1]) as Quat,
    (scale ?? [1, 1, 1]) as Vec3,
  );
}

const asRecord = (extras: unknown) =>
  typeof extras === "object" && !Array.isArray(extras) ? { ...extras } : {};

type Mesh = { triangles?: Triangles; vertexCount: number };

class Walk {
  readonly #source: Source;
  readonly #json: GLTF.IGLTF;
  readonly #accessors: Accessor[];
  readonly #meshes = new Map<string, Mesh>();

  constructor(source: Source, json: GLTF.IGLTF, accessors: Accessor[]) {
    this.#source = source;
    this.#json = json;
    this.#accessors = accessors;
  }

  scene(choice?: string | number): Scene {
    const scene: Scene = { nodes: [], vertexCount: 0 };
    const seen = new Set<number>();
    // A stack of our own, as a hierarchy can be deeper than the call stack.
    const pending: [number, SceneNode?][] = this.#roots(choice)
      .toReversed()
      .map((index) => [index]);
    for (let next = pending.pop(); next; next = pending.pop()) {
      const [index, parent] = next;
      const def = this.#at(this.#json.nodes, index, "node");
      const node: SceneNode = {
        name: `${def.name ?? ""}`,
        index,
        parent,
        world: multiply(parent?.world ?? IDENTITY, localTransform(def)),
        extras: asRecord(def.extras),
      };
      if (seen.has(index)) throw this.#damaged(`${label(node)} is in the scene twice`);
      seen.add(index);
      this.#add(scene, node, def);
      for (const child of def.children?.toReversed() ?? []) pending.push([child, node]);
    }
    return scene;
  }

  #roots(choice?: string | number): number[] {
    const { scenes = [], nodes = [], scene = 0 } = this.#json;
    if (choice === undefined) {
      if (scenes.length > 0) return this.#at(scenes, scene, "scene").nodes ?? [];
      const children = new Set(nodes.flatMap((node) => node.children ?? []));
      return [...nodes.keys()].filter((index) => !children.has(index));
    }
    const chosen = scenes.find(({ name }, index) => choice === name || choice === index);
    if (chosen) return chosen.nodes ?? [];
    const names = scenes.map(({ name }, index) => JSON.stringify(name ?? index)).join(", ");
    const message = `there is no scene ${JSON.stringify(choice)}; it has ${names || "none"}`;
    throw this.#source.error("notFound", message);
  }

  /** Adds the node, or one like it for each of its instances. */
  #add(scene: Scene, node: SceneNode, def: GLTF.INode): void {
    if (def.mesh === undefined) {
      scene.nodes.push(node);
      return;
    }
    if (def.skin !== undefined) this.#source.warn(`${label(node)}: its skin is left unposed`);
    // Blender keeps custom properties on an object and on its mesh; the object's win.
    const mesh = this.#at(this.#json.meshes, def.mesh, "mesh");
    node.extras = { ...asRecord(mesh.extras), ...node.extras };
    if (mesh.primitives.some((primitive) => primitive.targets)) delete node.extras.targetNames;

    const weights = def.weights ?? mesh.weights ?? [];
    const key = `${def.mesh} ${weights}`;
    const built = this.#meshes.get(key) ?? this.#mesh(mesh, weights, label(node));
    this.#meshes.set(key, built);
    node.triangles = built.triangles;

    const copies = this.#instances(def)?.map((local, instance) => {
      return { ...node, instance, world: multiply(node.world, local) };
    });
    for (const copy of copies ?? [node]) {
      scene.nodes.push(copy);
      scene.vertexCount += built.vertexCount;
    }
  }

  #instances({ extensions }: GLTF.INode): Affine[] | undefined {
    const instancing = extensions?.[INSTANCING] as { attributes: Record<string, number> };
    if (!instancing) return undefined;
    const { attributes } = instancing;
    const element = <T extends number[]>(name: string, i: number, otherwise: T) =>
      name in attributes ? this.#accessor(attributes[name]).getElement(i, otherwise) : otherwise;
    const length = this.#accessor(Object.values(attributes)[0]).getCount();
    return Array.from({ length }, (_, i) =>
      compose(
        element<Vec3>("TRANSLATION", i, [0, 0, 0]),
        element<Quat>("ROTATION", i, [0, 0, 0, 1]),
        element<Vec3>("SCALE", i, [1, 1, 1]),
      ),
    );
  }

  #mesh(mesh: GLTF.IMesh, weights: number[], owner: string): Mesh {
    const parts: Triangles[] = [];
    let vertexCount = 0;
    for (const primitive of mesh.primitives) {
      const { mode = TRIANGLES, attributes, indices, material = -1 } = primitive;
      if (![TRIANGLES, STRIP, FAN].includes(mode) || attributes.POSITION === undefined) continue;
      const points = this.#points(primitive, weights);
      const count = points.length / 3;
      const order = indices === undefined ? undefined : this.#accessor(indices).getArray();
      const restart = order ? 0xffffffff >>> (32 - 8 * order.BYTES_PER_ELEMENT) : -1;
      const corners = cornersOf(mode, order ?? [...Array(count).keys()], restart);
      const stray = corners.find((corner) => !(corner >= 0 && corner < count));
      if (stray !== undefined) {
        throw this.#damaged(`${owner}: a triangle names vertex ${stray} of ${count}`);
      }
      const name = `${this.#json.materials?.[material]?.name ?? ""}`;
      parts.push(gather(points, corners, Array(corners.length / 3).fill(name)));
      vertexCount += count;
    }
    const triangles = joined(parts);
    if (!triangles.vertices.every(Number.isFinite)) {
      throw this.#damaged(`${owner}: a vertex is not a finite number`);
    }
    return { triangles: triangles.indices.length > 0 ? triangles : undefined, vertexCount };
  }

  /** The positions as they are drawn at rest, with each morph target at its weight. */
  #points({ attributes, targets = [] }: GLTF.IMeshPrimitive, weights: number[]): Float64Array {
    const points = new Float64Array(3 * this.#accessor(attributes.POSITION).getCount());
    const add = (index: number, weight: number) => {
      const accessor = this.#accessor(index);
      if (accessor.getType() !== "VEC3") throw this.#damaged(`accessor ${index} is not of points`);
      const point = [0, 0, 0];
      for (let p = 0; 3 * p < points.length; p++) {
        accessor.getElement(p, point);
        for (let i = 0; i < 3; i++) points[3 * p + i] += weight * point[i];
      }
    };
    add(attributes.POSITION, 1);
    for (const [i, { POSITION }] of targets.entries()) {
      if (POSITION !== undefined && weights[i]) add(POSITION, weights[i]);
    }
    return points;
  }

  #accessor(index: number): Accessor {
    return this.#at(this.#accessors, index, "accessor");
  }

  #at<T>(list: readonly T[] | undefined, index: number, what: string): T {
    const found = list?.[index];
    if (!found) throw this.#damaged(`it names ${what} ${index}, which is missing`);
    return found;
  }

  #damaged(message: string): RetickError {
    return this.#source.error("damaged", message);
  }
}

export async function readGltf(source: Source, bytes: Uint8Array, scene?: string | number) {
  try {
    const { json, accessors } = await openGltf(source, bytes);
    return new Walk(source, json, accessors).scene(scene);
  } catch (error) {
    if (error instanceof RetickError) throw error;
    // JSON of the wrong shape, such as a number where a list belongs.
    throw source.error("damaged", `this is not valid glTF: ${messageOf(error)}`, error);
  }
}
