// The C ABI of replays.
import { BodyId, Layout, Tick } from "../../sim/match/abi/base.abi.mjs";
import {
  EventDef,
  Frame,
  Game,
  Match,
  MatchDef,
  PlayerId,
} from "../../sim/match/abi/match.abi.mjs";
import { World } from "../../sim/match/abi/world.abi.mjs";
import { ComponentDef } from "../../sim/match/abi/world-types.mjs";
import * as t from "../../tools/abi/declare.mjs";
import client, { HeardEvent, Poses } from "./client.abi.mjs";

const { bool, f64, field, u32, u53, u64 } = t;
const ownBytes = t.as(t.bytes, "Bytes");

const ReplayHeader = t.output("ReplayHeader", {
  game: t.string,
  game_version: u32,
  simulation_version: u32,
  tick_rate: field(u32, "Ticks a second."),
  max_players: t.u16,
  room: t.string,
  started_unix_ms: f64,
});

const ReplayLayouts = t.as(
  t.output("RecordedLayouts", {
    input: Layout,
    events: t.list(EventDef),
    components: t.list(ComponentDef),
  }),
  "ReplayHeader",
);

const BodyRecord = t.as(
  t.output("BodyRecord", {
    record: field(t.string, 'Its type, such as "$motion" or a component\'s name.'),
    key: t.string,
    fields: t.list(
      t.as(t.output("RecordField", { name: t.string, value: t.string }), "detail::ShownField"),
    ),
  }),
  "detail::ShownRecord",
);

const Mark = t.output("Mark", {
  tick: Tick,
  type: t.enumeration("MarkType", { Join: 0, Leave: 1, Event: 2 }),
  index: t.u16,
});

/** @type {(part: string) => (call: string, entry: t.Entry) => t.Entry} */
const on = (part) => (call, entry) => ({ ...entry, cpp: `self.${part}().${call}` });
const [onSource, onReader, onPlayback] = ["source", "reader", "playback"].map(on);

const Replay = t.as(t.handle("Replay", "See client-wasm/module/page_replay.hpp."), "PageReplay");
const replay = t.methods(Replay, {
  create: { static: true, params: { size: u53 }, returns: Replay },
  wanted: onSource("wanted()", {
    returns: t.output("Wanted", { offset: u53, size: u32, stream: t.bytes }),
  }),
  supply_bytes: onSource("supply_bytes(offset, bytes)", {
    params: { offset: u53, bytes: ownBytes },
  }),
  supply_inflated: onSource("supply_inflated(offset, payload)", {
    params: { offset: u53, payload: ownBytes },
  }),

  open: { returns: bool },
  describe: onReader("header()", { returns: ReplayHeader }),
  layouts: onReader("header()", { returns: ReplayLayouts }),
  bundle: onReader("header().bundle", { returns: t.bytes }),
  first_tick: onReader("first_tick()", { returns: Tick }),
  last_tick: onReader("last_tick()", { returns: Tick }),
  warning: onReader("warning()", { returns: t.string }),
  marks: {
    params: { span: u32 },
    returns: t.optional(t.output("Marks", { marks: t.list(Mark), more: bool })),
  },
  verify: {
    params: { game: Game, any_rules: bool },
    returns: t.optional(t.output("Progress", { tick: Tick, hash: u64, done: bool })),
  },

  use_game: { params: { game: Game } },
  prepare: { params: { tick: Tick }, returns: bool },
  seek: { params: { tick: Tick }, returns: bool },
  play_to: { params: { tick: Tick }, returns: bool },
  take_events: { returns: t.list(HeardEvent) },
  tick: onPlayback("tick()", { returns: Tick }),
  hash: onPlayback("hash()", { returns: u64 }),
  world: onPlayback("world()", { doc: "Lent, and only to be read.", returns: World }),
  players: onPlayback("players()", { returns: t.list(PlayerId) }),
  cause: onPlayback("cause()", { returns: t.string }),
  result: onPlayback("result()", { returns: t.optional(t.string) }),
  steps: onPlayback("steps()", { returns: u53 }),
  poses: { params: { fraction: t.f32 }, returns: Poses },
  input: { params: { player: PlayerId }, returns: t.bytes },
  records: {
    params: { body: BodyId },
    returns: t.list(BodyRecord),
    cpp: "detail::records_of(self.playback().world(), body)",
  },
});

const Recording = t.handle("Recording", "See client-wasm/module/recording.hpp.");
const recording = t.methods(Recording, {
  create: { static: true, params: { match: Match, def: MatchDef }, returns: Recording },
  restart: { params: { match: Match } },
  add: { params: { frame: Frame, match: Match } },
  file: { params: { match: Match, bundle: ownBytes }, returns: t.bytes },
});

/** @type {t.Declaration} */
export default {
  name: "replay",
  doc: "Records, reads, verifies and plays replays.",
  typescript: "client-wasm/src/generated/replay.ts",
  includes: ["client-wasm/module/page_replay.hpp", "client-wasm/module/recording.hpp"],
  imports: [client],
  functions: [...replay, ...recording],
};
