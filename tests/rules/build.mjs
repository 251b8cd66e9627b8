// Builds games for tests, from a file or from their text.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { connect, loadGame } from "retick";
import { buildGame } from "retick/node";
import { scratch } from "../host/program.mjs";

export const GAMES = join(import.meta.dirname, "games");

export async function built(t, rules) {
  const { bundle } = await buildGame(rules);
  const file = join(scratch(t), "game.retick");
  writeFileSync(file, bundle);
  const game = await loadGame(bundle);
  /** The player leaves when the test ends. */
  const joinAt = async (url, options) => {
    const match = await connect(url, game, options);
    t.after(() => match.close());
    return match;
  };
  return { bundle, file, game, join: joinAt };
}

/** Returns the path of rules.ts, whose first line imports all that tests use. */
export function written(t, rules, others = {}) {
  const folder = scratch(t);
  const head = 'import { box, defineGame, sphere, t } from "retick/rules";\n';
  for (const [name, text] of Object.entries({ "rules.ts": head + rules, ...others })) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return join(folder, "rules.ts");
}
