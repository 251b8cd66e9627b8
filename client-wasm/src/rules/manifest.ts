// The manifest: a game without its functions, as JSON. A page builds its view of a match from it.
import * as check from "../abi/check.ts";
import { RetickError } from "../error.ts";
import type { SettingsInit } from "../generated/world.ts";
import type { FieldsData } from "../schema/struct.ts";
import { dataOf, type Fields } from "../schema/types.ts";
import type { FieldsByName, LevelSource, Rules, Schema } from "./definition.ts";

type ByName<Value> = Readonly<Record<string, Value>>;

export interface Manifest {
  name: string;
  tickRate: number;
  maxPlayers: number;
  settings: SettingsInit;
  levels: ByName<Exclude<LevelSource, string>>;
  input: FieldsData;
  joinData: FieldsData;
  options: FieldsData;
  state: FieldsData;
  player: FieldsData;
  components: ByName<FieldsData>;
  events: ByName<FieldsData>;
  commands: ByName<FieldsData>;
  timers: ByName<FieldsData>;
  prefabs: readonly string[];
}

const HOOKS = ["firstLevel", "setup", "join", "leave", "tick", "bot"] as const;
const OTHERS = ["level", "onCommand", "onTimer"];

function invalid(message: string): never {
  throw new RetickError("invalidArgument", `defineGame: ${message}`);
}

function mapped<From, To>(
  entries: ByName<From> | undefined,
  label: string,
  convert: (entry: From, label: string) => To,
): ByName<To> {
  if (entries !== undefined) check.object(entries, label);
  return Object.fromEntries(
    Object.entries(entries ?? {}).map(([name, entry]) => [
      name,
      convert(entry, `${label}.${name}`),
    ]),
  );
}

const fields = (given: Fields | undefined, label: string) => mapped(given, label, dataOf);
const groups = (given: FieldsByName | undefined, label: string) => mapped(given, label, fields);

function levelSource(source: LevelSource, label: string): Exclude<LevelSource, string> {
  if (typeof source === "string") return { file: source };
  check.object(source, label);
  check.text(source.file, `${label}.file`);
  return source;
}

function checkHandlers(declared: object, handlers: ByName<unknown> = {}, of: string, on: string) {
  for (const name of Object.keys(declared)) check.callable(handlers[name], `${on}.${name}`);
  for (const name of Object.keys(handlers)) {
    if (!Object.hasOwn(declared, name)) invalid(`${on}.${name} is not in ${of}`);
  }
}

function checkPrefabs(game: Rules<Schema>, manifest: Manifest): void {
  mapped(game.prefabs, "prefabs", (prefab, label) => {
    check.object(prefab, label);
    for (const name of Object.keys(prefab.with ?? {})) {
      if (!Object.hasOwn(manifest.components, name))
        invalid(`${label}.with.${name} is not in components`);
    }
  });
}

export function manifestOf(game: Rules<Schema>): Manifest {
  if (typeof game !== "object" || game === null) {
    check.refuse("the rules' default export", "what defineGame returns", game);
  }
  if (game.level && game.levels) invalid("give level or levels, not both");
  const manifest: Manifest = {
    name: check.text(game.name ?? "game", "name"),
    tickRate: check.whole(game.tickRate ?? 60, 1, 1000, "tickRate"),
    maxPlayers: check.whole(game.maxPlayers ?? 8, 1, 1024, "maxPlayers"),
    settings: game.settings ?? {},
    levels: mapped(game.level ? { level: game.level } : game.levels, "levels", levelSource),
    input: fields(game.input, "input"),
    joinData: fields(game.joinData, "joinData"),
    options: fields(game.options, "options"),
    state: fields(game.state, "state"),
    player: fields(game.player, "player"),
    components: groups(game.components, "components"),
    events: groups(game.events, "events"),
    commands: groups(game.commands, "commands"),
    timers: groups(game.timers, "timers"),
    prefabs: Object.keys(game.prefabs ?? {}),
  };
  const known = [...Object.keys(manifest), ...HOOKS, ...OTHERS];
  for (const key of Object.keys(game)) {
    if (!known.includes(key)) invalid(`a game has no "${key}"; it can have: ${known.join(", ")}`);
  }
  for (const hook of HOOKS) if (game[hook] !== undefined) check.callable(game[hook], hook);
  for (const [name, type] of Object.entries(manifest.input)) {
    if (type.fallback !== undefined)
      invalid(`input.${name} has a default, but a missing input is all zeros`);
  }
  check.whole(Object.keys(manifest.commands).length, 0, 256, "the number of commands");
  checkHandlers(manifest.commands, game.onCommand, "commands", "onCommand");
  checkHandlers(manifest.timers, game.onTimer, "timers", "onTimer");
  checkPrefabs(game, manifest);
  return manifest;
}
