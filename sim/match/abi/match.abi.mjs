// The C ABI of Match, and of Rules written on the far side of it. See sim/match/*.hpp.
import * as t from "../../../tools/abi/declare.mjs";
import { Layout, Tick } from "./base.abi.mjs";
import { Geometry } from "./geometry-types.mjs";
import world, { World } from "./world.abi.mjs";
import { ComponentDef, HistoryLimits, Settings, StepOptions } from "./world-types.mjs";

const { field, required } = t;

export const PlayerId = t.as(t.u16, "PlayerId");
const EventId = t.as(t.u16, "EventId");

export const EventDef = t.struct("EventDef", {
  name: required(t.string),
  layout: required(Layout),
});

export const GameDef = t.struct("GameDef", {
  name: required(t.string),
  version: field(t.u32, "Raise it whenever the rules change a result."),
  tick_rate: t.u32,
  max_players: t.u16,
  settings: field(Settings, "Its time step is replaced by one over the tick rate."),
  input: Layout,
  components: t.list(ComponentDef),
  events: t.list(EventDef),
  level: field(t.list(Geometry), "Blocks that every player has, which snapshots only name."),
  code_hash: field(t.u64, "Of rules that are data, as a script is."),
});

export const MatchDef = t.input("MatchDef", {
  seed: t.u64,
  history: HistoryLimits,
  lanes: t.u32,
  options: field(t.string, "A JSON object for the rules' setup."),
});

export const Frame = t.input(
  "Frame",
  {
    leaves: t.list(PlayerId),
    joins: t.list(t.input("Join", { player: required(PlayerId), data: t.bytes })),
    commands: t.list(t.input("Command", { player: required(PlayerId), data: t.bytes })),
    inputs: field(t.bytes, "One input for each slot, from slot 0. Slots past the end are neutral."),
  },
  "Everything that reaches a match from outside in one tick.",
);

export const Event = t.output("Event", { type: EventId, subject: t.u53, value: t.bytes });

export const Match = t.handle("Match", "A world and its rules, advanced by frames.");
export const Game = t.handle("Game", "Makes the rules of matches, which may outlive it.");
export const Turn = t.handle("Turn", "What the rules can reach, until their hook returns.", {
  owned: false,
});

const HookCall = t.output("HookCall", {
  hook: t.enumeration("Hook", { Setup: 0, Join: 1, Leave: 2, Command: 3, Tick: 4 }),
  turn: Turn,
  player: field(PlayerId, "For join, leave and command."),
  data: field(t.bytes, "For join and command."),
});

const game = t.methods(Game, {
  create: {
    doc: "A game whose rules are one callback. `bundle` is what replays carry, and may be empty.",
    static: true,
    params: { def: GameDef, bundle: t.as(t.bytes, "Bytes"), hooks: t.callback(HookCall) },
    returns: Game,
  },
  fail: {
    doc: "Makes the hook that is running fail, with a message, once its callback has returned.",
    static: true,
    params: { message: t.string },
  },
  describe: { returns: GameDef, cpp: "self.def()" },
  content_hash: { returns: t.u64, cpp: "content_hash(self.def())" },
});

const match = t.methods(Match, {
  create: {
    doc: "Runs the game's setup hook.",
    static: true,
    params: { game: Game, def: MatchDef },
    returns: Match,
    cpp: "create_match(game, def)",
  },
  advance: { params: { frame: Frame, options: StepOptions } },
  rewind: { params: { tick: Tick } },
  hold_history: { params: { tick: Tick } },
  save: { returns: t.bytes },
  load: { params: { snapshot: t.bytes } },
  tick: { returns: Tick },
  hash: { returns: t.u64 },
  world: { doc: "Lent, and only to be read: frames alone change a match.", returns: World },
  game: { returns: GameDef, cpp: "self.rules().def()" },
  players: { returns: t.list(PlayerId) },
  events: { returns: t.list(Event), fills: true },
  result: { doc: "JSON, once the rules have finished.", returns: t.optional(t.string) },
});

const turn = t.methods(Turn, {
  world: { returns: World },
  players: { returns: t.list(PlayerId) },
  input: { params: { player: PlayerId }, returns: t.bytes, cpp: "checked_input(self, player)" },
  input_number: {
    doc: "One number of an input; see sim/match/abi/numbers.hpp.",
    params: { player: PlayerId, offset: t.u16, type: t.u8 },
    returns: t.f64,
    cpp: "input_number(self, player, offset, type)",
  },
  emit: { params: { type: EventId, subject: t.u53, value: t.bytes } },
  options: { doc: "Empty after setup.", returns: t.string },
  finish: { params: { result: t.string } },
});

/** @type {t.Declaration} */
export default {
  name: "match",
  doc: "Matches, and rules given as a callback.",
  typescript: "client-wasm/src/generated/match.ts",
  includes: ["sim/match/abi/callback_rules.hpp"],
  imports: [world],
  functions: [...game, ...match, ...turn],
};
