// `retick sim`, run as a user runs it.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { makeScene } from "../../bench/scenes.mjs";

const retick = fileURLToPath(new URL("../../build/bin/retick", import.meta.url));
const folder = mkdtempSync(join(tmpdir(), "retick-"));
after(() => rmSync(folder, { recursive: true }));

/** A 2 kg cube in free fall, pushed before its second tick. */
const drop = () => ({
  name: "chute à 🧊",
  gravity: [0, -10, 0],
  dt: 0.01,
  bodies: [
    {
      dynamic: true,
      shape: { type: "box", half: [0.5, 0.5, 0.5] },
      position: [0, 0, 0],
      density: 2,
    },
  ],
  impulses: [[], [[0, 6, 0, 0]]],
});

const spawn = (...args) => spawnSync(retick, ["sim", ...args], { encoding: "utf8" });

function sim(scene, ...args) {
  const file = join(folder, "my scene.json");
  const isText = typeof scene === "string" || Buffer.isBuffer(scene);
  writeFileSync(file, isText ? scene : JSON.stringify(scene));
  return spawn(file, ...args);
}

function report(scene, ...args) {
  const { status, stdout, stderr } = sim(scene, "--json", ...args);
  assert.equal(status, 0, stderr);
  return JSON.parse(stdout);
}

function assertRefused({ status, stdout, stderr }, message) {
  assert.ok(status > 0, `exit status ${status}`);
  assert.equal(stdout, "");
  assert.match(stderr, message);
}

test("applies the gravity, time step, density and impulses of the scene", () => {
  const [[x, y]] = report(drop(), "--ticks", "100", "--poses").poses;
  assert.ok(Math.abs(x - 3 * 0.99) < 1e-4, `x is ${x}`);
  assert.ok(Math.abs(y + 5) < 0.02, `y is ${y}`);
});

test("prints the same hash on any number of threads, and refuses an impossible one", () => {
  const scene = makeScene("pyramid-50");
  const { hash } = report(scene, "--ticks", "10");
  const shared = report(scene, "--ticks", "10", "--threads", "3", "--times");
  assert.deepEqual([shared.hash, shared.threads, shared.steps_ms.length], [hash, 3, 10]);
  assertRefused(sim(scene, "--threads", "0"), /--threads/);
});

test("prints the same hash at every lane width, and another for another tick", () => {
  const scene = makeScene("arena-300");
  const { hash } = report(scene, "--ticks", "60");
  assert.match(hash, /^[0-9a-f]{16}$/);
  for (const lanes of [1, 4, 8, 16]) {
    const run = report(scene, "--ticks", "60", "--lanes", String(lanes));
    assert.deepEqual([run.hash, run.lanes], [hash, lanes]);
    assert.ok(run.step_ms > 0);
  }
  assert.notEqual(report(scene, "--ticks", "61").hash, hash);
});

test("runs for as long as the scene says unless told otherwise", () => {
  assert.equal(report({ ...drop(), warmupTicks: 3, timedTicks: 4 }).ticks, 7);
  assertRefused(sim(drop()), /--ticks/);
});

test("--profile splits the step into stages", () => {
  const run = report(makeScene("pyramid-20"), "--ticks", "20", "--profile");
  assert.ok(run.stage_ms.solve > 0 && run.stage_ms.collide > 0);
  assert.ok(Object.values(run.stage_ms).reduce((a, b) => a + b) <= run.step_ms);
  assert.match(sim(drop(), "--ticks", "1", "--profile").stdout, /^ +solve +\d+\.\d+$/m);
});

test("reads a scene the same however it was saved", () => {
  const text = JSON.stringify(drop(), null, "\t");
  const utf16 = (content) => Buffer.from(content, "utf16le");
  const utf32 = Uint32Array.from(`\ufeff${text}`, (character) => character.codePointAt(0));
  const forms = {
    "byte order mark": `\ufeff${text}`,
    CRLF: `${text}\n`.replaceAll("\n", "\r\n"),
    comments: `// by hand\n${text} /* end */`,
    "UTF-16LE": utf16(`\ufeff${text}`),
    "UTF-16BE": utf16(`\ufeff${text}`).swap16(),
    "UTF-16 with no mark": utf16(text),
    "UTF-32": Buffer.from(utf32.buffer),
  };
  const { hash } = report(text, "--ticks", "3");
  for (const [form, content] of Object.entries(forms)) {
    assert.equal(report(content, "--ticks", "3").hash, hash, form);
  }
});

test("names the place and the cause of a wrong value", () => {
  const cases = [
    [(s) => delete s.bodies, /the scene: "bodies" is missing/],
    [(s) => s.bodies.push(null), /bodies\[1\]: expected an object, found null/],
    [(s) => s.bodies[0].position.pop(), /bodies\[0\]\.position: expected a list of 3 numbers/],
    [(s) => s.bodies[0].position.fill(Number.NaN), /bodies\[0\]\.position\[0\]: expected a number/],
    [(s) => Object.assign(s.bodies[0], { density: 1e40 }), /bodies\[0\]\.density: .*fits a float/],
    [(s) => Object.assign(s.bodies[0], { fricton: 1 }), /bodies\[0\]: unknown field "fricton"/],
    [
      (s) => Object.assign(s.bodies[0], { rotation: [0, 0, 0, 0] }),
      /bodies\[0\]: .*rotation.*zero/,
    ],
    [(s) => Object.assign(s.bodies[0].shape, { type: "\x1b[2J" }), /shape\.type: .*"\\u001b\[2J"/],
    [(s) => s.bodies[0].shape.half.fill(-1), /bodies\[0\]: .*half/],
    [(s) => s.impulses.push([[1, 0, 0, 0]]), /impulses\[2\]\[0\]\[0\]: expected a body's index/],
    [(s) => Object.assign(s, { dt: 0 }), /time.step/],
  ];
  for (const [damage, message] of cases) {
    const scene = drop();
    damage(scene);
    assertRefused(sim(scene, "--ticks", "1"), message);
  }
});

test("names the file and the cause when it holds no scene", () => {
  const text = JSON.stringify(drop(), null, 2);
  assertRefused(
    sim(text.slice(0, 100), "--ticks", "1"),
    /my scene\.json: not valid JSON.* line \d+/,
  );
  assertRefused(sim(text.replace('"dt"', '"dt": 1, "dt"'), "--ticks", "1"), /"dt" twice/);
  assertRefused(sim(Buffer.from(text, "utf16le").subarray(0, 99), "--ticks", "1"), /cut off/);
  assertRefused(sim("", "--ticks", "1"), /empty/);
  assertRefused(sim(`${"[".repeat(1e5)}${"]".repeat(1e5)}`, "--ticks", "1"), /expected an object/);
  assertRefused(spawn(join(folder, "absent.json")), /absent\.json: cannot be opened/);
  assertRefused(spawn(folder), /is a folder/);
});

test("refuses a joint that cannot be made, and options that make no sense", () => {
  const chains = makeScene("chains-1000");
  chains.joints[3].hinge = [1, -1];
  assertRefused(sim(chains), /joints\[3\]: hinge limits are inverted/);
  chains.joints[2].b = 5000;
  assertRefused(sim(chains), /joints\[2\]\.b: expected a body's index/);
  assertRefused(sim(drop(), "--ticks", "1", "--lanes", "3"), /--lanes/);
  assertRefused(sim(drop(), "--ticks", "-1"), /--ticks/);
  assertRefused(sim(drop(), "--ticks", "5", "--warmup", "5"), /leaves none/);
});
