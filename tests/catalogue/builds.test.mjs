// Promise 1 across builds: native and wasm, optimised and not, give the same hash on every tick.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, test } from "node:test";
import { fileURLToPath } from "node:url";

const built = (path) => fileURLToPath(new URL(`../../build/${path}`, import.meta.url));
const REFERENCE = "native optimised";
const BUILDS = {
  [REFERENCE]: [built("bin/retick_catalogue")],
  "native unoptimised": [built("bin/retick_catalogue_unoptimised")],
  "wasm optimised": [process.execPath, built("wasm/bin/retick_catalogue.cjs")],
  "wasm unoptimised": [process.execPath, built("wasm/bin/retick_catalogue_unoptimised.cjs")],
};

function spawn(build, args) {
  const [program, ...first] = BUILDS[build];
  return spawnSync(program, [...first, ...args], { encoding: "utf8", maxBuffer: 1 << 26 });
}

function run(build, ...args) {
  const { status, stdout, stderr, error } = spawn(build, args);
  assert.equal(status, 0, `${build}: ${error ?? stderr}`);
  return stdout.trim().split(/\r?\n/);
}

/** The first record and field in which a build differs from the reference. */
function explain(build, scene, tick) {
  const folder = mkdtempSync(join(tmpdir(), "retick-"));
  try {
    const files = [REFERENCE, build].map((name) => {
      const file = join(folder, name);
      run(name, "save", file, "--scene", scene, "--ticks", tick);
      return file;
    });
    return spawn(REFERENCE, ["diff", ...files]).stderr.trim() || "only the hashes differ";
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const references = new Map();

/** Returns the number of hashes compared. */
function compareTraces(build, ...options) {
  const key = options.join(" ");
  if (!references.has(key)) references.set(key, run(REFERENCE, "trace", ...options));
  const expected = references.get(key);
  const actual = run(build, "trace", ...options);
  const wrong = expected.find((line, i) => line !== actual[i]);
  if (wrong) {
    const [scene, tick] = wrong.split(" ");
    assert.fail(`scene ${scene}, ${build}, tick ${tick}: ${explain(build, scene, tick)}`);
  }
  return expected.length;
}

for (const build of Object.keys(BUILDS)) {
  const skip = build.endsWith("unoptimised") && !process.env.RETICK_LONG_TESTS && "./dev test long";
  describe(build, { skip }, () => {
    test("is the build that it claims to be", () => {
      assert.deepEqual(run(build, "build"), [build]);
    });
    if (build === REFERENCE) return;

    test("gives the reference hash on every tick of every scene", () => {
      assert.ok(compareTraces(build) > 2000);
    });

    const ticks = 10_000;
    test(`gives the reference hash for ${ticks} ticks of a character steering through a bowl`, () => {
      assert.equal(compareTraces(build, "--scene", "bowl", "--ticks", String(ticks)), ticks + 1);
    });
  });
}

test("wasm keeps promises 1 to 5 on every scene", () => {
  assert.ok(run("wasm optimised", "check").includes("yard keeps promises 1 to 5"));
});
