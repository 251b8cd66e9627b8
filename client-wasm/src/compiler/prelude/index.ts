// The code at the head of every compiled script: the globals that rules get in place of the
// engine's.
import { createMath } from "./math.ts";
import { sortable } from "./sort.ts";

/** The part of a script's `$host` that the compiler's own code reads. */
export interface Host {
  abi: Record<string, (runtime: unknown, ...args: number[]) => number>;
  runtime: unknown;
  console: Pick<Console, "log" | "warn" | "error">;
}

export function prelude(host: Host) {
  return { Math: createMath(host), console: host.console, $sortable: sortable };
}
