// The native program, where the package has one that runs here.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import { join } from "node:path";
import { DIST } from "./package.ts";

export const NATIVE_COMMANDS = ["serve", "load", "replay", "match", "ticket", "sim", "netsim"];

/** RETICK_PROGRAM names another, and "none" does without. */
export function nativeProgram(): string | undefined {
  const named = process.env.RETICK_PROGRAM;
  if (named === "none") return undefined;
  const program = named || join(DIST, `native/${process.platform}-${process.arch}/retick`);
  // A file for this platform may still want another C library.
  if (spawnSync(program, ["--version"]).status === 0) return program;
  if (named) throw new Error(`RETICK_PROGRAM is ${named}, which does not run`);
  return undefined;
}

export const needsNative = (command: string): Error =>
  new Error(
    `${command} needs the native program, and this package has none for ${process.platform}-${process.arch}`,
  );

/** Runs it in this one's place. */
export async function forward(program: string, args: string[]): Promise<void> {
  const child = spawn(program, args, { stdio: "inherit" });
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const)
    process.on(signal, () => child.kill(signal));
  const [code, signal] = await once(child, "exit");
  process.exitCode = code ?? 128 + constants.signals[signal as NodeJS.Signals];
}
