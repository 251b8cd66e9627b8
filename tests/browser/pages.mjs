// Real pages in Chromium.
import assert from "node:assert/strict";
import { chromium } from "playwright-core";
import { until } from "./server.mjs";

const executablePath = process.env.RETICK_CHROMIUM;

/** Options for a test that needs the browser. In CI it runs regardless, and so fails. */
export const needsChromium = {
  skip: !executablePath && !process.env.CI && "Chromium is not on PATH",
  timeout: 600_000,
};

/** Opens `url` in a browser of its own, which closes when the test `t` ends. */
export async function openPage(t, url, prepare = async () => {}) {
  if (!executablePath) throw new Error("RETICK_CHROMIUM is not set: run this with ./dev test");
  const browser = await chromium.launch({
    executablePath,
    args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic"],
  });
  t.after(() => browser.close());
  // WebGL runs in software here, so the view is small.
  const page = await browser.newPage({ viewport: { width: 400, height: 300 } });
  page.setDefaultTimeout(180_000);
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  await prepare(page);
  await page.goto(url);
  return Object.assign(page, { errors });
}

/** Waits for the page's global `match`, and keeps its confirmed hashes in the global `hashes`. */
export async function followMatch(page) {
  await page.waitForFunction(() => globalThis.match?.status === "playing", null, { polling: 100 });
  await page.evaluate(() => {
    globalThis.hashes = {};
    match.onConfirm(({ tick, hash }) => (hashes[tick] = `${hash}`));
  });
}

/** Resolves once both followed pages have worked out the same hashes for `ticks` more ticks. */
export async function agree(pages, ticks = 120) {
  await Promise.all(pages.map((page) => page.evaluate(() => (globalThis.hashes = {}))));
  const common = await until("the pages have ticks in common", async () => {
    const [a, b] = await Promise.all(pages.map((page) => page.evaluate(() => hashes)));
    const both = Object.keys(a).filter((tick) => tick in b);
    return both.length >= ticks && both.map((tick) => [a[tick], b[tick]]);
  });
  for (const [a, b] of common) assert.equal(a, b);
  for (const page of pages) {
    assert.equal(await page.evaluate(() => match.stats().desyncs), 0);
    assert.deepEqual(page.errors, []);
  }
}
