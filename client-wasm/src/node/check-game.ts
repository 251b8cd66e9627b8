// checkGame: the sync test. Three copies of a game play the same frames, and must agree.
import * as check from "../abi/check.ts";
import { RetickError } from "../error.ts";
import { diffSnapshots } from "../generated/world.ts";
import type { Game } from "../match/game.ts";
import type { ScriptInstance } from "../match/script-game.ts";
import { type Simulation, simulate } from "../match/simulation.ts";
import type { Manifest } from "../rules/manifest.ts";
import { type Dice, dice, randomValues } from "../schema/random.ts";

export interface CheckOptions {
  /** 1,200 unless given. */
  ticks?: number;
  seed?: number;
}

/** Ticks for which one fresh copy of the rules plays along. */
const FRESH_TICKS = 100;

/** It culls nothing. Without a focus, a tick with the same frame is copied and the rules do not run. */
const EVERYWHERE = { centre: [0, 0, 0], radius: 1e12 } as const;

const OWN_NAMES: Record<string, string> = {
  "game.state": "the match's state",
  "game.player": "the state of player",
  $motion: "the motion of body",
  $body: "body",
};

/** Players come and go, and send commands. Some play as the game's bots do, and some at random. */
function act(match: Simulation, manifest: Manifest, roll: Dice): void {
  const { slots } = match;
  if (slots.length < manifest.maxPlayers && roll() < 0.2) {
    match.join(randomValues(manifest.joinData, roll));
  }
  for (const slot of slots) {
    if (roll() < 0.002) {
      match.leave(slot);
      continue;
    }
    if (slot % 2 === 1) match.playBot(slot);
    else if (roll() < 0.1) match.setInput(slot, randomValues(manifest.input, roll));
    for (const [name, fields] of Object.entries(manifest.commands)) {
      if (roll() < 0.005) match.sendCommand(slot, name, randomValues(fields, roll));
    }
  }
}

function compare(truth: Simulation, other: Simulation, when: string): void {
  if (other.hash() === truth.hash()) return;
  const difference = diffSnapshots(truth.instance.runtime, truth.save(), other.save());
  const { record = "", key, field, left, right } = difference ?? {};
  const name = OWN_NAMES[record] ?? `the record "${record}" with key`;
  const place = `${field ? `the field "${field}" of ` : ""}${name}${record === "game.state" ? "" : ` ${key}`}`;
  throw new RetickError(
    "rulesFailed",
    `tick ${truth.world.tick}: ${place} is ${left}, but ${right} ${when}. The rules keep something ` +
      "outside the world, such as a variable in a closure; move it into state or a component",
  );
}

/** Rejects with a RetickError that names the tick and the field of any hidden state, or a throw's line. */
export async function checkGame<R>(typed: Game<R>, options: CheckOptions = {}): Promise<void> {
  const { ticks = 1200, seed = 1 } = options;
  check.whole(ticks, 1, 2 ** 31, "ticks");
  const game = typed as Game;
  const [truth, again] = [await simulate(game, { seed }), await simulate(game, { seed })];
  const { manifest } = truth.instance as ScriptInstance;
  if (!manifest) check.refuse("game", "a game in TypeScript", game);
  const roll = dice(seed);
  let fresh = truth;
  for (let tick = 0; tick < ticks; tick++) {
    if (tick % FRESH_TICKS === 0) {
      fresh = await simulate(game, { seed });
      fresh.load(truth.save());
    }
    act(truth, manifest, roll);
    const frame = truth.takeFrame();
    for (const match of [truth, again, fresh]) match.advance(frame);
    again.rewind(tick);
    again.advance(frame, { focus: EVERYWHERE });
    compare(truth, again, "when the tick is run a second time");
    compare(truth, fresh, "in a copy of the rules that joined later");
  }
}
