// The package as a page loads it: plain ES modules from a static server, with no bundler.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { test } from "node:test";
import { chromium } from "playwright-core";

const executablePath = process.env.RETICK_CHROMIUM;
const skip = !executablePath && !process.env.CI && "RETICK_CHROMIUM is not set";

async function servePackage() {
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, "http://localhost");
    const body = await readFile(`client-wasm/dist${pathname}`).catch(() => "");
    response.setHeader("Content-Type", pathname.endsWith(".js") ? "text/javascript" : "text/html");
    response.end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server;
}

/** Runs in Node and in the page. */
async function tumble(specifier) {
  const { Engine } = await import(specifier);
  const world = (await Engine.load()).createWorld();
  const slab = { type: "box", halfExtents: [20, 1, 20] };
  world.createBody({ type: "static", position: [0, -1, 0], shape: slab });
  for (let i = 0; i < 30; i++) {
    const shape = { type: ["box", "sphere", "capsule"][i % 3] };
    world.createBody({ position: [0.1 * (i % 4), 1 + 2 * i, 0], rotation: [i, 1, 2, 3], shape });
  }
  for (let i = 0; i < 240; i++) world.step();
  return { hash: world.hash(), awake: world.awakeBodies().length };
}

test("a page finds the wasm file by itself and gets the bits that Node gets", {
  skip,
}, async (t) => {
  const server = await servePackage();
  t.after(() => server.close());
  const browser = await chromium.launch({ executablePath });
  t.after(() => browser.close());
  const page = await browser.newPage();
  await page.goto(`http://127.0.0.1:${server.address().port}/`);

  const inNode = await tumble("retick");
  assert.ok(inNode.awake > 0);
  assert.deepEqual(await page.evaluate(tumble, "/index.js"), inNode);
});
