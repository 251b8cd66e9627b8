// How a page's types follow from a game's rules.
import type { GamePlayer, HasSchema, Schema, ValueIn } from "../rules/definition.ts";
import type { GameView } from "../rules/view.ts";
import type { WorldView } from "./world-view.ts";

/** The types of a game in C++, written by hand: its input, and its components and events by name. */
export interface CppSchema {
  input: object;
  components: object;
  events: object;
}

interface ScriptTypes<S extends Schema> {
  world: GameView<S>;
  player: GamePlayer<S>;
  prefab: S["prefabs"];
  input: Partial<ValueIn<S, S["input"]>>;
  joinData: Partial<ValueIn<S, S["joinData"]>>;
  options: Partial<ValueIn<S, S["options"]>>;
  events: { [Name in keyof S["events"]]: ValueIn<S, S["events"][Name]> };
  command: {
    [Name in keyof S["commands"]]: [name: Name, value?: Partial<ValueIn<S, S["commands"][Name]>>];
  }[keyof S["commands"]];
}

interface CppTypes<S extends CppSchema> {
  world: WorldView<S>;
  /** A slot. */
  player: number;
  prefab: never;
  input: Partial<S["input"]>;
  /** A string is sent as UTF-8, here and in a command. */
  joinData: string | Uint8Array;
  options: object;
  events: S["events"];
  command: [data: string | Uint8Array];
}

/** `R` is `typeof` what the rules export, or a CppSchema. */
export type TypesOf<R> =
  R extends HasSchema<infer S>
    ? ScriptTypes<S>
    : R extends CppSchema
      ? CppTypes<R>
      : ScriptTypes<Schema>;
