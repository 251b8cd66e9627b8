// The examples' pages, in Chromium.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { ROOT, serve, until } from "../host/program.mjs";
import { followMatch, needsChromium, openPage } from "./pages.mjs";

test("the gallery leads to every example, and each plays", needsChromium, async (t) => {
  const server = await serve(t, ["--config", join(ROOT, "examples/demo.toml")]);
  const page = await openPage(t, server.url);
  assert.ok(await page.$$eval("img", (all) => all.every((image) => image.naturalWidth > 0)));
  const links = await page.$$eval("a[href*='games/']", (all) => all.map(({ href }) => href));
  for (const game of ["shooter", "football", "tower"]) {
    const link = links.find((href) => href.includes(game));
    await page.goto(`${link}?quality=low&debug&name=${encodeURIComponent("<b>Zoë")}`);
    await followMatch(page);
    await page.getByText(game === "football" ? "Red" : "<b>Zoë").waitFor();
    await until(() => page.evaluate(() => Object.keys(hashes).length > 30));
    assert.deepEqual([await page.evaluate(() => match.stats().desyncs), page.errors], [0, []]);
  }
});
