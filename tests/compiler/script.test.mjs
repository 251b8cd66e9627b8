// The compiled script: what it depends on, what it takes from its host, and how it maps to sources.
import assert from "node:assert/strict";
import { readFileSync, symlinkSync } from "node:fs";
import { SourceMap } from "node:module";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { compileRules, locate } from "../../client-wasm/dist/compiler/index.js";
import { compile, evaluate, library, run, standIn, write } from "./project.mjs";

const GAME = {
  "node_modules/legacy/index.js": `exports.each = (f) => [2, 1].sort((a, b) => a - b).map(f);
//# sourceMappingURL=data:application/json;base64,${btoa('{"version":3,"sources":["x.ts"],"mappings":"AAAA"}')}`,
  "tuning.json": '{\n  "name": "Zoë"\n}',
  "a b#%20é/index.ts": `// Fails on its fifth line.
export default function fail(text: string): never {
  const lines: string = \`one
two\`;
  throw new Error(lines + text);
}`,
  "rules.ts": `import { each } from "legacy";
import { defineGame, step } from "retick/rules";
import fail from "./a b#%20é/index.ts";
import tuning from "./tuning.json";

export default defineGame({
  step,
  tick() {
    each(() =>
      fail(String.raw\`
\` + tuning.name));
  },
});`,
};

const saved = (save) =>
  Object.fromEntries(Object.entries(GAME).map(([path, text]) => [path, save(text)]));

function thrownBy(work) {
  try {
    work();
  } catch (error) {
    return error;
  }
  assert.fail("nothing was thrown");
}

const frames = ({ stack }) =>
  [...stack.matchAll(/game\.js:(\d+):(\d+)/g)].map(([, line, column]) => [+line, +column]);

test("a stack trace leads back to the game's own files and lines", async () => {
  const { script, lines, sourceMap } = await compile(GAME);
  const error = thrownBy(evaluate(script).tick);
  assert.equal(error.message, "one\ntwo\nZoë");
  assert.deepEqual(
    frames(error).map((frame) => locate(lines, ...frame)),
    [
      { file: "a b#%20é/index.ts", line: 5 },
      { file: "rules.ts", line: 10 },
      undefined,
      { file: "rules.ts", line: 9 },
    ],
  );
  const [[line, column]] = frames(error);
  assert.deepEqual(locate(lines, line), { file: "a b#%20é/index.ts", line: 5 });
  assert.equal(locate(lines, 1, 1), undefined);
  assert.equal(locate(lines, script.split("\n").length, 1), undefined);

  const map = JSON.parse(sourceMap);
  const entry = new SourceMap(map).findEntry(line - 1, column - 1);
  assert.equal(decodeURIComponent(entry.originalSource), "a b#%20é/index.ts");
  assert.deepEqual([entry.originalLine, entry.originalColumn], [4, 8]);
  assert.equal(map.sourcesContent[map.sources.indexOf("rules.ts")], GAME["rules.ts"]);
});

test("the result does not depend on where the game or the package is", async () => {
  const { files, ...here } = await compile(GAME);
  const root = write(GAME, "other/placé #1");
  const link = join(dirname(root), "link");
  symlinkSync(root, link, "junction");
  const options = { root: link, library: standIn("deep/node_modules/retick/dist") };
  const { files: watched, ...there } = await compileRules(join(link, "rules.ts"), options);
  assert.deepEqual(there, here);
  assert.deepEqual(
    watched,
    Object.keys(GAME)
      .map((path) => join(root, path))
      .sort(),
  );
});

test("an entry named index does not take its folder's name into the script", async () => {
  const [one, other] = await Promise.all(
    ["one", "other"].map((name) =>
      compileRules(join(write({ "index.ts": "export default {};" }, name), "index.ts"), {
        library,
      }),
    ),
  );
  assert.equal(one.script, other.script);
});

for (const [name, save] of Object.entries({
  CRLF: (text) => text.replaceAll("\n", "\r\n"),
  "a byte-order mark": (text) => `\ufeff${text}`,
  "UTF-16": (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le"),
})) {
  test(`sources with ${name} give the same script and lines`, async () => {
    const [{ files: _, ...clean }, { files, ...other }] = await Promise.all(
      [GAME, saved(save)].map((each) => compile(each)),
    );
    assert.deepEqual(other, clean);
    await assert.rejects(compile({ "rules.ts": save("Date.now();\nexport default Date;") }), {
      message: /^rules\.ts:1:1: Date .*\nrules\.ts:2:16: Date /,
    });
  });
}

test("comments are not part of the script", async () => {
  const game = (note) =>
    `${note}\nexport default {\n  ${note}\n  tick() { return "// kept"; },\n};`;
  const { script } = await compile(game("/** Why. */"));
  assert.equal(script, (await compile(game(""))).script);
  assert.equal(evaluate(script).tick(), "// kept");
});

test("a binding is looked up once, in the host, and unused ones are left out", async () => {
  const { script } = await compile(GAME);
  const looked = [];
  const abi = new Proxy(
    {},
    { get: (_, name) => looked.push(name) && ((...args) => [name, ...args]) },
  );
  const game = evaluate(script, { abi });
  game.step(6);
  assert.deepEqual(game.step(7), [["worldStep", "runtime", 7], 2]);
  assert.deepEqual(
    looked.filter((name) => !name.startsWith("math")),
    ["worldStep"],
  );
});

test("console is the host's", async () => {
  const heard = [];
  const console = { warn: (...args) => heard.push(args) };
  await run('const { warn } = console; warn("a", 1); export default console.warn("b");', {
    abi: {},
    console,
  });
  assert.deepEqual(heard, [["a", 1], ["b"]]);
});

test("a game may use the names that the compiler does", async () => {
  const result = await run(`
    const Math = 1, console = 2, $host = 3, start = 4, game = 5, $prelude = 6, $return = 7;
    const inner = ($sortable: number) => [9, $sortable].sort((a, b) => a - b);
    export default [Math, console, $host, start, game, $prelude, $return, ...inner(8), game ** 3];`);
  assert.deepEqual(result, [1, 2, 3, 4, 5, 6, 7, 8, 9, 125]);
});

test("a missing entry is named", async () => {
  await assert.rejects(compile({ "other.ts": "" }), {
    name: "RulesError",
    message: "rules.ts:1:1: there is no such file",
  });
});

test("the manual's first example is accepted, and its second refused as it shows", async () => {
  const page = readFileSync("docs/deterministic-rules.md", "utf8").replaceAll("\r\n", "\n");
  const [accepted, refused] = [...page.matchAll(/```ts\n(.*?)```/gs)].map(([, code]) => code);
  assert.equal((await run(`${accepted}\nexport default SPAWNS;`)).length, 8);
  const message = page.match(/```text\n(.*?)\n```/s)[1];
  await assert.rejects(compile(refused), { message });
});
