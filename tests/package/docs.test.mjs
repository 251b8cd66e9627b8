// The manual against the package: its examples run, and its reference is the source's.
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

test("the API reference is up to date, and has every name that the package exports", async () => {
  execFileSync(process.execPath, ["tools/api-reference.mjs", "--check"]);
  for (const page of ["retick", "rules", "three", "node"]) {
    const text = readFileSync(`docs/api/${page}.md`, "utf8");
    for (const name of Object.keys(await import(page === "retick" ? page : `retick/${page}`))) {
      assert.match(text, new RegExp(`^### ${name}$|\\[${name}\\]`, "m"));
    }
  }
});
