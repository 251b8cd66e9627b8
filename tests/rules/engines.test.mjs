// The same bundle gives the same hash at every tick in QuickJS, Node, Chromium and Firefox.
import assert from "node:assert/strict";
import { copyFileSync, cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import puppeteer from "puppeteer-core";
import { LONG, ROOT, retick, scratch, serve } from "../host/program.mjs";
import { built, GAMES } from "./build.mjs";
import { playBots } from "./play.mjs";

const ticks = LONG ? 10_000 : 1000;
const RULES = {
  template: join(ROOT, "client-wasm/template/rules.ts"),
  shooter: join(ROOT, "examples/shooter/rules.ts"),
  football: join(ROOT, "examples/football/rules.ts"),
  tower: join(ROOT, "examples/tower/rules.ts"),
  maths: join(GAMES, "maths.ts"),
  everything: join(GAMES, "everything.ts"),
};
const BROWSERS = {
  Chromium: {
    browser: "chrome",
    executablePath: process.env.RETICK_CHROMIUM,
    args: ["--no-sandbox"],
  },
  Firefox: { browser: "firefox", executablePath: process.env.RETICK_FIREFOX },
};

function assertSame(hashes, expected) {
  assert.equal(hashes.length, ticks);
  const first = hashes.findIndex((hash, i) => hash !== expected[i]);
  assert.equal(first, -1, `the hashes first differ at tick ${first + 1}`);
}

test(`${ticks} ticks of bots, with and without forced rollbacks`, async (t) => {
  const site = scratch(t);
  cpSync(join(ROOT, "client-wasm/dist"), site, {
    recursive: true,
    filter: (path) => !path.endsWith("native"),
  });
  writeFileSync(join(site, "index.html"), "<!doctype html>");
  const server = await serve(t, ["--static", site]);

  const expected = {};
  for (const [name, rules] of Object.entries(RULES)) {
    const { file } = await built(t, rules);
    copyFileSync(file, join(site, `${name}.retick`));
    await t.test(`${name} in QuickJS and Node`, async () => {
      const flags = ["match", "--game", file, "--ticks", `${ticks}`, "--hashes", "--json"];
      const natively = Promise.all([retick(t, ...flags), retick(t, ...flags, "--rollback")]);
      expected[name] = await playBots({ library: "retick", bundle: file, ticks });
      assert.equal(new Set(expected[name]).size, ticks);
      assertSame(
        await playBots({ library: "retick", bundle: file, ticks, rollback: true }),
        expected[name],
      );
      for (const { stdout, stderr } of await natively) {
        assert.equal(stderr, "");
        assertSame(JSON.parse(stdout).hashes, expected[name]);
      }
    });
  }

  for (const [engine, launch] of Object.entries(BROWSERS)) {
    const skip = !launch.executablePath && !process.env.CI && `${engine} is not on PATH`;
    await t.test(`every game in ${engine}`, { skip }, async (t) => {
      const browser = await puppeteer.launch({
        ...launch,
        timeout: 120_000,
        protocolTimeout: 900_000,
      });
      t.after(() => browser.close());
      const page = await browser.newPage();
      await page.goto(server.url);
      for (const name of Object.keys(RULES)) {
        for (const rollback of [false, true]) {
          const asked = {
            library: `${server.url}index.js`,
            bundle: `${server.url}${name}.retick`,
            ticks,
            rollback,
          };
          await t.test(`${name}${rollback ? ", rolled back" : ""}`, async () => {
            assertSame(await page.evaluate(playBots, asked), expected[name]);
          });
        }
      }
    });
  }
});
