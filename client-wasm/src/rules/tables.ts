// Tables: every component of a game, its own and those that the rules API keeps for it. They are
// found by name, so a page reads the match of a bundle from an earlier release.
import type { Access } from "../access.ts";
import type { BodyId, JointId } from "../generated/base.ts";
import type { ComponentDefInit, ComponentScope } from "../generated/world.ts";
import type { Roster } from "../schema/codec.ts";
import { type FieldsData, type Plain, Struct } from "../schema/struct.ts";
import type { Kind, TypeData } from "../schema/types.ts";
import type { Manifest } from "./manifest.ts";
import { Table } from "./table.ts";

export const RAGDOLL_PARTS = [
  "pelvis",
  "chest",
  "head",
  "leftUpperArm",
  "leftForearm",
  "rightUpperArm",
  "rightForearm",
  "leftThigh",
  "leftShin",
  "rightThigh",
  "rightShin",
] as const;

export interface Control {
  /** Its place among the game's levels. */
  level: number;
  timers: number;
  /** No timer is due before this tick. */
  nextDue: number;
  lastTimer: number;
}

const of = (kinds: Record<string, Kind>): FieldsData =>
  Object.fromEntries(Object.entries(kinds).map(([name, kind]) => [name, { kind }]));
const perPart = (kind: Kind): TypeData => ({
  kind: "array",
  element: { kind },
  length: RAGDOLL_PARTS.length,
});

export class Tables {
  readonly defs: ComponentDefInit[] = [];
  readonly control: Table<Control>;
  readonly options: Table;
  readonly state: Table;
  /** By slot. */
  readonly player: Table;
  readonly joinData: Table;
  readonly focus: Table<{ body: BodyId; radius: number }>;
  /** Events so far, by type and player. */
  readonly counter: Table<{ count: number }>;
  /** By id. `type` is a place among the game's timers. */
  readonly timer: Table<{ type: number }>;
  readonly timers: ReadonlyMap<string, Table>;
  /** By body. `prefab` is a place among the game's prefabs, counted from 1. */
  readonly kind: Table<{ prefab: number }>;
  readonly prefabs: ReadonlyMap<string, Table>;
  readonly ragdoll: Table<{ bodies: BodyId[]; joints: JointId[] }>;
  /** A body's place among its level's nodes, and the other way round. */
  readonly node: Table<{ index: number }>;
  readonly nodeBody: Table<{ body: BodyId }>;
  readonly components: ReadonlyMap<string, Table>;

  /** With `names`, the tables are those of a match whose components have these names. */
  constructor(access: Access, manifest: Manifest, roster: Roster, names?: readonly string[]) {
    const add = <Value extends object = Plain>(
      name: string,
      fields: FieldsData,
      scope: ComponentScope = "free",
    ): Table<Value> => {
      const struct = new Struct(name.replace(/^game\./, ""), fields, roster);
      const id = names ? names.indexOf(name) : this.defs.length;
      this.defs.push({ name, layout: struct.layout, scope });
      return new Table(access, id, struct);
    };
    const addAll = (prefix: string, groups: [string, FieldsData][], scope: ComponentScope) =>
      new Map(groups.map(([name, fields]) => [name, add(prefix + name, fields, scope)]));

    this.control = add(
      "game.control",
      of({ level: "u16", timers: "u32", nextDue: "f64", lastTimer: "u32" }),
    );
    this.options = add("game.options", manifest.options);
    this.state = add("game.state", manifest.state);
    this.player = add("game.player", manifest.player);
    this.joinData = add("game.joinData", manifest.joinData);
    this.focus = add("game.focus", of({ body: "body", radius: "f32" }));
    this.counter = add("game.counter", of({ count: "u32" }));
    this.timer = add("game.timer", of({ type: "u16" }));
    this.timers = addAll("game.timer.", Object.entries(manifest.timers), "free");
    this.kind = add("game.kind", of({ prefab: "u16" }), "body");
    const marks = manifest.prefabs.map((name): [string, FieldsData] => [name, {}]);
    this.prefabs = addAll("game.prefab.", marks, "body");
    const parts = { bodies: perPart("body"), joints: perPart("joint") };
    this.ragdoll = add("game.ragdoll", parts, "body");
    this.node = add("game.node", of({ index: "u32" }), "body");
    this.nodeBody = add("game.nodeBody", of({ body: "body" }));
    this.components = addAll("", Object.entries(manifest.components), "body");
  }

  tidy(): void {
    for (const table of this.components.values()) table.tidy();
  }
}
