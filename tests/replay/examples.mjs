// The example replays, and the npm package's command with no native program.
import assert from "node:assert/strict";
import { join } from "node:path";
import { ROOT, retick, start } from "../host/program.mjs";

export const example = (name) => join(ROOT, `tests/matrix/replays/${name}.replay`);
export const fixture = (name) => join(ROOT, "tests/formats", name);
export const hex = (hash) => hash.toString(16).padStart(16, "0");

/** Runs the native program, which must succeed, and resolves with what it printed. */
export async function output(t, ...args) {
  const { status, stdout, stderr } = await retick(t, ...args);
  assert.equal(status, 0, stderr);
  return stdout;
}

export const exported = async (t, file, ...flags) =>
  (await output(t, "replay", "export", file, ...flags)).trim().split("\n").map(JSON.parse);

export const underNode = (t, ...args) =>
  start(t, [join(ROOT, "client-wasm/dist/command/main.js"), ...args], {
    program: process.execPath,
    env: { RETICK_PROGRAM: "none" },
  });
