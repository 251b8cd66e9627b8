// The script behind `./dev demo`.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { test } from "node:test";
import { connect, loadGame } from "retick";
import { ARENA_WASM, until } from "../browser/server.mjs";

const DEMO = "examples/demo.mjs";

test("the demo prints the address of a gallery of games with bots, and leaves nothing running", async (t) => {
  const demo = spawn(process.execPath, [DEMO, "--port", "0", "--bots", "2"]);
  t.after(() => demo.kill());
  let printed = "";
  demo.stdout.on("data", (text) => (printed += text));
  demo.stderr.resume();
  const [url] = await until("an address is printed", () => /http:\S+\/(?=\s)/.exec(printed));
  const gallery = await (await fetch(url)).text();
  const links = [...gallery.matchAll(/(?:href|src)="(?!data:)(.*?)"/g)].map(([, link]) => link);
  assert.equal(links.length, 8);
  for (const link of links) assert.equal((await fetch(url + link)).status, 200, link);
  const tower = await connect(
    `${url}games/tower/rooms/lobby`,
    await loadGame(`${url}games/tower/game.retick`),
  );
  await until("the tower's bots are in", () => tower.players.length === 3);
  const match = await connect(`${url}rooms/lobby`, await loadGame(ARENA_WASM));
  await until("both bots are in", () => match.players.length === 3);

  demo.kill("SIGINT");
  // The server and the bots share the demo's stderr, so "close" means that they have gone too.
  assert.deepEqual(await once(demo, "close"), [0, null]);
  assert.equal((await match.closed).code, "shuttingDown");
});

test("the demo refuses so many bots that no person could join", () => {
  const { status, stderr } = spawnSync(process.execPath, [DEMO, "--bots", "4"]);
  assert.equal(status, 1);
  assert.match(String(stderr), /--bots takes a number from 0 to 3/);
});
