// The input helpers in Chromium, in a match with no server.
import assert from "node:assert/strict";
import { test } from "node:test";
import { until } from "../host/program.mjs";
import { followMatch, needsChromium, openPage } from "./pages.mjs";
import { servePuppet } from "./puppet.mjs";

const SCRIPT = `
  const buttons = Array.from({ length: 17 }, () => ({ pressed: false, value: 0 }));
  globalThis.pad = { connected: true, axes: [0.05, 0, 0, 0], buttons };
  navigator.getGamepads = () => [null, pad];
  globalThis.look = Retick.mouseLook(document.body);
  const sources = [Retick.keyboard(), Retick.gamepad(), Retick.touch()];
  globalThis.match = await Retick.playOffline(await Retick.loadGame(), { bots: 2 });
  match.onInput(() => ({ push: Retick.strongest(...sources.map((each) => each.stick()))[0] }));`;

test("offline, keys, a gamepad and a finger all reach the rules", needsChromium, async (t) => {
  const { server } = await servePuppet(t, SCRIPT);
  const page = await openPage(t, server.url);
  await followMatch(page);
  const pushes = (wanted) =>
    until(async () => (await page.evaluate(() => match.player?.state.pushed)) === wanted);

  await page.keyboard.down("KeyD");
  await pushes(1);
  await page.evaluate(() => dispatchEvent(new Event("blur")));
  await pushes(0);
  await page.evaluate(() => (pad.axes[0] = -1));
  await pushes(-1);
  await page.evaluate(() => (pad.axes[0] = 0));
  await pushes(0);

  const session = await page.context().newCDPSession(page);
  const finger = (type, ...touchPoints) =>
    session.send("Input.dispatchTouchEvent", { type, touchPoints });
  await session.send("Emulation.setTouchEmulationEnabled", { enabled: true });
  await finger("touchStart", { x: 300, y: 60 });
  await finger("touchMove", { x: 340, y: 60 });
  await finger("touchEnd");
  assert.ok((await page.evaluate(() => look.yaw)) < 0, "a drag to the right turns right");
  const stick = await page.locator(".retick-touch > div").first().boundingBox();
  const [x, y] = [stick.x + stick.width / 2, stick.y + stick.height / 2];
  await finger("touchStart", { x, y });
  await finger("touchMove", { x: x + 120, y });
  await pushes(1);

  assert.equal(await page.evaluate(() => match.players.length), 3);
  assert.deepEqual([await server.metric("retick_rooms_started_total"), page.errors], [0, []]);
});
