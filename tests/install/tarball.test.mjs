// The package, packed and installed outside the checkout, from `create` to a match with a friend.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { agree, followMatch, needsChromium, openPage } from "../browser/pages.mjs";
import { ROOT, scratch, until } from "../host/program.mjs";
import { newUser } from "./user.mjs";

const QUIET = ["--no-audit", "--no-fund", "--prefer-offline"];

/** Chromium draws in software here, so frames are spaced out to leave the cores to the match. */
const calm = (page) =>
  page.addInitScript(() => {
    globalThis.requestAnimationFrame = (draw) => setTimeout(() => draw(performance.now()), 100);
  });

async function playTogether(t, url) {
  const pages = await Promise.all([openPage(t, url, calm), openPage(t, url, calm)]);
  await Promise.all(pages.map(followMatch));
  const [ann] = pages;
  const where = () => ann.evaluate(() => match.world.position(match.player.state.ball)[0]);
  const from = await where();
  await ann.keyboard.down("KeyD");
  await until(async () => Math.abs((await where()) - from) > 0.5);
  await ann.keyboard.up("KeyD");
  await agree(pages);
  return pages;
}

test("the tarball, with no compiler on PATH", needsChromium, async (t) => {
  const user = newUser(t);
  const write = (name, text) => writeFileSync(join(user.folder, name), text);
  const read = (name) => readFileSync(join(user.folder, name), "utf8");
  const packed = scratch(t);
  const pack = ["pack", "--ignore-scripts", "--loglevel=error", "--pack-destination", packed];
  const tarball = execFileSync("npm", pack, { cwd: ROOT, encoding: "utf8" }).trim();
  await user.run("npm", "install", ...QUIET, join(packed, tarball.split("\n").at(-1)));
  await user.run("npx", "retick", "create");

  await t.test("creates a game that passes its own checks, in under 100 lines", async () => {
    assert.match(await user.run("npm", "run", "check"), /stayed in step/);
    assert.ok(read("rules.ts").split("\n").length < 100);
  });

  await t.test("gives it a workflow whose commands record a replay and verify it", async () => {
    const steps = [...read(".github/workflows/replays.yml").matchAll(/run: .*npx (retick .*)/g)];
    mkdirSync(join(user.folder, "tests"));
    let said;
    for (const [, step] of steps) said = await user.run("npx", ...step.split(" "));
    assert.match(said, /bots\.replay: verified ticks 0-3,600 of bumpers/);
  });

  await t.test("serves the replay viewer", async (t) => {
    const { url } = await user.serve(t, ["retick", "replay", "view", "tests/bots.replay"]);
    for (const path of ["main.js", "retick.wasm", "replay"]) {
      assert.equal((await fetch(url + path)).status, 200, path);
    }
  });

  await t.test("holds a program that needs only the C library", () => {
    const native = `client-wasm/dist/native/${process.platform}-${process.arch}/retick`;
    if (process.platform !== "linux") return t.diagnostic("ldd is Linux's");
    const needed = execFileSync("ldd", [join(user.folder, "node_modules/retick", native)]);
    assert.deepEqual(`${needed}`.match(/\blib(?!(c|m|dl|pthread|rt)\.so)[\w+]+\.so/g), null);
  });

  await t.test("plays in two pages, and rebuilds on a save", async (t) => {
    const dev = await user.serve(t, ["retick", "dev", "--port", "0", "--bots", "2", "--rtt", "80"]);
    assert.match(dev.stdout, /rooms run natively/);
    const [ann] = await playTogether(t, dev.url);
    assert.equal(await ann.evaluate(() => match.players.length), 4);
    assert.ok((await ann.evaluate(() => match.stats().roundTripMs)) >= 80);

    const rules = read("rules.ts");
    write("rules.ts", rules.replace("const PUSH = 900", "const PUSH = Date.now()"));
    await until(() => /rules\.ts:5:.*Date/.test(dev.stderr));
    assert.equal(await ann.evaluate(() => match.status), "playing");
    write("rules.ts", rules.replace('"bumpers"', '"renamed"'));
    await ann.waitForFunction(() => globalThis.match?.game.name === "renamed", null, {
      polling: 100,
    });
  });

  await t.test("plays with the Room under Node where there is no native program", async (t) => {
    const dev = await user.serve(t, ["retick", "dev", "--port", "0"], { RETICK_PROGRAM: "none" });
    assert.match(dev.stdout, /rooms run under Node/);
    await playTogether(t, dev.url);
  });

  await t.test("runs the tutorial as it is printed", async (t) => {
    const tutorial = readFileSync(join(ROOT, "docs/tutorial.md"), "utf8");
    for (const [, name, code] of tutorial.matchAll(/^```\w+ (\S+)\r?\n(.*?)```/gms))
      write(name, code);
    await user.run("npm", "run", "check");
    assert.match(await user.run("node", "--test"), /pass 1/);
    await user.run("npm", "run", "build");
    const [, ...start] = JSON.parse(read("package.json")).scripts.start.split(" ");
    const server = await user.serve(t, ["retick", ...start, "--port", "0"]);
    const page = await openPage(t, server.url, calm);
    await page.waitForSelector("canvas");
    await page.keyboard.down("KeyW");
    await page.getByText("Player 1 has 1").waitFor();
  });

  await t.test("infers types, so that a misspelt name does not compile", async () => {
    write(
      "wrong.ts",
      `import { connect, loadGame } from "retick";
      import type rules from "./rules.ts";
      const match = await connect("rooms/lobby", await loadGame<typeof rules>());
      export const score: number | undefined = match.player?.state.score;
      // @ts-expect-error
      match.player?.state.scor;
      // @ts-expect-error
      match.onInput(() => ({ move: true }));
      // @ts-expect-error
      match.onEvent("scoored", () => {});
      // @ts-expect-error
      match.world.bodiesOf("barrel");
      // @ts-expect-error
      match.world.spawn("crate");`,
    );
    await user.run("npx", "tsc");
  });

  await t.test("gives the engine alone under Vite, and from a script tag", async (t) => {
    const fall = `Engine.load({ threads: crossOriginIsolated && 2 }).then((engine) => {
      const world = engine.createWorld();
      const ball = world.createBody({ shape: { type: "sphere" } });
      for (let i = 0; i < 60; i++) world.step();
      document.title = [Math.round(world.position(ball)[1]), engine.threads];
    })`;
    const fell = async (url, threads = 1) => {
      const page = await openPage(t, url);
      await page.waitForFunction((title) => document.title === title, `-5,${threads}`);
    };
    write("index.html", '<script type="module" src="fall.js"></script>');
    write("fall.js", `import { Engine } from "retick";\n${fall}`);
    const { devDependencies } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
    await user.run("npm", "install", ...QUIET, `vite@${devDependencies.vite}`);
    await user.run("npx", "vite", "build");
    const headers = {
      "Cross-Origin-Opener-Policy": "same-origin",
      "Cross-Origin-Embedder-Policy": "require-corp",
    };
    write("isolated.mjs", `export default ${JSON.stringify({ server: { headers } })}`);
    for (const mode of ["dev", "preview"]) {
      for (const threads of [1, 2]) {
        const config = threads > 1 ? ["--config", "isolated.mjs"] : [];
        const vite = ["vite", mode, "--host", "127.0.0.1", "--port", "0", ...config];
        await fell((await user.serve(t, vite, { NO_COLOR: "1" })).url, threads);
      }
    }

    const tag = '<script src="node_modules/retick/client-wasm/dist/retick.global.js"></script>';
    write("tag.html", `${tag}<script>Retick.${fall}</script>`);
    const files = ["retick", "serve", "--game", "arena", "--static", ".", "--port", "0"];
    await fell(`${(await user.serve(t, files)).url}tag.html`);
  });
});
