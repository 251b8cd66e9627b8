// Records the example replays again, for ./dev golden. One that still verifies is left as it is, and
// so also shows that an earlier build's bundle still runs.
import { existsSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { REPLAYS, readGolden } from "./check.mjs";
import { ROOT, run, say } from "./programs.mjs";

const RETICK = join(ROOT, "build/bin/retick");
const { version } = await readGolden();

await mkdir(REPLAYS, { recursive: true });
for (const name of ["arena", "football", "shooter", "tower"]) {
  const file = join(REPLAYS, `${name}.replay`);
  if (existsSync(file)) {
    const failure = await run([RETICK, "replay", "verify", file]).then(
      () => undefined,
      (error) => error.message,
    );
    if (!failure) continue;
    const info = JSON.parse(await run([RETICK, "replay", "info", file, "--json"]));
    if (`${info.simulation_version}` === version && !process.argv.includes("--force")) {
      say(`${failure}\nRaise kSimulationVersion; pass --force only if the game itself was edited.`);
      process.exit(1);
    }
  }
  const game = name === "arena" ? name : join(ROOT, "build/web", name, "game.retick");
  // Past two keyframes, so that a mismatch can be put down to a field.
  await run([RETICK, "match", "--game", game, "--ticks", "600", "--record", file, "--force"]);
  say(`recorded ${name}.replay`);
}
