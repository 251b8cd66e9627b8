// The C ABI of the replay verifier.
import { Tick } from "../../sim/match/abi/base.abi.mjs";
import { Game } from "../../sim/match/abi/match.abi.mjs";
import * as t from "../../tools/abi/declare.mjs";
import client, { Deflated } from "./client.abi.mjs";

const { f64, u32, u64 } = t;

const VerifiedReplay = t.output("VerifiedReplay", {
  header: t.output("ReplayHeader", {
    game: t.string,
    game_version: u32,
    simulation_version: u32,
    tick_rate: u32,
    room: t.string,
    started_unix_ms: f64,
  }),
  first_tick: Tick,
  last_tick: Tick,
  last_hash: u64,
});

const Verifier = t.handle("ReplayVerifier", "See replay/verify.hpp.");
const verifier = t.methods(Verifier, {
  create: { static: true, params: { game: Game }, returns: Verifier, cpp: "make_verifier(game)" },
  feed: { params: { bytes: t.bytes } },
  take_deflated: { returns: t.optional(Deflated) },
  inflated: { params: { chunk: t.bytes } },
  failed: { returns: t.bool },
  finish: { returns: VerifiedReplay },
});

/** @type {t.Declaration} */
export default {
  name: "replay",
  doc: "The replay verifier.",
  typescript: "client-wasm/src/generated/replay.ts",
  includes: ["client-wasm/module/game_verifier.hpp"],
  imports: [client],
  functions: verifier,
};
