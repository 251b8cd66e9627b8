// When every target is wrong, the simulation itself has changed. The commit that wrote the golden
// hashes still gives them.
import { existsSync } from "node:fs";
import { mkdir, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { GOLDEN } from "./check.mjs";
import { build, nativeRunner } from "./native.mjs";
import { lazily, run, say, WORK } from "./programs.mjs";

export const committedWitness = lazily(async () => {
  const commit = (await run(["git", "log", "-1", "--format=%h", "--", GOLDEN])).trim();
  const source = join(WORK, "sources", commit);
  say(`building commit ${commit}, which wrote the golden hashes, to name the field`);
  if (!existsSync(source)) {
    const part = `${source}.part`;
    await rm(part, { recursive: true, force: true });
    await mkdir(part, { recursive: true });
    await run(["git", "archive", "-o", join(part, "all.tar"), commit]);
    await run(["cmake", "-E", "tar", "xf", "all.tar"], { cwd: part });
    await rename(part, source);
  }
  const settings = { RETICK_WIDE_LANES: "OFF", RETICK_BUILD_SCRIPT: "OFF" };
  return nativeRunner(await build(`golden-${commit}`, settings, ["retick_catalogue"], source));
});
