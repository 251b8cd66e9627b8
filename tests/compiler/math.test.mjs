// The Math that rules get, through the real wasm module. One oracle is V8's own Math, which shares
// no code with it. The other is long arithmetic, since V8's pow can be hundreds of units out.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { longPow } from "./long-pow.mjs";
import { run } from "./project.mjs";

const ours = await run("export default Math;");

const UNARY = `sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh
  exp expm1 log log2 log10 log1p cbrt`.split(/\s+/);
const BINARY = ["atan2", "pow", "hypot"];
const SAMPLES = process.env.RETICK_LONG_TESTS ? 500_000 : 5_000;

/** How many doubles apart. Zeros, infinities and NaN must be the very same. */
function ulps(actual, expected) {
  if (Object.is(actual, expected)) return 0;
  if (!Number.isFinite(actual - expected) || actual === expected) return Infinity;
  const [a, b] = new BigInt64Array(Float64Array.of(actual, expected).buffer);
  return Math.abs(Number(a - b));
}

function oracle(name, ...args) {
  const result = Math[name](...args);
  const ordinary = [result, ...args].every((x) => Number.isFinite(x) && x !== 0);
  if (name !== "pow" || !ordinary) return result;
  return Math.sign(result) * longPow(Math.abs(args[0]), args[1]);
}

function check(name, ...args) {
  const [actual, expected] = [ours[name](...args), oracle(name, ...args)];
  if (ulps(actual, expected) <= 4) return;
  assert.fail(
    `${name}(${args.map((x) => (Object.is(x, -0) ? "-0" : x))}) is ${actual}, not ${expected}`,
  );
}

let seed = 1;
function random() {
  seed = (seed * 48271) % 2147483647;
  return seed / 2147483647;
}

const SPREADS = [
  () => random(),
  () => random() * 30,
  () => random() * 750,
  () => 1 + (random() - 0.5) * 2 ** (-52 * random()),
  () => 2 ** (70 * random() - 60),
  () => 2 ** (2098 * random() - 1074),
];
const sample = () => (random() < 0.5 ? -1 : 1) * SPREADS[Math.floor(random() * SPREADS.length)]();

const EDGES = [0, Number.MIN_VALUE, 2 ** -54, 0.5, 1, 2, 3, 20, 709.78, 710.4, 745.1, 2 ** 28]
  .concat(2 ** 53 - 1, 2 ** 53, Number.MAX_VALUE, Infinity, NaN)
  .flatMap((x) => [x, -x]);

for (const name of UNARY) {
  test(`${name} is accurate, and has JavaScript's special cases`, () => {
    for (const x of [...EDGES, "0.5", null, undefined]) check(name, x);
    for (let i = 0; i < SAMPLES; i++) check(name, sample());
  });
}

for (const name of BINARY) {
  test(`${name} is accurate, and has JavaScript's special cases`, () => {
    for (const x of EDGES) for (const y of EDGES) check(name, x, y);
    for (let i = 0; i < SAMPLES; i++) check(name, sample(), sample());
  });
}

test("pow stays accurate up to overflow, where the logarithm's error is magnified most", () => {
  for (let i = 0; i < SAMPLES; i++) {
    const base = Math.abs(sample());
    check("pow", base, ((2 * random() - 1) * 700) / Math.log(base));
  }
});

test("hypot takes any number of arguments", () => {
  for (let count = 0; count < 8; count++) check("hypot", ...Array.from({ length: count }, sample));
  check("hypot", NaN, 1, 1, -Infinity);
  check("hypot", 1, undefined);
  assert.equal(ours.hypot(2, 3, 6), 7);
});

test("a result that is a whole number is exact", () => {
  for (let base = -100n; base <= 100n; base++) {
    for (let n = 0n; n < 54n && (base ** n) ** 2n <= 2n ** 106n; n++) {
      assert.equal(ours.pow(Number(base), Number(n)), Number(base ** n));
    }
    assert.equal(ours.cbrt(Number(base ** 3n)), Number(base));
    assert.equal(ours.pow(Number(base ** 2n), 0.5), Math.abs(Number(base)));
  }
  for (let n = -1074, power = Number.MIN_VALUE; n <= 1023; n++, power *= 2) {
    assert.equal(ours.pow(2, n), power);
    assert.equal(ours.log2(power), n);
  }
  for (let n = -300; n <= 300; n++) assert.equal(ours.log10(Number(`1e${n}`)), n);
});

/** A host whose every function names itself. */
const marking = {
  runtime: "rt",
  abi: new Proxy(
    {},
    {
      get:
        (_, name) =>
        (...args) =>
          `${name}(${args})`,
    },
  ),
};

test("inexact maths goes to the host however it is reached, in dependencies too", async () => {
  const results = await run(
    {
      "node_modules/curve/index.js": "var sine = Math.sin; exports.ease = (x) => sine(x);",
      "rules.ts": `import { ease } from "curve";
      import { unlinted } from "retick/rules";
      const { sin } = Math, alias = Math, name = "nis".split("").reverse().join("");
      const through = (math) => math.sin(1);
      export default [sin(1), alias.sin(1), Math[name](1), through(Math), [1].map(Math.sin)[0],
        Math.sin.call(null, 1), Reflect.get(Math, "sin")(1), ease(1), unlinted(1)[1]];`,
    },
    marking,
  );
  assert.deepEqual(results, Array(9).fill("mathSin(rt,1)"));
});

test("** and **= go to the host, evaluate their operands once, and still take bigints", async () => {
  const game = await run(
    `import { unlinted } from "retick/rules";
    class Box { #x = 2; grow() { return (this.#x **= 0.3); } }
    export default () => {
      let x = 2, i = 0;
      const list = [2];
      return [2 ** 0.3, (x **= 0.3), (list[i++] **= 0.3), new Box().grow(), unlinted(2)[2],
        i, 2n ** 64n, 2 ** 32, (10 ** 3).toFixed(), (i + 2) ** 2];
    };`,
    marking,
  );
  const powers = Array(5).fill("mathPow(rt,2,0.3)");
  assert.deepEqual(game(), [...powers, 1, 18446744073709551616n, 4294967296, "1000", 9]);
});

test("a Math.random that the lint cannot see throws when it is called", async () => {
  const game = await run("export default (name) => Math[name]();");
  assert.throws(() => game("random"), /Math\.random differs for each player; use world\.random/);
});

test("the fixture for comparing engines uses all of Math, and gives finite numbers", async () => {
  const fixture = readFileSync("tests/compiler/fixtures/every-math.ts", "utf8");
  const unused = Object.keys(ours).filter((name) => !new RegExp(`\\b${name}\\b`).test(fixture));
  assert.deepEqual(unused, ["random"]);
  const everyMath = await run(`${fixture}\nexport default everyMath;`);
  for (const x of [0, 0.3, -7, 1e6, -1e6]) {
    for (const y of [0, -19.5, 1e6])
      assert.ok(everyMath(x, y).every(Number.isFinite), `${x}, ${y}`);
  }
});
