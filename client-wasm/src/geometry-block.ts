// GeometryBlock: a hull, a mesh or a height field, built once and shared by any number of shapes.
import type { Runtime } from "./abi/runtime.ts";
import { RetickError } from "./error.ts";
import * as abi from "./generated/world.ts";

/** The material of a height field's cell that is left out. */
export const HOLE = 255;

/** Give it wherever a shape is wanted, in any world of the engine that made it. */
export class GeometryBlock {
  readonly type: "hull" | "mesh" | "heightField";
  /** Of its bytes. The same input gives the same hash on every platform. */
  readonly hash: bigint;
  readonly #rt: Runtime;
  #handle: abi.GeometryBlockHandle | undefined;

  /** @internal Use Engine.createHull and its like. */
  constructor(runtime: Runtime, handle: abi.GeometryBlockHandle) {
    this.#rt = runtime;
    this.#handle = handle;
    const geometry = abi.geometryBlockGeometry(runtime, handle);
    ({ type: this.type, hash: this.hash } = geometry as Extract<abi.Geometry, { hash: bigint }>);
  }

  /** Lets go of it. Worlds keep what they use, so this is safe at any time, and more than once. */
  dispose(): void {
    if (this.#handle !== undefined) abi.geometryBlockDestroy(this.#rt, this.#handle);
    this.#handle = undefined;
  }

  /** The portable form, which `Engine.loadGeometry` reads. */
  bytes(): Uint8Array<ArrayBuffer> {
    return abi.geometryBlockBytes(this.#rt, this.#self);
  }

  info(): abi.BlockInfo {
    return abi.geometryBlockInfo(this.#rt, this.#self);
  }

  /** x, y, z for each vertex of a hull, or of a mesh after welding. */
  vertices(): Float32Array<ArrayBuffer> {
    return abi.geometryBlockVertices(this.#rt, this.#self).slice();
  }

  /** The vertices of each of a hull's faces, anticlockwise from outside. */
  faces(): Uint8Array<ArrayBuffer>[] {
    const length = this.info().faceCount;
    return Array.from({ length }, (_, i) => abi.geometryBlockFace(this.#rt, this.#self, i));
  }

  get #self(): abi.GeometryBlockHandle {
    if (this.#handle !== undefined) return this.#handle;
    throw new RetickError("invalidArgument", `the ${this.type} has been disposed of`);
  }
}
