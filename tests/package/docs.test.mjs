// The examples of docs/engine-api.md, run as they are printed.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";

test("the engine's examples run and print what the page says", () => {
  const page = readFileSync("docs/engine-api.md", "utf8");
  const [rollback, components] = [...page.matchAll(/```js\r?\n(.*?)```/gs)].map(([, input]) =>
    execFileSync(process.execPath, ["--input-type=module"], { input, encoding: "utf8" }),
  );
  assert.match(rollback, /\d+n$/m);
  assert.equal(components, "{ points: 10, home: [ 0, 0, 0 ] }\n");
});
