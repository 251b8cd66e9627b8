// The benchmark's Retick adapter, through the harness. Nothing here judges a time.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";

const flags = "--engines retick --quick --repeats 1 --json".split(" ");
const output = execFileSync(process.execPath, ["bench/run.mjs", ...flags], { stdio: "pipe" });
const { results, unsupported, failures } = JSON.parse(output);

test("rolling back through the adapter changes no bits, with or without players", () => {
  const rows = results.map((row) => [row.scene, row.resimIdentical, row.replayIdentical]);
  assert.deepEqual(rows, [
    ["pyramid-20", true, undefined],
    ["chains-1000", true, undefined],
    ["arena-300", true, true],
  ]);
});

test("the wasm heap for arena-300 stays under 32 MB", () => {
  const { heapBytes } = results.find(({ scene }) => scene === "arena-300");
  assert.ok(heapBytes < 32e6, `${heapBytes} bytes`);
});

test("every quick scene runs", () => {
  assert.deepEqual([unsupported, failures], [[], []]);
});
