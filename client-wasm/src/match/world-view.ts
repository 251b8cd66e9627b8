// WorldView: what a page can read of a match whose rules are C++.
import type { Access } from "../access.ts";
import * as abi from "../generated/world.ts";
import { Queries } from "../queries.ts";
import type { Tables } from "./tables.ts";
import type { CppSchema } from "./types.ts";

/** Every query of the physics, and the game's components by name. */
export class WorldView<S extends CppSchema> extends Queries {
  readonly #access: Access;
  readonly #components: Tables;

  /** @internal Use Match.world. */
  constructor(access: Access, components: Tables) {
    super(access);
    this.#access = access;
    this.#components = components;
  }

  /** A copy of a component's value. */
  get<Name extends keyof S["components"] & string>(
    component: Name,
    key: number,
  ): S["components"][Name] | undefined {
    const { id, layout } = this.#components.find(component);
    const bytes = abi.worldComponent(this.#access.rt, this.#access.reader(), id, key);
    return bytes && (layout.decode(bytes) as S["components"][Name]);
  }

  keys(component: keyof S["components"] & string): number[] {
    const { id } = this.#components.find(component);
    return abi.worldComponentKeys(this.#access.rt, this.#access.reader(), id);
  }
}
