// The C ABI of Match, and of Rules written on the far side of it. See sim/match/*.hpp.
import * as t from "../../../tools/abi/declare.mjs";
import { Layout, Tick } from "./base.abi.mjs";
import { Geometry } from "./geometry-types.mjs";
import world, { World } from "./world.abi.mjs";
import { ComponentDef, HistoryLimits, Settings, StepOptions } from "./world-types.mjs";

const { field, required } = t;

export const PlayerId = t.as(t.u16, "PlayerId");
const EventId = t.as(t.u16, "EventId");

export const GameDef = t.struct("GameDef", {
  name: required(t.string),
  version: field(t.u32, "Raise it whenever the rules change a result."),
  tick_rate: t.u32,
  max_players: t.u16,
  settings: field(Settings, "Its time step is replaced by one over the tick rate."),
  input: Layout,
  components: t.list(ComponentDef),
  events: t.list(t.struct("EventDef", { name: required(t.string), layout: required(Layout) })),
  level: field(t.list(Geometry), "Blocks that every player has, which snapshots only name."),
});

const MatchDef = t.input("MatchDef", { seed: t.u64, history: HistoryLimits, lanes: t.u32 });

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
const Turn = t.handle("Turn", "What the rules can reach, until their hook returns.", {
  owned: false,
});

const HookCall = t.output("HookCall", {
  hook: t.enumeration("Hook", { Setup: 0, Join: 1, Leave: 2, Command: 3, Tick: 4 }),
  turn: Turn,
  player: field(PlayerId, "For join, leave and command."),
  data: field(t.bytes, "For join and command."),
});

const match = t.methods(Match, {
  create: {
    doc: "Makes a match whose rules are one callback, and runs its setup hook.",
    static: true,
    params: { game: GameDef, def: MatchDef, hooks: t.callback(HookCall) },
    returns: Match,
    cpp: "Match::create(make_callback_rules(std::move(game), std::move(hooks)), def)",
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
  content_hash: { returns: t.u64, cpp: "content_hash(self.rules().def())" },
  players: { returns: t.list(PlayerId) },
  events: { returns: t.list(Event), fills: true },
});

const turn = t.methods(Turn, {
  world: { returns: World },
  players: { returns: t.list(PlayerId) },
  input: { params: { player: PlayerId }, returns: t.bytes, cpp: "checked_input(self, player)" },
  emit: { params: { type: EventId, subject: t.u53, value: t.bytes } },
});

/** @type {t.Declaration} */
export default {
  name: "match",
  doc: "Matches, and rules given as a callback.",
  typescript: "client-wasm/src/generated/match.ts",
  includes: ["sim/match/abi/callback_rules.hpp", "sim/match/match.hpp"],
  imports: [world],
  functions: [...match, ...turn],
};
