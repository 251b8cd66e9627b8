// Runs programs for the matrix. What they print goes to standard error, or is returned.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { text } from "node:stream/consumers";

export const ROOT = join(import.meta.dirname, "../..");
export const WORK = join(ROOT, "build/matrix");

/** @type {(message: string) => void} */
export const say = (message) => console.error(`matrix: ${message}`);

/**
 * Resolves with its standard output. If it fails, the error has the end of all that it printed.
 * @type {(command: string[], options?: {cwd?: string, env?: NodeJS.ProcessEnv}) => Promise<string>}
 */
export async function run([program, ...args], { cwd = ROOT, env } = {}) {
  const child = spawn(program, args, {
    cwd,
    env: { ...process.env, ...env },
    stdio: ["ignore", "pipe", "pipe"],
  });
  const [[status, signal], stdout, stderr] = await Promise.all([
    once(child, "close"),
    text(child.stdout),
    text(child.stderr),
  ]);
  if (status === 0) return stdout;
  const end = `${stdout}${stderr}`.trim().split("\n").slice(-30).join("\n");
  throw new Error(`${[program, ...args].join(" ")} ended with ${signal ?? status}:\n${end}`);
}

/** @type {(output: string) => string[]} */
export const linesOf = (output) => output.split(/\r?\n/).filter(Boolean);

/**
 * Calls `make` the first time only.
 * @type {<Value>(make: () => Promise<Value>) => () => Promise<Value>}
 */
export function lazily(make) {
  /** @type {ReturnType<typeof make> | undefined} */
  let made;
  return () => {
    made ??= make();
    return made;
  };
}
