// Components: tables of the game's own state, hashed, stored and rolled back with the physics.
import type { ComponentScope } from "./generated/world.ts";
import { type FieldSpecs, Layout, type ValueOf } from "./layout.ts";

export interface Component<Value extends object = object> {
  readonly name: string;
  readonly layout: Layout<Value>;
  readonly scope: ComponentScope;
}

/**
 * Describes a component, to be listed in `createWorld`.
 * @example const health = defineComponent("health", { points: "u16" }, { scope: "body" });
 */
export function defineComponent<const Specs extends FieldSpecs>(
  name: string,
  fields: Specs,
  { scope = "free" }: { scope?: ComponentScope } = {},
): Component<ValueOf<Specs>> {
  return { name, layout: Layout.of(fields), scope };
}
