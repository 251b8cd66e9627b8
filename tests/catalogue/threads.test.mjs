// The catalogue in Chromium, on the workers that the package gives a threaded module.
import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { build } from "esbuild";
import { needsChromium, openPage } from "../browser/pages.mjs";
import { ROOT, scratch, serve } from "../host/program.mjs";

const GUEST = `
  import { Runtime } from "../../client-wasm/src/abi/runtime.ts";
  import { hireThreads } from "../../client-wasm/src/threads.ts";
  import { goldenLine, sceneNames } from "./generated/threads.ts";

  globalThis.goldenLines = async (threads) => {
    const module = await WebAssembly.compileStreaming(fetch("threaded_catalogue.wasm"));
    const runtime = await Runtime.load(module);
    const stop = await hireThreads(runtime, { module, threads });
    const lines = sceneNames(runtime).map((name) => goldenLine(runtime, name));
    stop();
    return { lines, helped: threads > 1 && runtime.exports.retick_workers_helped() === 1 };
  };`;

test("1, 2, 3 and 8 threads give every tick's golden hash", needsChromium, async (t) => {
  const site = scratch(t);
  cpSync(join(ROOT, "client-wasm/dist/retick-worker.js"), join(site, "retick-worker.js"));
  const wasm = "threaded_catalogue.wasm";
  cpSync(join(ROOT, "build/wasm/bin", wasm), join(site, wasm));
  writeFileSync(join(site, "index.html"), '<script type="module" src="guest.js"></script>');
  await build({
    stdin: { contents: GUEST, resolveDir: import.meta.dirname },
    outfile: join(site, "guest.js"),
    bundle: true,
    format: "esm",
  });
  const page = await openPage(t, (await serve(t, ["--static", site, "--isolate"])).url);

  const [, ...golden] = readFileSync(join(import.meta.dirname, "golden.txt"), "utf8")
    .trim()
    .split(/\r?\n/);
  for (const threads of [1, 2, 3, 8]) {
    const { lines, helped } = await page.evaluate((threads) => goldenLines(threads), threads);
    const wrong = golden.filter((line) => !lines.includes(line)).map((line) => line.split(" ")[0]);
    assert.deepEqual(wrong, [], `on ${threads} threads`);
    assert.equal(helped, threads > 1, `whether the workers of ${threads} threads did any work`);
  }
});
