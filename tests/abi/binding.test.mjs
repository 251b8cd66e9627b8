// The generated glue and binding, through a module that has every kind of type.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Runtime } from "../../client-wasm/src/abi/runtime.ts";
import * as abi from "./generated/sample.ts";

const WASM = new URL("../../build/wasm/bin/sample.wasm", import.meta.url);

async function newDepot() {
  const rt = await Runtime.load(WASM);
  return { rt, depot: abi.depotCreate(rt, "north") };
}

test("a value of every kind comes back as it went in", async () => {
  const { rt, depot } = await newDepot();
  const parcel = {
    fragile: false,
    serial: 2n ** 64n - 1n,
    weight: 65535,
    owner: 2 ** 48 - 1,
    mood: "veryCross",
    size: [0.5, -4, 2 ** 100],
    floor: -(2 ** 31),
    contents: Uint8Array.of(0, 255, 7),
    figures: [{ type: "circle", radius: 0.1 }, undefined, { type: "label", text: "\ufeffé\0🎲" }],
    seal: { radius: 1e300 },
    wheel: { radius: 3 },
  };
  abi.depotStore(rt, depot, parcel);
  assert.deepEqual(abi.depotParcel(rt, depot, 0), parcel);
  assert.deepEqual(abi.depotParcels(rt, depot), [parcel]);
});

test("a field that is left out has its C++ default, which a parent may override", async () => {
  const { rt, depot } = await newDepot();
  abi.depotStore(rt, depot, { figures: [{ type: "circle" }], seal: {}, wheel: {} });
  assert.deepEqual(abi.depotParcel(rt, depot, 0), {
    fragile: true,
    serial: 9n,
    weight: 300,
    owner: 0,
    mood: "calm",
    size: [1, 2, 3],
    floor: -1,
    contents: new Uint8Array(),
    figures: [{ type: "circle", radius: 2 }],
    seal: { radius: 2 },
    wheel: { radius: 5 },
  });
});

test("vectors are passed in order, from any kind of array", async () => {
  const { rt } = await newDepot();
  assert.deepEqual(abi.cross(rt, [1, 2, 3], Float32Array.of(4, 5, 6)), [-3, 6, -3]);
});

test("a C++ error is thrown with its code and message", async () => {
  const { rt, depot } = await newDepot();
  assert.throws(() => abi.depotParcel(rt, depot, 4), {
    name: "RetickError",
    code: "notFound",
    message: "north has no parcel 4",
  });
  assert.throws(() => abi.depotCreate(rt, ""), { code: "invalidArgument" });
  assert.throws(() => abi.depotName(rt, 0), { message: "depot is null" });
});

test("a value that wasm would convert in silence is refused by name", async () => {
  const { rt, depot } = await newDepot();
  const cases = [
    [{ weight: 65536 }, "weight must be a whole number from 0 to 65535, not 65536"],
    [{ floor: 1.5 }, /^floor must be a whole number/],
    [{ serial: -1n }, /^serial must be a whole number/],
    [{ fragile: "no" }, 'fragile must be true or false, not "no"'],
    [{ mood: "toString" }, 'mood must be one of calm, veryCross, not "toString"'],
    [{ size: [1, 2] }, "size must be an array of 3, not an array of 2"],
    [{ size: { x: 1, y: 2, z: 3 } }, "size must be an array of 3, not an object"],
    [{ size: [1, null, 3] }, "size must be a number, not null"],
    [{ contents: [1] }, /^contents must be a Uint8Array/],
    [{ figures: 3 }, "figures must be an array, not 3"],
    [{ figures: [{ type: "star" }] }, /must be one of circle, label, not "star"$/],
    [{ figures: [{ type: "label" }] }, "text must be a string, not undefined"],
    [{ wheel: null }, "wheel must be an object, not null"],
    ...[-1, 0.5, 2 ** 53, Number.NaN].map((owner) => [{ owner }, /^owner is not a whole number/]),
  ];
  for (const [parcel, message] of cases) {
    assert.throws(() => abi.depotStore(rt, depot, parcel), { code: "invalidArgument", message });
  }
  assert.deepEqual(abi.depotParcels(rt, depot), []);
});

test("arguments survive the memory growing in the middle of a call", async () => {
  const { rt, depot } = await newDepot();
  const before = rt.heapBytes;
  const contents = new Uint8Array(3 * before).map((_, i) => i % 251);
  const figures = [{ type: "label", text: "x".repeat(40_000) }];
  abi.depotStore(rt, depot, { weight: 1, contents, figures, seal: { radius: 7 } });
  assert.ok(rt.heapBytes > before);
  const stored = abi.depotParcel(rt, depot, 0);
  assert.deepEqual([stored.weight, stored.figures, stored.seal], [1, figures, { radius: 7 }]);
  assert.ok(Buffer.from(stored.contents).equals(contents));
});

test("calls leave no memory behind, whether they succeed or throw", async () => {
  const { rt, depot } = await newDepot();
  const numbers = Float64Array.from({ length: 20_000 }, (_, i) => i / 3);
  const contents = new Uint8Array(100_000);
  const round = () => {
    assert.equal(abi.echo(rt, numbers).at(-1), 19_999 / 3);
    assert.throws(() => abi.depotStore(rt, depot, { contents, figures: null }));
    const other = abi.depotCreate(rt, "south");
    abi.depotStore(rt, other, { contents });
    abi.depotDestroy(rt, other);
  };
  for (let i = 0; i < 5; i++) round();
  const warm = rt.heapBytes;
  for (let i = 0; i < 100; i++) round();
  assert.equal(rt.heapBytes, warm);
});

test("a callback gets each value and may call back in", async () => {
  const { rt, depot } = await newDepot();
  for (const weight of [4, 5]) abi.depotStore(rt, depot, { weight });
  const seen = [];
  abi.depotVisit(rt, depot, (parcel) => seen.push(`${abi.depotName(rt, depot)} ${parcel.weight}`));
  assert.deepEqual(seen, ["north 4", "north 5"]);
});

test("what a callback throws fails the call, as its cause", async () => {
  const { rt, depot } = await newDepot();
  abi.depotStore(rt, depot, {});
  const cause = new RangeError("too heavy");
  const visitor = () => {
    throw cause;
  };
  assert.throws(() => abi.depotVisit(rt, depot, visitor), {
    code: "rulesFailed",
    message: /RangeError: too heavy$/,
    cause,
  });
  assert.equal(abi.depotName(rt, depot), "north");
});

test("a failed internal check prints its condition and traps", async (t) => {
  const { rt } = await newDepot();
  const printed = t.mock.method(console, "error", () => {});
  assert.throws(() => abi.failCheck(rt), WebAssembly.RuntimeError);
  assert.match(printed.mock.calls[0].arguments[0], /check failed: 2 \+ 2 == 5$/);
});

test("a file that is missing, not wasm or not ours is refused with the cause", async () => {
  await assert.rejects(Runtime.load("no/such.wasm"), { code: "io", message: /no\/such\.wasm/ });
  await assert.rejects(Runtime.load(import.meta.url), { code: "unsupported", message: /not wasm/ });
  const empty = Uint8Array.of(0, 0x61, 0x73, 0x6d, 1, 0, 0, 0);
  await assert.rejects(Runtime.load(empty), { message: /not a Retick module/ });
});
