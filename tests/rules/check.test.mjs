// `retick check`.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { ROOT, start } from "../host/program.mjs";
import { written } from "./build.mjs";

const COMMAND = join(ROOT, "client-wasm/dist/command/main.js");
const check = (t, ...args) =>
  start(t, [COMMAND, "check", ...args], { program: process.execPath }).ended;

test("the template and every example pass", async (t) => {
  for (const game of [
    "client-wasm/template",
    "examples/shooter",
    "examples/football",
    "examples/tower",
  ]) {
    const { status, stdout, stderr } = await check(t, join(ROOT, game), "--ticks", "400");
    assert.deepEqual([status, stderr], [0, ""]);
    assert.match(stdout, /stayed in step for 400 ticks/);
  }
});

test("a counter in a closure is caught, with the tick and the field", async (t) => {
  const rules = `const next = (() => { let count = 0; return () => ++count; })();
    export default defineGame({ state: { waves: t.u32 }, tick(w) { if (w.tick === 30) w.state.waves = next(); } });`;
  const { status, stderr } = await check(t, written(t, rules));
  assert.equal(status, 1);
  assert.match(
    stderr,
    /tick 31: the field "waves" of the match's state is 1, but 2 when the tick is run a second time/,
  );
});

test("so is a memory that survives a rollback, but that a latecomer would lack", async (t) => {
  const rules = `const first = (() => { let seen; return (tick) => (seen ??= tick); })();
    export default defineGame({ player: { since: t.u32 }, tick(w) { for (const p of w.players) p.state.since = first(w.tick); } });`;
  const { stderr } = await check(t, written(t, rules));
  assert.match(
    stderr,
    /tick 101: the field "since" of the state of player 0 is \d+, but 100 in a copy of the rules that joined later/,
  );
});

test("the lint comes first, and a throw on a random input names its line", async (t) => {
  const random = await check(
    t,
    written(t, "export default defineGame({ tick(w) { w.after(Math.random()); } });"),
  );
  assert.match(random.stderr, /^retick: rules\.ts:2:\d+: Math\.random/);
  const rules = `export default defineGame({ input: { go: t.button }, player: { ammo: t.u8 },
    tick(w) { for (const p of w.players) if (p.input.go) p.state.ammo--; } });`;
  assert.match(
    (await check(t, written(t, rules))).stderr,
    /rules\.ts:3: .*player\.ammo must be .* not -1/,
  );
});
