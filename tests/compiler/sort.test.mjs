// The sort that rules get: the language's own for a sound comparator, and one order for any other.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { runInNewContext } from "node:vm";
import { compile, run, write } from "./project.mjs";

const ours = await run(`export default {
  sort: (list, compare) => list.sort(compare),
  toSorted: (list, compare) => list.toSorted(compare),
};`);

test("with a sound comparator it equals the engine's stable sort, at every length", () => {
  const compare = (a, b) => a.key - b.key;
  for (let length = 0; length < 200; length++) {
    const list = Array.from({ length }, (_, i) => ({ i, key: (i * i * 7 + length) % 11 }));
    const before = [...list];
    const expected = list.toSorted(compare);
    assert.deepEqual(ours.toSorted(list, compare), expected);
    assert.deepEqual(list, before);
    assert.equal(ours.sort(list, compare), list);
    assert.deepEqual(list, expected);
  }
});

test("undefined, holes, typed arrays and the default order are as the language has them", () => {
  const lists = [
    () => Object.assign(new Array(7), { 1: 10, 2: undefined, 4: 9, 5: 100 }),
    () => Float32Array.of(10, 9, 100, -1),
    () => BigInt64Array.of(10n, 9n, 100n),
  ];
  for (const make of lists) {
    for (const compare of [undefined, (a, b) => Number(b - a)]) {
      assert.deepEqual(ours.sort(make(), compare), make().sort(compare));
      assert.deepEqual(ours.toSorted(make(), compare), make().toSorted(compare));
    }
  }
  assert.throws(() => ours.sort([2, 1], "up"), TypeError);
  assert.throws(() => ours.sort(undefined), TypeError);
});

test("it is used however sort is called, and a sort of the game's own is left alone", async () => {
  // V8 leaves a list as it is when its comparator gives only booleans.
  const sloppy = (a, b) => a > b;
  assert.deepEqual([3, 1, 2].sort(sloppy), [3, 1, 2]);
  assert.deepEqual([...ours.sort(runInNewContext("[3, 1, 2]"), sloppy)], [1, 2, 3]);

  const game = await run({
    "node_modules/order/index.js": "module.exports = (list, by) => list.sort(by);",
    "rules.ts": `import order from "order";
    class Own extends Array { sort() { return "own"; } }
    export default (by, list, none) => ({
      sorted: [
        list().sort(by), list()["sort"](by), list()?.sort(by), list().sort?.(by), (none, list()).sort(by),
        ({ list })?.list().sort(by), ({ list })?.list()["toSorted"](by), (none ?? list()).sort(by),
        list().sort(() => 0).sort(by), Array.prototype.sort.call(list(), by),
        [].toSorted.apply(list(), [by]), [...Int8Array.from(list()).sort(by)], order(list(), by),
      ],
      skipped: [none?.sort(by), none?.a.b.sort(by).length, none?.().toSorted(by)],
      own: [({ n: "own", sort() { return this.n; } }).sort(), new Own().sort(), ({ sort: "own" }).sort,
        ((o) => (o.sort = "own", o.sort))({}), new ({ sort: String }).sort("own").valueOf()],
    });`,
  });
  assert.deepEqual(
    game(sloppy, () => [3, 1, 2]),
    {
      sorted: Array(13).fill([1, 2, 3]),
      skipped: Array(3).fill(undefined),
      own: Array(5).fill("own"),
    },
  );
});

test("comparators that contradict themselves give one order in V8 and QuickJS", async () => {
  const orders = `[5, 9, 33, 200].flatMap((length) => {
    const list = Array.from({ length }, (_, i) => (i * 37) % 101);
    let calls = 0;
    const comparators = [() => -1, (a, b) => a < b, (a, b) => ((a * b) % 3) - 1, () => (calls++ % 3) - 1];
    return comparators.flatMap((by) => [list.toSorted(by), [...Uint8Array.from(list).sort(by)]]);
  })`;
  const inBoth = (expression) => {
    const root = write({ "main.js": `console.log(JSON.stringify(${expression}));` });
    return [process.execPath, "qjs"].map((engine) =>
      execFileSync(engine, [join(root, "main.js")], { encoding: "utf8" }),
    );
  };
  assert.notEqual(...inBoth(orders));
  const { script } = await compile(`export default ${orders};`);
  assert.equal(...inBoth(`${script}({ abi: {} })`));
});
