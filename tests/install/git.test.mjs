// The package from a git URL, which npm builds with ./dev. It takes the last commit.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { LONG, ROOT } from "../host/program.mjs";
import { newUser } from "./user.mjs";

test("it installs from a git URL", { skip: !LONG && "part of ./dev test long" }, async (t) => {
  const user = newUser(t);
  writeFileSync(join(user.folder, "package.json"), "{}");
  const install = ["install", "--no-audit", "--no-fund", `git+${pathToFileURL(ROOT)}`];
  execFileSync("npm", install, { cwd: user.folder });
  await user.run("npx", "retick", "create");
  await user.run("npx", "retick", "build");
  const played = await user.run("npx", "retick", "match", "--game", "dist/game.retick", "--json");
  assert.equal(JSON.parse(played).game, "bumpers");
});
