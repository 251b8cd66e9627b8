// The benchmark's large scenes hold together. They run through `retick sim`, optimised.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { quality } from "../../bench/quality.mjs";
import { makeScene } from "../../bench/scenes.mjs";
import { LONG } from "../host/program.mjs";

const retick = fileURLToPath(new URL("../../build/bin/retick", import.meta.url));

function posesAfter(scene, ticks) {
  const args = ["sim", "-", "--ticks", String(ticks), "--poses", "--json"];
  return JSON.parse(
    execFileSync(retick, args, { input: JSON.stringify(scene), maxBuffer: 2 ** 24 }),
  ).poses;
}

/** Contacts are springs, so the whole settles a little; a box out of its course moves 0.5 m. */
function assertStands(name, mostMoved) {
  const scene = makeScene(name);
  assert.equal(scene.sleep, false);
  posesAfter(scene, 30 * 60).forEach(([x, y, z, , , , w], i) => {
    const [x0, y0, z0] = scene.bodies[i].position;
    const moved = Math.hypot(x - x0, y - y0, z - z0);
    assert.ok(moved < mostMoved, `box ${i} moved ${moved} m`);
    assert.ok(Math.abs(w) > Math.cos(0.025), `box ${i} turned ${2 * Math.acos(Math.abs(w))} rad`);
  });
}

test("pyramid-50 stands for 30 s without sleeping", () => assertStands("pyramid-50", 0.25));

test("so does pyramid-100", { skip: !LONG && "part of ./dev test long" }, () =>
  assertStands("pyramid-100", 0.5),
);

test("nothing escapes from pile-1000 or sinks into its floor", () => {
  const scene = makeScene("pile-1000");
  for (const ticks of [scene.warmupTicks + scene.timedTicks, 15 * 60]) {
    const poses = Float64Array.from(posesAfter(scene, ticks).flat());
    assert.deepEqual(quality(scene, poses, 0), { escaped: 0, sank: 0 }, `after ${ticks} ticks`);
  }
});
