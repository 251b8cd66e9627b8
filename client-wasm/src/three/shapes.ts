// Shapes: draws bodies as their shapes, with one Pool for those that look alike.
import { BufferAttribute, BufferGeometry, type Material, Mesh, type Object3D } from "three";
import type { Drawable, Figure } from "../draw/mirror.ts";
import { keyOf, shapesOf, surfaceOf } from "../draw/surfaces.ts";
import type { BodyId } from "../generated/base.ts";
import { Pool } from "./pool.ts";

export class Shapes {
  readonly #parent: Object3D;
  readonly #material: Material;
  readonly #debug: boolean;
  readonly #pools = new Map<string, { pool: Pool; geometry: BufferGeometry }>();

  /** With `debug`, sensors are drawn too, and nothing has a shadow. */
  constructor(parent: Object3D, material: Material, debug: boolean) {
    this.#parent = parent;
    this.#material = material;
    this.#debug = debug;
  }

  figure(body: BodyId, world: Drawable, tint: string | number): Figure | undefined {
    const shapes = shapesOf(world, body, this.#debug);
    if (shapes.length === 0) return undefined;
    const key = keyOf(shapes);
    let known = this.#pools.get(key);
    if (!known) {
      const { positions, normals } = surfaceOf(world, shapes);
      const geometry = new BufferGeometry()
        .setAttribute("position", new BufferAttribute(positions, 3))
        .setAttribute("normal", new BufferAttribute(normals, 3));
      const template = new Mesh(geometry, this.#material);
      template.castShadow = template.receiveShadow = !this.#debug;
      known = { pool: new Pool(template, this.#parent), geometry };
      this.#pools.set(key, known);
    }
    const { pool, geometry } = known;
    return pool.add(tint, () => {
      if (pool.size > 0) return;
      pool.dispose();
      geometry.dispose();
      this.#pools.delete(key);
    });
  }
}
