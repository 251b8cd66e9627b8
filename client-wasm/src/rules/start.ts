// Turns a game into the script that a host runs. The compiler ends every bundle with `start`.
import type { GameDefInit } from "../generated/match.ts";
import { buildDeclared } from "./blocks.ts";
import type { Rules, Schema } from "./definition.ts";
import { blocksOf } from "./level.ts";
import { manifestOf } from "./manifest.ts";
import { Referee } from "./referee.ts";
import type { Host, Script } from "./script.ts";

export function start(game: Rules<Schema>, host: Host): Script {
  const manifest = manifestOf(game);
  let referee: Referee;
  return {
    manifest,
    load(levelsJson): GameDefInit {
      referee = new Referee(game, manifest, host.runtime, levelsJson);
      const { input, tables, events, baked } = referee.context;
      const { name, tickRate, maxPlayers, settings } = manifest;
      return {
        name,
        tickRate,
        maxPlayers,
        settings,
        input: input.layout,
        components: tables.defs,
        events: [...events].map(([name, { struct }]) => ({ name, layout: struct.layout })),
        level: [...blocksOf(baked), ...buildDeclared(host.runtime)],
      };
    },
    call: (hook, turn, slot, data) => referee.call(hook, turn, slot, data),
    bot: (world, slot, seed) => referee.bot(world, slot, seed),
  };
}
