// Games in TypeScript on the real server: their replays, and rules that go wrong.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { verifyReplay } from "retick";
import { built, GAMES, written } from "../rules/build.mjs";
import { retick, serve, until } from "./program.mjs";

const PUPPET = join(GAMES, "puppet.ts");
const lineOf = (text) =>
  readFileSync(PUPPET, "utf8")
    .split("\n")
    .findIndex((line) => line.includes(text)) + 1;

test("rules that throw, loop, eat memory or recurse end only their own room", async (t) => {
  const puppet = await built(t, PUPPET);
  const server = await serve(t, [
    "--game",
    puppet.file,
    "--script-hook-seconds",
    "0.5",
    "--script-memory-bytes",
    "8000000",
  ]);
  const bystander = await puppet.join(server.room("calm"));
  for (const [how, line, cause] of [
    ["throw", lineOf("on purpose"), "Error: on purpose"],
    ["loop", "\\d+", "the script passed its limit of 500 ms"],
    ["hoard", lineOf("Float64Array"), "the script passed its limit of 8000000 bytes"],
    ["dig", lineOf("const dig"), "InternalError: stack overflow"],
    ["call", lineOf("NaN"), "RetickError: .*not finite"],
  ]) {
    // A client that guessed its own command would run the same loop, so this one does not predict.
    const victim = await puppet.join(server.room(how), { inputDelayMs: { least: 1000 } });
    const watcher = await puppet.join(server.room(how), { spectate: true });
    victim.sendCommand("fail", { how });
    victim.close();
    const { code, message } = await watcher.closed;
    assert.equal(code, "roomFailed");
    assert.match(message, new RegExp(`puppet\\.ts:${line}: ${cause}`));
    await server.logs(new RegExp(`error room ended game=puppet room=${how} .*puppet\\.ts:`));
  }
  const { confirmedTick } = bystander.stats();
  await until(() => bystander.stats().confirmedTick > confirmedTick + 30);
  assert.deepEqual(
    [bystander.stats().desyncs, await server.metric("retick_rooms_failed_total")],
    [0, 5],
  );

  await server.stop();
  assert.equal(server.replays().length, 6);
  for (const replay of server.replays()) {
    const { status, stderr } = await retick(t, "replay", "verify", replay);
    assert.equal(status, 0, stderr);
    await verifyReplay(readFileSync(replay), puppet.game);
  }
});

test("hidden state is reported with its tick, record and field, and the client's snapshot is kept", async (t) => {
  const rules = `const calls = (() => { let count = 0; return () => ++count; })();
    export default defineGame({ state: { n: t.u32 }, commands: { go: {} }, tick: () => void calls(),
      onCommand: { go(w) { w.state.n = calls(); console.log("went\\nforged", { tick: 1 }); } } });`;
  t.mock.method(console, "log", () => {});
  const leaky = await built(t, written(t, rules));
  const server = await serve(t, ["--game", leaky.file]);
  const match = await leaky.join(server.room("a"));
  // A join cannot be guessed, so a client that had predicted its tick runs it again, and counts
  // differently from the room. On loopback it may not have, so this can take a few tries.
  await until(async () => {
    const other = await leaky.join(server.room("a"));
    match.sendCommand("go");
    const { confirmedTick } = match.stats();
    await until(() => match.stats().confirmedTick > confirmedTick + 15 || match.stats().desyncs);
    other.close();
    return match.stats().desyncs > 0;
  });
  const [, tick] = await server.logs(
    /desync report .*report="tick (\d+): record game\.state 0, field n: \d+ in the room, \d+ on the client"/,
  );
  await server.logs(/snapshot written/);
  await server.stop();
  const kept = (ending) => server.replays().find((file) => file.endsWith(ending));
  const { status, stdout } = await retick(
    t,
    "replay",
    "diff",
    kept(".replay"),
    kept(`.${tick}.snapshot`),
  );
  assert.equal(status, 1);
  assert.match(stdout, new RegExp(`tick ${tick}: game.state 0, field n\\n.*: \\d+\\n.*: \\d+`));
  assert.match(server.stderr, /console text="went\\nforged \{\\"tick\\":1\}"\n/);
});

test("a page with other rules is told that it is out of date", async (t) => {
  const version = async (n) =>
    built(t, written(t, `export default defineGame({ tick(w) { w.between(0, ${n}); } });`));
  const server = await serve(t, ["--game", (await version(1)).file]);
  await assert.rejects((await version(2)).join(server.room("a")), { code: "incompatible" });
});
