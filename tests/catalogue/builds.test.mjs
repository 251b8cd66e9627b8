// The catalogue as wasm, beyond what the matrix asks of it.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { nativeRunner } from "../../ci/matrix/native.mjs";
import { inNode, wasmRunner } from "../../ci/matrix/wasm.mjs";
import { ROOT, scratch } from "../host/program.mjs";

const native = nativeRunner(join(ROOT, "build/bin"));
const wasm = wasmRunner(join(ROOT, "build/wasm/bin"), inNode);

test("wasm gives the native hash for 10,000 ticks of a character steering through a bowl", async (t) => {
  const trace = ["trace", "--scene", "bowl", "--ticks", "10000"];
  const expected = await native.catalogue(trace, scratch(t));
  const actual = await wasm.catalogue(trace, scratch(t));
  assert.equal(actual.length, 10_001);
  assert.equal(
    expected.find((line, i) => line !== actual[i]),
    undefined,
  );
});

test("wasm keeps promises 1 to 5 on every scene", async (t) => {
  assert.ok((await wasm.catalogue(["check"], scratch(t))).includes("yard keeps promises 1 to 5"));
});
