// What a game is made of, and how its types follow from that.
import type { SettingsInit } from "../generated/world.ts";
import type { Fields, Values } from "../schema/types.ts";
import type { GameWorld } from "./game-world.ts";
import type { Prefab } from "./prefabs.ts";
import type { GameView } from "./view.ts";

/** Several lists of fields, by name. */
export type FieldsByName = Readonly<Record<string, Fields>>;
/** No fields. */
export type Empty = Record<never, never>;

/** A level's file, relative to the rules. */
export type LevelSource =
  | string
  | {
      file: string;
      /** Multiplies every length: 0.01 for a file in centimetres. */
      scale?: number;
      /** The file's up axis. */
      up?: "y" | "z";
    };

/** The parts of a game that its types follow from. */
export interface Schema {
  input: Fields;
  joinData: Fields;
  options: Fields;
  state: Fields;
  player: Fields;
  components: FieldsByName;
  events: FieldsByName;
  commands: FieldsByName;
  timers: FieldsByName;
  prefabs: string;
  levels: string;
}

type Part<Game, Name extends string> = Name extends keyof Game ? NonNullable<Game[Name]> : Empty;

/** The schema of a game, or of an object that holds some of a game's parts. */
export type SchemaOf<Game> = {
  [Name in keyof Schema]: Name extends "prefabs" | "levels"
    ? keyof Part<Game, Name> & string
    : Part<Game, Name>;
} extends infer S extends Schema
  ? S
  : never;

/** The object that some of a game's fields describe. */
export type ValueIn<S extends Schema, F> = Values<F, GamePlayer<S>>;

/** One player. It is the same object for as long as they stay, so `===` compares players. */
export interface GamePlayer<S extends Schema> {
  /** From 0 to `maxPlayers` - 1. */
  readonly slot: number;
  /** What they gave when they joined. It comes from a client, so it can be any value of its type. */
  readonly data: Readonly<ValueIn<S, S["joinData"]>>;
  /** Assign to its fields to change them. */
  readonly state: ValueIn<S, S["player"]>;
  /** For this tick. */
  readonly input: Readonly<ValueIn<S, S["input"]>>;
}

/** Components to give a body, by name. */
export type ComponentValues<S extends Schema> = {
  [Name in keyof S["components"]]?: Partial<ValueIn<S, S["components"][Name]>>;
};

/** The functions of a game. They keep nothing between calls but what they write to the world. */
export interface Hooks<S extends Schema> {
  /** Picks one of `levels` to start with. Otherwise it is the first. */
  firstLevel?(options: Readonly<ValueIn<S, S["options"]>>): S["levels"];
  /** Runs once the level is in place: when the match is made, and after each `restart`. */
  setup?(world: GameWorld<S>): void;
  /** Runs when a player joins, and for each player after a `restart`. */
  join?(world: GameWorld<S>, player: GamePlayer<S>): void;
  /** Runs when a player has left for good. Their state can still be read. */
  leave?(world: GameWorld<S>, player: GamePlayer<S>): void;
  /** Runs before every step of the physics, after leaves, joins, commands and timers. */
  tick?(world: GameWorld<S>): void;
  /** One function for each of `commands`. The value can be any of its type. */
  onCommand?: {
    [Name in keyof S["commands"]]: (
      world: GameWorld<S>,
      player: GamePlayer<S>,
      command: ValueIn<S, S["commands"][Name]>,
    ) => void;
  };
  /** One function for each of `timers`. */
  onTimer?: {
    [Name in keyof S["timers"]]: (
      world: GameWorld<S>,
      value: ValueIn<S, S["timers"][Name]>,
    ) => void;
  };
  /**
   * A bot's input. `random` gives the same numbers for half a second at a time, so a choice made
   * with it lasts. A game with no `bot` gets bots that press things at random.
   */
  bot?(
    world: GameView<S>,
    player: GamePlayer<S>,
    random: () => number,
  ): Partial<ValueIn<S, S["input"]>>;
}

/** A game but for its hooks. */
export interface Parts<S extends Schema> {
  /** Shown in logs and replays. */
  name?: string;
  /** Ticks a second; 60 unless given. */
  tickRate?: number;
  /** 8 unless given. */
  maxPlayers?: number;
  /** Of the physics, such as gravity. */
  settings?: SettingsInit;
  /** A glTF, GLB or OBJ file. */
  level?: LevelSource;
  /** Several, for `restart` to choose from. */
  levels?: Readonly<Record<S["levels"], LevelSource>>;
  /** What each player sends every tick. Keep it to a few bytes. */
  input?: S["input"];
  /** What a player gives when joining, such as a name. */
  joinData?: S["joinData"];
  /** What a room is made with. */
  options?: S["options"];
  /** The match's own state. */
  state?: S["state"];
  /** Each player's state. */
  player?: S["player"];
  /** State that bodies can have. */
  components?: S["components"];
  /** What the rules tell the page. */
  events?: S["events"];
  /** What the page can ask of the rules, now and then. Each arrives once, in order. */
  commands?: S["commands"];
  /** What the rules can put off until later. */
  timers?: S["timers"];
  /** Kinds of body, which `spawn` makes and a page draws by name. */
  prefabs?: Readonly<Record<S["prefabs"], Prefab>>;
}

declare const schema: unique symbol;

/** Carries a game's types, and does not exist at run time. */
export interface HasSchema<S extends Schema> {
  readonly [schema]: S;
}

/** What `defineGame` returns. */
export interface Rules<S extends Schema> extends Parts<S>, Hooks<S>, HasSchema<S> {}

/** The world as hooks see it. `Game` is `typeof` an object with the game's parts. */
export type World<Game> = GameWorld<SchemaOf<Game>>;
/** A player of that game. */
export type Player<Game> = GamePlayer<SchemaOf<Game>>;
/** The world as a bot or a page sees it. */
export type WorldView<Game> = GameView<SchemaOf<Game>>;

type Joined<
  Input,
  JoinData,
  Options,
  State,
  Each,
  Components,
  Events,
  Commands,
  Timers,
  Prefabs,
  Levels,
> = SchemaOf<{
  input: Input;
  joinData: JoinData;
  options: Options;
  state: State;
  player: Each;
  components: Components;
  events: Events;
  commands: Commands;
  timers: Timers;
  prefabs: Prefabs;
  levels: Levels;
}>;

/** Describes a game. A rules file exports the result as its default. */
export function defineGame<
  Input extends Fields = Empty,
  JoinData extends Fields = Empty,
  Options extends Fields = Empty,
  State extends Fields = Empty,
  Each extends Fields = Empty,
  Components extends FieldsByName = Empty,
  Events extends FieldsByName = Empty,
  Commands extends FieldsByName = Empty,
  Timers extends FieldsByName = Empty,
  Prefabs extends string = never,
  Levels extends string = never,
>(
  game: Omit<Parts<Schema>, keyof Schema> & {
    input?: Input;
    joinData?: JoinData;
    options?: Options;
    state?: State;
    player?: Each;
    components?: Components;
    events?: Events;
    commands?: Commands;
    timers?: Timers;
    prefabs?: Readonly<Record<Prefabs, Prefab>>;
    levels?: Readonly<Record<Levels, LevelSource>>;
  } & NoInfer<
      Hooks<
        Joined<
          Input,
          JoinData,
          Options,
          State,
          Each,
          Components,
          Events,
          Commands,
          Timers,
          Record<Prefabs, Prefab>,
          Record<Levels, LevelSource>
        >
      >
    >,
): Rules<
  Joined<
    Input,
    JoinData,
    Options,
    State,
    Each,
    Components,
    Events,
    Commands,
    Timers,
    Record<Prefabs, Prefab>,
    Record<Levels, LevelSource>
  >
> {
  return game as never;
}
