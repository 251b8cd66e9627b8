// Engine: one instance of the wasm module, which makes worlds.
import * as check from "./abi/check.ts";
import { Runtime } from "./abi/runtime.ts";
import type { WasmSource } from "./abi/source.ts";
import type { Component } from "./component.ts";
import * as abi from "./generated/world.ts";
import { World } from "./world.ts";

/** Only `settings`, `seed` and `components` affect results. */
export interface WorldDef extends Omit<abi.WorldDef, "components"> {
  components?: readonly Component[];
}

export class Engine {
  readonly #runtime: Runtime;

  /** Starts an instance with a memory of its own, by default from the file beside this one. */
  static async load(wasm: WasmSource = new URL("./retick.wasm", import.meta.url)): Promise<Engine> {
    return new Engine(await Runtime.load(wasm));
  }

  private constructor(runtime: Runtime) {
    this.#runtime = runtime;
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

  /** The first record and field in which two snapshots differ, if they do. */
  diffSnapshots(left: Uint8Array, right: Uint8Array): abi.Difference | undefined {
    return abi.diffSnapshots(this.#runtime, left, right);
  }
}
