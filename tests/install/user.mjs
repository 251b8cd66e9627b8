// A user's machine: an empty folder, and a PATH that holds Node and a shell but no compiler.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { scratch, start, until } from "../host/program.mjs";

export function newUser(t) {
  const [bin, folder] = [scratch(t), join(scratch(t), "my game é")];
  for (const name of ["node", "npm", "npx", "sh"]) {
    const path = execFileSync("sh", ["-c", `command -v ${name}`], { encoding: "utf8" });
    symlinkSync(path.trim(), join(bin, name));
  }
  mkdirSync(folder);
  const env = {
    PATH: bin,
    CC: "",
    CXX: "",
    RETICK_PROGRAM: undefined,
    NODE_TEST_CONTEXT: undefined,
  };
  const begin = (t, [name, ...args], more) =>
    start(t, args, { program: join(bin, name), cwd: folder, env: { ...env, ...more } });
  return {
    folder,
    async run(...command) {
      const { status, stdout, stderr } = await begin(t, command).ended;
      assert.equal(status, 0, stdout + stderr);
      return stdout;
    },
    /** Starts a package's program, not through npx, which would not pass on the signal to stop. */
    async serve(t, [name, ...args], more) {
      const run = begin(t, ["node", `node_modules/.bin/${name}`, ...args], more);
      const address = () => /http:\/\/127\.0\.0\.1:\d+\//.exec(run.stdout)?.[0];
      await until(() => address() || run.child.exitCode !== null);
      return Object.assign(run, { url: address() ?? assert.fail(run.stderr) });
    },
  };
}
