// The replay viewer, in Chromium.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { start, until } from "../host/program.mjs";
import { example, fixture, hex } from "../replay/examples.mjs";
import { needsChromium, openPage } from "./pages.mjs";
import { readRecordedTicks } from "./replay_reader.mjs";

async function openViewer(t, ...args) {
  const viewer = start(t, ["replay", "view", ...args]);
  const [url] = await until(() => /http:\S+/.exec(viewer.stdout));
  return openPage(t, url, (page) => page.setViewportSize({ width: 820, height: 420 }));
}

async function drop(page, name, bytes) {
  const dataTransfer = await page.evaluateHandle(
    ([name, base64]) => {
      const dropped = new DataTransfer();
      dropped.items.add(new File([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))], name));
      return dropped;
    },
    [name, bytes.toString("base64")],
  );
  await page.dispatchEvent("body", "drop", { dataTransfer });
}

const shows = (page, id, text) => page.locator(`#${id}`, { hasText: text }).waitFor();

async function goTo(page, tick) {
  await page.fill("#tick", `${tick}`);
  await page.press("#tick", "Enter");
  await page.locator("#tick").blur();
}

test(
  "a dropped replay seeks both ways, and shows the hash of each tick",
  needsChromium,
  async (t) => {
    const file = readFileSync(example("shooter"));
    const hashAt = (tick) => hex(readRecordedTicks(file).get(tick).hash);
    const page = await openViewer(t);
    await drop(page, "<b>notes</b>.txt", Buffer.from("hello"));
    await shows(page, "notices", "<b>notes</b>.txt: not a Retick replay");
    await drop(page, "shooter.replay", file);
    await shows(page, "source", "simulated hash");

    for (const tick of [590, 150, 301]) {
      await page.focus("#tick");
      const before = await page.evaluate(() => replay.steps);
      await goTo(page, tick);
      await shows(page, "hash", hashAt(tick));
      assert.ok((await page.evaluate(() => replay.steps)) - before <= 300);
    }
    await page.click("#back");
    await page.keyboard.press("ArrowLeft");
    await shows(page, "hash", hashAt(299));
    await page.click("#forward");
    await shows(page, "hash", hashAt(300));
    await page.locator("#scrub").fill("450");
    await shows(page, "hash", hashAt(450));
    assert.equal(await page.locator("#players li").count(), 8);
    await shows(page, "players", /move .*yaw /);

    await page.check("#colliders");
    await page.check("#contacts");
    await page.mouse.click(380, 200);
    await shows(page, "records", /\$motion .*position\(/);
    await page.hover("#marks", { position: { x: 1, y: 2 } });
    await shows(page, "tip", "player 0 joins");

    await page.selectOption("#speed", "8");
    await page.click("#play");
    await shows(page, "hash", hashAt(600));
    await shows(page, "play", "Play");
    assert.equal(await page.textContent("#notices"), "");
    assert.deepEqual(page.errors, []);
  },
);

test(
  "the command's file is simulated, and another version's plays from its track",
  needsChromium,
  async (t) => {
    const page = await openViewer(t, example("arena"));
    await shows(page, "source", "simulated hash");
    const old = readFileSync(fixture("simulation-0.replay"));
    await drop(page, "old.replay", old);
    await shows(page, "notices", "Playing the recorded track: recorded with simulation version 0");
    await goTo(page, 100);
    await shows(page, "hash", hex(readRecordedTicks(old).get(100).hash));
    await shows(page, "source", "recorded hash");
    assert.deepEqual(page.errors, []);
  },
);
