// The `threads` option, under Node and in pages that are isolated and that are not.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Engine, loadGame } from "retick";
import { needsChromium, openPage } from "../browser/pages.mjs";
import { ARENA_WASM } from "../browser/server.mjs";
import { ROOT, scratch, serve, start, until } from "../host/program.mjs";

/** Runs in Node and in pages. The heap outgrows the module's first memory while threads work. */
async function heap({ library, threads }) {
  const engine = await (globalThis.Retick ?? (await import(library))).Engine.load({ threads });
  const hashes = [];
  for (let round = 0; round < 2; round++) {
    const world = engine.createWorld({ history: { ticks: 4 } });
    world.createBody({ type: "static", shape: { type: "box", halfExtents: [50, 0.5, 50] } });
    for (let i = 0; i < 1200; i++) {
      const [x, z, layer] = [i % 20, Math.floor(i / 20) % 20, Math.floor(i / 400)];
      const position = [1.01 * x + 0.3 * layer, 1 + 1.05 * layer, 1.01 * z + 0.3 * layer];
      world.createBody({ position, shape: { type: "box" } });
    }
    for (let i = 0; i < 15; i++) world.step();
    world.load(world.save());
    hashes.push(`${world.hash()}`);
    world.dispose();
  }
  let refusal;
  try {
    engine.createWorld({ lanes: 3 });
  } catch (error) {
    refusal = error.message;
  }
  return { threads: engine.threads, hashes, refusal };
}

const plain = await heap({ library: "retick" });

test("threads change no result, and let a Node program end", async () => {
  assert.deepEqual(await heap({ library: "retick", threads: 3 }), { ...plain, threads: 3 });
  const input = 'import { Engine } from "retick"; await Engine.load({ threads: 2 });';
  execFileSync(process.execPath, ["--input-type=module"], { input, timeout: 120_000 });
});

test("a world goes on after its engine's threads are stopped", async () => {
  const engine = await Engine.load({ threads: 2 });
  const world = engine.createWorld();
  for (let i = 0; i < 2000; i++) {
    world.createBody({ position: [3 * i, 0, 0], shape: { type: "sphere" } });
  }
  world.step();
  engine.stopThreads();
  world.step();
  assert.deepEqual([engine.threads, world.stats().bodies], [1, 2000]);
});

test("what cannot be had is refused by name", async () => {
  for (const threads of [0, 65, 1.5, "many"]) {
    await assert.rejects(Engine.load({ threads }), { code: "invalidArgument", message: /threads/ });
  }
  await assert.rejects(Engine.load(new URL("file:///retick.wasm")), /\{ wasm \}/);
  const threadedWasm = join(ROOT, "client-wasm/dist/retick.wasm");
  await assert.rejects(Engine.load({ threads: 2, threadedWasm }), /retick-threads\.wasm/);
  const missing = { threads: 2, workerScript: "./no/such.js" };
  await assert.rejects(Engine.load(missing), { code: "io", message: /no\/such\.js/ });
  await assert.rejects(loadGame(ARENA_WASM, { threads: 2 }), /game in C\+\+/);
});

async function pageWith(t, flags) {
  const site = scratch(t);
  for (const name of [
    "retick.global.js",
    "retick.wasm",
    "retick-threads.wasm",
    "retick-worker.js",
  ]) {
    cpSync(join(ROOT, "client-wasm/dist", name), join(site, name));
  }
  writeFileSync(join(site, "index.html"), '<script src="retick.global.js"></script>');
  const [fetched, warnings] = [[], []];
  const page = await openPage(t, (await serve(t, ["--static", site, ...flags])).url, (page) => {
    page.on("request", (request) => fetched.push(request.url().split("/").at(-1)));
    page.on("console", (line) => line.type() === "warning" && warnings.push(line.text()));
  });
  return { page, fetched, warnings };
}

test("an isolated page fetches the threaded module only if it asks", needsChromium, async (t) => {
  const { page, fetched, warnings } = await pageWith(t, ["--isolate"]);
  assert.deepEqual(await page.evaluate(heap, {}), plain);
  assert.deepEqual(
    fetched.filter((name) => /thread|worker/.test(name)),
    [],
  );

  assert.deepEqual(await page.evaluate(heap, { threads: 3 }), { ...plain, threads: 3 });
  const cores = await page.evaluate(() => Math.min(navigator.hardwareConcurrency, 4));
  assert.deepEqual(await page.evaluate(heap, { threads: "auto" }), { ...plain, threads: cores });
  assert.deepEqual([warnings, page.errors], [[], []]);

  // Nothing holds those engines now.
  const session = await page.context().newCDPSession(page);
  await until(async () => {
    await session.send("HeapProfiler.collectGarbage");
    return page.workers().length === 0;
  });
});

test("on any other page, auto warns once and true throws", needsChromium, async (t) => {
  const { page, fetched, warnings } = await pageWith(t, []);
  for (let i = 0; i < 2; i++) {
    assert.deepEqual(await page.evaluate(heap, { threads: "auto" }), plain);
  }
  assert.equal(warnings.length, 1);
  assert.match(warnings[0], /one thread.*not cross-origin isolated.*--isolate/);
  await assert.rejects(page.evaluate(heap, { threads: true }), /not cross-origin isolated/);
  assert.deepEqual(
    fetched.filter((name) => /thread|worker/.test(name)),
    [],
  );
});

test("retick dev sends the isolation headers when it is asked to", async (t) => {
  const dev = [join(ROOT, "client-wasm/dist/command/main.js"), "dev", join(ROOT, "examples/tower")];
  const run = start(t, [...dev, "--port", "0", "--isolate"], { program: process.execPath });
  const [url] = await until(() => /http:\/\/\S+\//.exec(run.stdout));
  for (const path of ["", "retick-worker.js"]) {
    const { status, headers } = await fetch(url + path);
    const policies = ["opener", "embedder"].map((name) =>
      headers.get(`cross-origin-${name}-policy`),
    );
    assert.deepEqual([status, ...policies], [200, "same-origin", "require-corp"]);
  }
});
