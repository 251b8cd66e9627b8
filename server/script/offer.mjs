// The part of the C ABI that a script may call. Bundles outlive releases, so it only ever grows.
import controllers from "../../sim/match/abi/controllers.abi.mjs";
import match, { GameDef } from "../../sim/match/abi/match.abi.mjs";
import math from "../../sim/match/abi/math.abi.mjs";
import world from "../../sim/match/abi/world.abi.mjs";

/** What only a world's owner may do: a hook runs in the middle of a tick. */
const OWNERS_ALONE = `create step step_with hash save load rewind redo oldest_tick exact_tick
  hold_history history_full history_bytes forget_history set_history lanes stats solved_bodies
  observe_stages`.split(/\s+/);

/** @type {Record<string, (name: string) => boolean>} */
const OFFERED = {
  World: (name) => !OWNERS_ALONE.includes(name),
  Turn: () => true,
  GeometryBlock: (name) => ["hull", "mesh", "height_field", "geometry", "triangles"].includes(name),
};

/** @type {import("../../tools/abi/emit-quickjs.mjs").Offer} */
export default {
  imports: [match, controllers, math],
  functions: [
    ...[world, match, controllers]
      .flatMap(({ functions = [] }) => functions)
      .filter(({ owner, name }) => owner && OFFERED[owner.name]?.(name)),
    ...(math.functions ?? []),
  ],
  results: [GameDef],
};
