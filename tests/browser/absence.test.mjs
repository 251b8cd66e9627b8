// A real page that is cut off, hidden or reloaded. ./dev test long hides it for the full 90 s.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { startDelayProxy } from "../../tools/delay-proxy.mjs";
import { ADMIN_TOKEN, LONG, until } from "../host/program.mjs";
import { followMatch, needsChromium, openPage } from "./pages.mjs";
import { servePuppet } from "./puppet.mjs";

const SCRIPT = `
  const keys = Retick.keyboard();
  globalThis.match = await Retick.connect("rooms/a", await Retick.loadGame());
  match.onInput(() => ({ push: keys.stick()[0] }));`;

/** A headless page is always visible, so this says otherwise, and the browser really freezes it. */
async function setHidden(page, session, hidden) {
  if (!hidden) await session.send("Page.setWebLifecycleState", { state: "active" });
  await page.evaluate((value) => {
    Object.defineProperty(document, "hidden", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  }, hidden);
  if (hidden) await session.send("Page.setWebLifecycleState", { state: "frozen" });
}

test("a page keeps its slot", needsChromium, async (t) => {
  // A frozen page answers no probe, so past `idle` it is lost, and comes back by its token.
  const grace = ["--limits-reconnect-grace-seconds", "120"];
  const { puppet, server } = await servePuppet(t, SCRIPT, ["--admin-token", ADMIN_TOKEN, ...grace]);
  const proxy = await startDelayProxy(server.port, 20);
  t.after(proxy.stop);
  const other = await puppet.join(server.room("a"));
  const page = await openPage(t, `http://127.0.0.1:${proxy.port}/`);
  await followMatch(page);
  const pushed = () => other.world.player(1)?.state.pushed;

  async function comesBack(t) {
    const [began, tick] = [performance.now(), other.stats().confirmedTick];
    const inStep = (tick) =>
      globalThis.match?.status === "playing" && match.stats().confirmedTick > tick;
    await page.waitForFunction(inStep, tick, { polling: 20 });
    t.diagnostic(`back in step after ${Math.round(performance.now() - began)} ms`);
    assert.deepEqual(await page.evaluate(() => [match.slot, match.stats().desyncs]), [1, 0]);
    assert.equal(other.players.length, 2);
    assert.equal(other.status, "playing");
  }

  // Case N5.
  await t.test("while it is hidden, and lets go of its keys", async (t) => {
    await page.keyboard.down("KeyD");
    await until(() => pushed() === 1);
    const session = await page.context().newCDPSession(page);
    await setHidden(page, session, true);
    const presence = async () => (await server.admin("GET", "admin/rooms/a")).players[1].presence;
    await until(async () => (await presence()) === "away");
    const { confirmedTick } = other.stats();
    await sleep(LONG ? 90_000 : 3000);
    assert.ok(other.stats().confirmedTick > confirmedTick);
    await setHidden(page, session, false);
    await comesBack(t);
    await sleep(300);
    assert.equal(pushed(), 0);
  });

  await t.test("across a reload", async (t) => {
    await page.reload();
    await comesBack(t);
  });

  // Case N1.
  await t.test("while its network is down", async (t) => {
    proxy.cut();
    await page.waitForFunction(() => match.status === "reconnecting", null, { polling: 100 });
    if (LONG) await sleep(8000);
    proxy.heal();
    await comesBack(t);
  });
});
