// What the arena's page tells a person, when things go right and when they do not.
import assert from "node:assert/strict";
import { test } from "node:test";
import { connect, loadGame } from "retick";
import { needsChromium, openPage } from "./pages.mjs";
import { ARENA_WASM, startServer } from "./server.mjs";

async function noticeOf(page) {
  await page.waitForSelector("#retry");
  return page.innerText("#notice");
}

test("a name stays text, T tints, and a stopped server is explained", needsChromium, async (t) => {
  const server = await startServer(t);
  const name = "<img src=x> & Zoë";
  const query = new URLSearchParams({ quality: "low", name });
  const page = await openPage(t, `http://127.0.0.1:${server.port}/?${query}`);
  assert.equal(await page.textContent("#players bdi"), name);
  assert.equal(await page.textContent(".tag"), name);

  await page.keyboard.press("t");
  assert.ok(await page.isChecked("#tint"));

  await server.stop();
  assert.match(await noticeOf(page), /The server has stopped/);
  assert.deepEqual(page.errors, []);
});

test("a ninth player is told that the room is full", needsChromium, async (t) => {
  const server = await startServer(t);
  const game = await loadGame(ARENA_WASM);
  await Promise.all(Array.from({ length: game.maxPlayers }, () => connect(server.room, game)));
  const page = await openPage(t, `http://127.0.0.1:${server.port}/?quality=low`);
  assert.match(await noticeOf(page), /This room is full.*\?room=/s);
});
