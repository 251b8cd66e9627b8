// The C ABI of a game whose rules are C++, and are linked into the module.
import match, { Game } from "../../sim/match/abi/match.abi.mjs";
import * as t from "../../tools/abi/declare.mjs";

/** @type {t.Declaration} */
export default {
  name: "linked",
  doc: "The game that is linked into the module.",
  typescript: "client-wasm/src/generated/linked.ts",
  includes: ["sim/match/linked_rules.hpp"],
  imports: [match],
  functions: t.functions({ linked_game: { returns: Game, cpp: "Game(make_linked_rules)" } }),
};
