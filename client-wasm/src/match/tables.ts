// A game's components or events, found by name.
import { RetickError } from "../error.ts";
import type { Field } from "../generated/base.ts";
import { Layout } from "../layout.ts";

export interface Table {
  id: number;
  layout: Layout;
}

export class Tables {
  readonly #kind: string;
  readonly #byName: Map<string, Table>;

  constructor(kind: string, defs: readonly { name: string; layout: readonly Field[] }[]) {
    this.#kind = kind;
    this.#byName = new Map(
      defs.map((def, id) => [def.name, { id, layout: new Layout(def.layout) }]),
    );
  }

  find(name: string): Table {
    const table = this.#byName.get(name);
    if (table) return table;
    const known = [...this.#byName.keys()].join(", ") || "none";
    throw new RetickError("notFound", `the game has no ${this.#kind} "${name}"; it has: ${known}`);
  }
}
