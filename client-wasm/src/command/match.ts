// `retick match` where there is no native program: bots play under Node.
import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { loadGame } from "../match/game.ts";
import { simulate } from "../match/simulation.ts";
import { readArguments } from "./arguments.ts";

export async function run(args: string[]): Promise<void> {
  const options = readArguments(args, "match --game BUNDLE", {
    game: ["", "A bundle from `retick build`"],
    players: [0, "How many bots; 0 for every slot"],
    ticks: [3600, "How long they play"],
    seed: [0, "Of the match and of the first bot"],
    record: ["", "Write the match to this file as a replay"],
    force: [false, "Replace that file if it is there"],
  });
  const { ticks, seed, record } = options;
  if (!options.game) throw new Error("there is no game to play; give --game");
  if (record && !options.force && existsSync(record)) {
    throw new Error(`${record} is already there; --force replaces it`);
  }
  const game = await loadGame(options.game);
  const match = await simulate(game, { seed, record: Boolean(record) });
  for (let slot = 0; slot < (options.players || game.maxPlayers); slot++) match.join();
  for (let tick = 0; tick < ticks; tick++) {
    for (const slot of match.slots) match.playBot(slot, seed + slot);
    match.step();
  }
  if (record) await writeFile(record, match.replay());
  const hash = match.hash().toString(16).padStart(16, "0");
  for (const [name, value] of Object.entries({ game: game.name, ticks, hash })) {
    console.log(`${name}: ${JSON.stringify(value)}`);
  }
}
