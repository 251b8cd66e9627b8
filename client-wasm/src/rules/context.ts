// Context: what the parts of the rules API share. The script has one, and a page another.
import type { Access } from "../access.ts";
import type { TurnHandle } from "../generated/match.ts";
import type { BakedLevel } from "../levels/baked.ts";
import { type FieldsData, Struct } from "../schema/struct.ts";
import { type Level, levelOf } from "./level.ts";
import type { Manifest } from "./manifest.ts";
import { Players } from "./players.ts";
import { Tables } from "./tables.ts";

/** An event or a command. `id` is its place among its kind. */
export interface Message {
  id: number;
  struct: Struct;
}

export class Context {
  readonly access: Access;
  readonly manifest: Manifest;
  readonly players: Players;
  readonly tables: Tables;
  readonly input: Struct;
  readonly events: ReadonlyMap<string, Message>;
  readonly commands: ReadonlyMap<string, Message>;
  readonly baked: readonly BakedLevel[];
  readonly levels: readonly Level[];
  /** While a hook runs. */
  turn: TurnHandle | undefined;

  constructor(access: Access, manifest: Manifest, levelsJson: string, tables?: readonly string[]) {
    this.access = access;
    this.manifest = manifest;
    this.players = new Players(this);
    this.tables = new Tables(access, manifest, this.players, tables);
    this.input = new Struct("input", manifest.input, this.players);
    const messages = (groups: Readonly<Record<string, FieldsData>>) =>
      new Map(
        Object.entries(groups).map(([name, fields], id) => [
          name,
          { id, struct: new Struct(name, fields, this.players) },
        ]),
      );
    this.events = messages(manifest.events);
    this.commands = messages(manifest.commands);
    const baked: Record<string, BakedLevel> = JSON.parse(levelsJson);
    const names = Object.keys(manifest.levels);
    this.baked = names.map((name) => baked[name]);
    this.levels = names.map((name) => levelOf(name, baked[name]));
  }
}
