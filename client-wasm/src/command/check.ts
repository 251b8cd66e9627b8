// `retick check`: the lint, and then the sync test.
import { loadGame } from "../match/game.ts";
import { buildGame } from "../node/build-game.ts";
import { checkGame } from "../node/check-game.ts";
import { readArguments } from "./arguments.ts";
import { Project } from "./project.ts";

export async function run(args: string[]): Promise<void> {
  const { folder, ticks, seed } = readArguments(args, "check [FOLDER or RULES]", {
    ticks: [1200, "How long to play"],
    seed: [1, "Of the random inputs"],
  });
  const { bundle, warnings } = await buildGame(new Project(folder).rules);
  for (const warning of warnings) console.warn(`warning: ${warning}`);
  await checkGame(await loadGame(bundle), { ticks, seed });
  console.log(`the rules pass the lint, and stayed in step for ${ticks} ticks of random play`);
}
