// Engine: one instance of the wasm module, which makes worlds.
import * as check from "./abi/check.ts";
import { Runtime } from "./abi/runtime.ts";
import type { Component } from "./component.ts";
import * as abi from "./generated/world.ts";
import { GeometryBlock } from "./geometry-block.ts";
import { hireThreads, type LoadOptions, loadBuild } from "./threads.ts";
import { World } from "./world.ts";

/** Only `settings`, `seed` and `components` affect results. */
export interface WorldDef extends Omit<abi.WorldDef, "components"> {
  components?: readonly Component[];
}

export class Engine {
  readonly #runtime: Runtime;
  readonly #dismiss: () => void;
  #threads: number;

  /** Starts an instance with a memory of its own, and its threads if it is to have any. */
  static async load(options: LoadOptions = {}): Promise<Engine> {
    check.object(options, "options");
    if (Object.prototype.toString.call(options) !== "[object Object]") {
      check.refuse("options", "an object such as { wasm }", options);
    }
    const build = await loadBuild(options);
    const runtime = await Runtime.load(build.module);
    return new Engine(runtime, build.threads, await hireThreads(runtime, build));
  }

  private constructor(runtime: Runtime, threads: number, dismiss: () => void) {
    this.#runtime = runtime;
    this.#threads = threads;
    this.#dismiss = dismiss;
  }

  /** How many threads its worlds step on, the caller's included. */
  get threads(): number {
    return this.#threads;
  }

  /** Ends its workers now, and not when it is collected. Its worlds go on, on one thread. */
  stopThreads(): void {
    this.#dismiss();
    this.#threads = 1;
  }

  /** Rises whenever any result changes. */
  get simulationVersion(): number {
    return abi.simulationVersion(this.#runtime);
  }

  /** The size of the instance's memory. It grows as worlds need it, and never shrinks. */
  get heapBytes(): number {
    return this.#runtime.heapBytes;
  }

  createWorld(def: WorldDef = {}): World {
    check.object(def, "def");
    const { components = [] } = def;
    check.array(components, "components");
    const tables = components.map((component) => {
      if (!component?.layout?.fields) {
        check.refuse("a component", "made by defineComponent", component);
      }
      return { ...component, layout: component.layout.fields };
    });
    const handle = abi.worldCreate(this.#runtime, { ...def, components: tables });
    return new World(this.#runtime, handle, components);
  }

  /** The convex hull of x, y, z for each point. A point, a line or a flat cloud is refused. */
  createHull(points: ArrayLike<number>, options: abi.HullOptions = {}): GeometryBlock {
    return this.#block(abi.geometryBlockHull(this.#runtime, points, options));
  }

  /** Triangles for a static or kinematic body. Both sides collide. */
  createMesh(def: abi.MeshDef): GeometryBlock {
    return this.#block(abi.geometryBlockMesh(this.#runtime, def));
  }

  /** Terrain for a static or kinematic body. */
  createHeightField(def: abi.HeightFieldDef): GeometryBlock {
    return this.#block(abi.geometryBlockHeightField(this.#runtime, def));
  }

  /** Loads what a block's `bytes()` gave, here or in a native build. Damage is refused. */
  loadGeometry(bytes: Uint8Array): GeometryBlock {
    return this.#block(abi.geometryBlockLoad(this.#runtime, bytes));
  }

  #block(handle: abi.GeometryBlockHandle): GeometryBlock {
    return new GeometryBlock(this.#runtime, handle);
  }

  /** The first record and field in which two snapshots differ, if they do. */
  diffSnapshots(left: Uint8Array, right: Uint8Array): abi.Difference | undefined {
    return abi.diffSnapshots(this.#runtime, left, right);
  }
}
