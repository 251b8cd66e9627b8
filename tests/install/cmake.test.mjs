// A game in C++, built outside the checkout into a server and a wasm module that play together.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { connect, loadGame } from "retick";
import { LONG, ROOT, scratch, serve, until } from "../host/program.mjs";

async function buildAndPlay(t, option) {
  const folder = scratch(t);
  cpSync(join(import.meta.dirname, "cpp-game"), folder, { recursive: true });
  const cmake = (...args) => execFileSync("cmake", args, { cwd: folder, encoding: "utf8" });
  cmake("-B", "build", "-G", "Ninja", "-DCMAKE_BUILD_TYPE=Release", option);
  cmake("--build", "build");

  const program = join(folder, "build/marbles-server");
  const server = await serve(t, ["--game", "marbles"], { program });
  const match = await connect(server.room("a"), await loadGame(join(folder, "build/marbles.wasm")));
  t.after(() => match.close());
  match.onInput(() => ({ lift: true }));
  const { body } = await until(() => match.world.get("marble", match.slot));
  await until(() => match.world.position(body)[1] > 5 && match.stats().confirmedTicks > 60);
  assert.equal(match.stats().desyncs, 0);
}

test("find_package finds the installed package", async (t) => {
  const prefix = scratch(t);
  execFileSync(join(ROOT, "dev"), ["install", prefix]);
  await buildAndPlay(t, `-DCMAKE_PREFIX_PATH=${prefix}`);
});

test("FetchContent builds it from source", { skip: !LONG && "part of ./dev test long" }, (t) =>
  buildAndPlay(t, `-DRETICK_SOURCE=${ROOT}`),
);
