// The matrix must fail, and say where, when a target is wrong.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { findMismatches, nameField, readGolden } from "../../ci/matrix/check.mjs";
import { nativeRunner } from "../../ci/matrix/native.mjs";
import { ROOT } from "../host/program.mjs";

test("a wrong, missing or extra tick or scene is a mismatch", () => {
  const golden = { hashes: new Map([["a", ["0", "1", "2", "3", "4"]]]) };
  const lines = ["a 0 0", "a 1 1", "a 2 2", "a 3 3", "a 4 4"];
  const found = (given, resumed = false) =>
    findMismatches(given, golden, resumed).map(({ scene, tick }) => `${scene} ${tick}`);
  assert.deepEqual(found(lines), []);
  assert.deepEqual(found(lines.slice(2), true), []);
  assert.deepEqual(found(lines.with(3, "a 3 9")), ["a 3"]);
  assert.deepEqual(found(lines.slice(0, 4)), ["a 4"]);
  assert.deepEqual(found(lines.slice(3), true), ["a 2"]);
  assert.deepEqual(found([...lines, "a 5 5", "b 0 0"]), ["a 5", "b 0"]);
  assert.deepEqual(found([]), ["a 0"]);
});

test("a mismatch is put down to a record and a field", async () => {
  const right = nativeRunner(join(ROOT, "build/bin"));
  const late = { catalogue: (args, folder) => right.catalogue([...args, "--ticks", "31"], folder) };
  const [golden, mismatch] = [await readGolden(), { scene: "bowl", tick: 30 }];
  assert.match(
    await nameField(mismatch, golden, late, right),
    /^record \$.*, field \w+: expected /,
  );
  assert.equal(await nameField(mismatch, golden, right, late), "no build gives the golden hash");
});
