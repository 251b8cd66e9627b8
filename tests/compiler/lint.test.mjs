// What the compiler refuses, where it says so, and the look-alikes that it must let through.
import assert from "node:assert/strict";
import { test } from "node:test";
import { RulesError } from "../../client-wasm/dist/compiler/index.js";
import { compile } from "./project.mjs";

async function refusal(files) {
  const error = await compile(files).then(
    () => assert.fail("the rules were accepted"),
    (error) => error,
  );
  assert.ok(error instanceof RulesError, error);
  return error;
}

const MODULE = `import { table } from "retick/rules"; import { shared } from "./shared.ts";
let count = 0; const state = { n: 0, list: [1], seen: new Set() }; const list = [{ hp: 1 }];
const map = new Map(); const floats = new Float32Array(3); const grid = [new Set()]; const M = Math;
const made = Array.from({ length: 3 }); const word = /a/g; class Pool { static size = 0 }
const frozen = Object.freeze({ list: [] }); const ours = table(); const vec = { add: (a) => a, fill() {} };
class Vector { add(other) { return other; } } const UP = new Vector(); const TEN = 10;
export default function tick(x, player) {`;
const FILES = { "shared.ts": "export const shared = { n: 0 };" };
const LINE = MODULE.split("\n").length + 1;
const inTick = (statement) => ({ ...FILES, "rules.ts": `${MODULE}\n${statement}\n}` });

const changes = (name) =>
  new RegExp(`^this changes ${name}, which a rollback cannot undo; keep it`);

const REFUSED = [
  ["x(Date.now())", /^Date reads a clock.*count world\.tick$/],
  ["x(new Date())", /^Date reads a clock/],
  ["x(performance.now())", /^performance reads a clock/],
  ["setTimeout(x, 5)", /^setTimeout runs by a clock.*use the game's timers/],
  ["setInterval(x, 5)", /^setInterval runs by a clock/],
  ["requestAnimationFrame(x)", /^requestAnimationFrame runs by a clock/],
  ["x(Math.random())", /^Math\.random differs for each player; use world\.random$/],
  ['x(Math["random"])', /^Math\.random/],
  ["x(M.random())", /^Math\.random/],
  ["const { random: roll } = Math; x(roll)", /^Math\.random/],
  ["x(Math.sumPrecise(x))", /^Math\.sumPrecise is missing in some engines/],
  ["crypto.getRandomValues(x)", /^crypto differs for each player; use world\.random$/],
  ["x(x.toLocaleString())", /^toLocaleString depends on each player's language; use toString$/],
  ["x(x?.toLocaleUpperCase())", /^toLocaleUpperCase depends .* use toUpperCase$/],
  ["x(x.localeCompare(player))", /^localeCompare depends .* compare with < and >$/],
  ["x(new Intl.Collator())", /^Intl depends on each player's language; format text in the page$/],
  ["x(async () => 1)", /^an async function would run outside the tick; keep the work in state/],
  ["x({ async go() {} })", /^an async function/],
  ["x(Promise.resolve())", /^Promise would run outside the tick/],
  ["queueMicrotask(x)", /^queueMicrotask would run outside the tick/],
  ['x(import("./shared.ts"))', /^import\(\) loads code outside the tick; use an import statement$/],
  ["x(import.meta.url)", /^import\.meta differs/],
  ["try { x() } catch {}", /^try can catch what only one engine throws; test for the bad case/],
  ["try { x() } finally { x() }", /^try /],
  ["x(new WeakRef(x))", /^WeakRef depends on when garbage is collected; keep an id instead$/],
  ["x(new FinalizationRegistry(x))", /^FinalizationRegistry depends on when garbage/],
  ['eval("1")', /^eval runs code that cannot be checked; write an ordinary function$/],
  ['x(new Function("1"))', /^Function runs code that cannot be checked/],
  ["x(globalThis.score)", /^globalThis differs between the server and each browser; import/],
  ["x(typeof window)", /^window differs/],
  ["x(fetch(x))", /^fetch is not defined in rules.*declare or import it, or use it in the page$/],
  ["x({ mispelt })", /^mispelt is not defined in rules/],
  ["x($host)", /^\$host is not defined in rules/],
  ["x(require(x))", /^require is not defined in rules/],
  [
    "console.table(x)",
    /^console\.table is missing on the server; use console\.log, warn or error$/,
  ],
  ["x(x.toString(2))", /^toString with a radix other than 10 differs.*use decimal digits$/],
  ["x(x.toString(player))", /^toString with a radix/],
  ["x(new Error().stack)", /^an error's stack differs between engines; throw the error/],
  ["const made = new RangeError(); x(made.stack)", /^an error's stack/],
  ["const { stack } = Error(); x(stack)", /^an error's stack/],
  ["Error.captureStackTrace(x)", /^an error's stack/],
  ["x(class extends Array { go() { super.sort(x) } })", /^super\.sort is the engine's own/],
  ["const { sort } = Array.prototype; x(sort)", /^this sort is the engine's own.*call list\.sort/],
  ["count = 1", changes("count")],
  ["count++", changes("count")],
  ["count **= 2", changes("count")],
  ["count ||= 2", changes("count")],
  ["[x, { a: count = 1 }] = x", changes("count")],
  ["for (count of x);", changes("count")],
  ["x(() => () => --count)", changes("count")],
  ["x(class { id = count++ })", changes("count")],
  ["state.n += 1", changes("state")],
  ["list[0].hp **= 2", changes("list")],
  ["delete state[x]", changes("state")],
  ["shared.n++", changes("shared")],
  ["Pool.size++", changes("Pool")],
  ["const first = list[0]; first.hp--", changes("list")],
  ["const { list: inner } = state; inner.length = 0", changes("state")],
  ["for (const each of list) each.hp = 0", changes("list")],
  ["list.push(x)", changes("list")],
  ["x(list.sort())", changes("list")],
  ["x(state.list?.pop())", changes("state")],
  ["x(state.seen.add(x))", changes("state")],
  ["x(grid[x].delete(x))", changes("grid")],
  ["map.set(x, x)", changes("map")],
  ["floats.fill(0)", changes("floats")],
  ["x(made.shift())", changes("made")],
  ["frozen.list.push(x)", changes("frozen")],
  ["UP.add(x)", changes("UP")],
  ["x(word.test(x))", changes("word")],
  ["Object.assign(state, x)", changes("state")],
  ["Math.sin = x", changes("Math")],
];

for (const [statement, message] of REFUSED) {
  test(`refused: ${statement}`, async () => {
    const { problems } = await refusal(inTick(statement));
    assert.deepEqual(
      problems.map(({ file, line }) => [file, line]),
      [["rules.ts", LINE]],
    );
    assert.match(problems[0].message, message);
  });
}

test("what only looks like a refused construct is accepted", async () => {
  const { script } = await compile(
    inTick(`
      const Date = { now: () => 1 }; x(Date.now(), x.random(), x.setTimeout, "Math.random()");
      { let count = 0; count++; const state = { n: 0 }; state.n++; const list = []; list.push(1); }
      player.state.stack = player.state.stack + 1;
      x(x.toString(), x.toString(10), x.toString(TEN), x.toFixed(2));
      x([...list].sort(), list.toSorted(), list.slice().reverse(), map.get(x), word.source);
      const copy = { ...state }; copy.n++; const { n, ...rest } = state; rest.n = n;
      let best = state; best = player; best.n = 1;
      let { n: local } = state; local++;
      x(Object.assign({}, state), UP.add(x)); vec.add(x); vec.fill(); ours.set(x);
      x(function* () { yield new.target; }, arguments, new WeakMap()); console.warn(x);
      const { sort } = player; x(sort);
      throw new RangeError("accepted");`),
  );
  assert.match(script, /"accepted"/);
});

test("a module may build its tables as it loads, and unreached code is not held against it", async () => {
  const { script } = await compile({
    "shared.ts": "export const size = 3; export const forThePage = () => Date.now();",
    "rules.ts": `import type { Mesh } from "three"; import { Match } from "retick";
      import { size } from "./shared.ts";
      enum Team { Red } namespace Tuning { export const speed = 2; }
      const squares: (number | Mesh | Match)[] = []; let total = 0;
      for (let i = 0; i < size; i++) { squares.push(i * i); total += i; }
      class Ids { static next = 0; static { Ids.next++; } }
      export default { squares, total, Team, Tuning, Ids };`,
  });
  assert.doesNotMatch(script, /Date/);
});

const AT_THE_TOP = [
  ['import "retick";', /^"retick" is not for rules; import from "retick\/rules"/],
  ['import "retick/three";', /^"retick\/three" is not for rules/],
  ['import "node:fs";', /^"node:fs" is part of Node, and rules also run in browsers/],
  ['import "path";', /^"path" is part of Node/],
  ['import "three";', /^"three" draws, and rules also run on the server; import it in the page/],
  ['import "@babylonjs/core";', /^"@babylonjs\/core" draws/],
  ['import "./absent.ts";', /^Could not resolve "\.\/absent\.ts"/],
  ['import { nope } from "retick/rules"; nope();', /^No matching export in "retick\/rules"/],
  ["const a = ;", /^Unexpected ";"/],
  ["await 1;", /^await would run outside the tick/],
  ["for await (const x of []) x();", /^await would run outside the tick/],
  ["Array.prototype.last = 1;", /^this changes Array, which the page shares; write a function/],
  ["class Ids { static n = 0; id() { return Ids.n++; } } new Ids();", changes("Ids")],
];

for (const [statement, message] of AT_THE_TOP) {
  test(`refused: ${statement}`, async () => {
    const { problems } = await refusal(`export default 1;\n${statement}`);
    assert.deepEqual(
      problems.map(({ file, line }) => [file, line]),
      [["rules.ts", 2]],
    );
    assert.match(problems[0].message, message);
  });
}

test("a file with no default export is told what to add", async () => {
  const { message } = await refusal("export const game = 1;");
  assert.match(message, /^rules\.ts:1:1: there is no default export; .* export default defineGame/);
});

test("every problem of every file is reported at once, in order, with the files to watch", async () => {
  const { problems, message, files } = await refusal({
    "node_modules/dice/index.js": "var n = 0;\nexports.roll = function () {\n  return n++;\n};",
    "lib/clock.ts": "let n: number = 0;\nexport const now = () => [n++, 'é', Date.now()];",
    "rules.ts": `import { roll } from "dice";\nimport { now } from "./lib/clock.ts";
/* é */ import "three";\nlet n = 0;\nexport default () => {\n\tn = roll(now(), Math.random());\n};`,
  });
  assert.deepEqual(
    problems.map(
      ({ file, line, column, message }) => `${file}:${line}:${column} ${message.slice(0, 15)}`,
    ),
    [
      "lib/clock.ts:2:27 this changes n,",
      "lib/clock.ts:2:37 Date reads a cl",
      "node_modules/dice/index.js:3:10 this changes n,",
      'rules.ts:3:16 "three" draws, ',
      "rules.ts:6:2 this changes n,",
      "rules.ts:6:18 Math.random dif",
    ],
  );
  assert.equal(message.split("\n").length, 6);
  assert.equal(files.length, 3);
});
