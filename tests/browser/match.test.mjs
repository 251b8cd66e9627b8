// A whole match: two Chromium pages, key presses, the real server and 100 ms of round trip.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { promisify } from "node:util";
import { loadGame, verifyReplay } from "retick";
import { startDelayProxy } from "../../tools/delay-proxy.mjs";
import { needsChromium, openPage } from "./pages.mjs";
import { readRecordedTicks } from "./replay_reader.mjs";
import { ARENA_WASM, RETICK, startServer, until } from "./server.mjs";

const ROUND_TRIP_MS = 100;
const TICKS_TOGETHER = 1200;
/** Past the room's first snapshot, so that the latecomer loads a world that is in motion. */
const TICKS_ALONE = 360;
const INPUT_BYTES = 6;
const MOVES = [["w"], ["d", "f"], ["s", "Space"], ["a", "f"], ["s", "d"], ["w", "a", "f"]];

/** Runs in the page, and listens from the moment that it publishes its match. */
function recordConfirmations() {
  globalThis.confirmations = [];
  Object.defineProperty(globalThis, "match", {
    configurable: true,
    set(match) {
      Object.defineProperty(globalThis, "match", { value: match });
      match.onConfirm((confirmation) => confirmations.push(confirmation));
    },
  });
}

async function joinAs(t, port, name) {
  const url = `http://127.0.0.1:${port}/?quality=low&name=${name}`;
  const page = await openPage(t, url, (page) => page.addInitScript(recordConfirmations));
  await page.waitForSelector("#hud:not([hidden]), #retry:not([hidden])", { state: "attached" });
  await confirmedTick(page);
  return page;
}

async function confirmedTick(page) {
  const tick = await page.evaluate(
    () => globalThis.match && match.status !== "closed" && match.stats().confirmedTick,
  );
  assert.ok(tick, tick || `the page is out of the match: ${await page.innerText("#notice")}`);
  return tick;
}

/** Changes keys every 20 confirmed ticks, so the pace is the match's and not the clock's. */
async function playUntil(page, lastTick, firstMove) {
  for (let move = firstMove; (await confirmedTick(page)) < lastTick; move++) {
    const keys = MOVES[move % MOVES.length];
    for (const key of keys) await page.keyboard.down(key);
    const due = (await confirmedTick(page)) + 20;
    await until(`tick ${due} is confirmed`, async () => (await confirmedTick(page)) >= due);
    for (const key of keys) await page.keyboard.up(key);
  }
}

const observe = (page) =>
  page.evaluate(() => ({
    slot: match.player,
    stats: match.stats(),
    confirmations,
    overlay: { tick: Number(tick.textContent), hash: hash.textContent },
    names: [...document.querySelectorAll("#players bdi")].map((name) => name.textContent).sort(),
  }));

test("two pages play one match over 100 ms of round trip", needsChromium, async (t) => {
  const server = await startServer(t);
  const proxy = await startDelayProxy(server.port, ROUND_TRIP_MS);
  t.after(proxy.stop);

  const early = await joinAs(t, proxy.port, "Early");
  await playUntil(early, TICKS_ALONE, 0);
  const late = await joinAs(t, proxy.port, "Late");
  const lastTick = (await confirmedTick(late)) + TICKS_TOGETHER;
  await Promise.all([playUntil(early, lastTick, 0), playUntil(late, lastTick, 3)]);
  const seen = [await observe(early), await observe(late)];
  const [replay, ...others] = await server.stop();
  assert.deepEqual(others, []);
  const file = await readFile(replay);
  const recorded = readRecordedTicks(file);
  for (const { stats: s } of seen) {
    const trip = `${s.roundTripMs.toFixed(0)} ms round trip`;
    t.diagnostic(`${s.confirmedTicks} ticks confirmed, ${s.rollbacks} rollbacks, ${trip}`);
  }

  await t.test("the second page joins late, from a snapshot", () => {
    assert.ok(seen[1].confirmations[0].tick > 1);
    const joins = [...recorded].filter(([, frame]) => frame.joins.length > 0);
    assert.deepEqual(
      joins.map(([, frame]) => String(frame.joins[0].data)),
      ["Early", "Late"],
    );
    assert.ok(joins[1][0] > TICKS_ALONE);
    for (const { names } of seen) assert.deepEqual(names, ["Early", "Late"]);
  });

  await t.test("both pages' keys reach the server", () => {
    for (const { slot } of seen) {
      const inputs = [...recorded.values()].map(({ inputs }) =>
        inputs.subarray(slot * INPUT_BYTES),
      );
      for (const [field, at] of Object.entries({ move: 0, dash: 4, fire: 5 })) {
        const pressed = inputs.some((input) => input[at]);
        assert.ok(pressed, `slot ${slot} never sent ${field}`);
      }
    }
  });

  await t.test("both feel the delay, and roll back", () => {
    for (const { stats } of seen) {
      assert.ok(stats.roundTripMs >= ROUND_TRIP_MS - 2, `${stats.roundTripMs} ms`);
      assert.ok(stats.rollbacks >= 10, `${stats.rollbacks} rollbacks`);
    }
  });

  await t.test("every tick is confirmed with the hash that the server recorded", () => {
    for (const { confirmations, stats, overlay } of seen) {
      assert.equal(stats.desyncs, 0);
      assert.ok(confirmations.length >= TICKS_TOGETHER);
      confirmations.forEach(({ tick, hash }, i) => {
        assert.equal(tick, confirmations[0].tick + i);
        assert.equal(hash, recorded.get(tick).hash, `tick ${tick}`);
      });
      assert.equal(BigInt(`0x${overlay.hash}`), recorded.get(overlay.tick).hash);
    }
  });

  await t.test("the replay verifies natively", async () => {
    await promisify(execFile)(RETICK, ["replay", "verify", replay]);
  });

  await t.test("the replay verifies in wasm", async () => {
    const verified = await verifyReplay(file, await loadGame(ARENA_WASM));
    assert.equal(verified.lastTick, recorded.size);
    assert.equal(verified.lastHash, recorded.get(verified.lastTick).hash);
  });

  await t.test("neither page threw", () => assert.deepEqual([...early.errors, ...late.errors], []));
});
