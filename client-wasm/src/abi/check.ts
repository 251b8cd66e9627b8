// Checks on arguments that wasm would otherwise convert in silence: 70000 to a 16-bit 4464, or null
// to 0. None allocates unless it throws. Whether a value makes sense is for the C++ side to say.
import { RetickError } from "../error.ts";

function describe(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value === "function") return "a function";
  if (typeof value !== "object" || value === null) return String(value);
  return "length" in value ? `an array of ${value.length}` : "an object";
}

export function refuse(label: string, wanted: string, value: unknown): never {
  throw new RetickError("invalidArgument", `${label} must be ${wanted}, not ${describe(value)}`);
}

export function real(value: number, label: string): number {
  return typeof value === "number" ? value : refuse(label, "a number", value);
}

export function whole(value: number, min: number, max: number, label: string): number {
  const fits = Number.isInteger(value) && value >= min && value <= max;
  return fits ? value : refuse(label, `a whole number from ${min} to ${max}`, value);
}

export function u64(value: bigint | number, label: string): bigint {
  const big = Number.isSafeInteger(value) ? BigInt(value) : value;
  const fits = typeof big === "bigint" && BigInt.asUintN(64, big) === big;
  return fits ? big : refuse(label, "a whole number from 0 to 2^64 - 1", value);
}

export function flag(value: boolean, label: string): number {
  return typeof value === "boolean" ? Number(value) : refuse(label, "true or false", value);
}

export function object(value: object, label: string): void {
  if (typeof value !== "object" || value === null) refuse(label, "an object", value);
}

export function array(value: ArrayLike<unknown>, label: string): void {
  if (typeof value !== "object" || !Number.isInteger(value?.length)) {
    refuse(label, "an array", value);
  }
}

export function tuple(value: ArrayLike<unknown>, length: number, label: string): void {
  if (value?.length !== length) refuse(label, `an array of ${length}`, value);
}

/** The number of an enumeration's member. */
export function numberOf<Name extends string>(
  values: Record<Name, number>,
  name: Name,
  label: string,
): number {
  if (Object.hasOwn(values, name)) return values[name];
  return refuse(label, `one of ${Object.keys(values).join(", ")}`, name);
}

/** The member of an enumeration that has a number. */
export function nameOf<Name extends string>(values: Record<Name, number>, number: number): Name {
  for (const name in values) {
    if (values[name] === number) return name;
  }
  throw new RetickError("unsupported", `the wasm module is newer than this package (${number})`);
}

export function text(value: string, label: string): string {
  return typeof value === "string" ? value : refuse(label, "a string", value);
}

export function finite(value: number, label: string): number {
  return Number.isFinite(value) ? value : refuse(label, "a finite number", value);
}

export function callable(value: unknown, label: string): void {
  if (typeof value !== "function") refuse(label, "a function", value);
}

/** The entry that a name picks. `what` names the kind of thing in the error. */
export function found<Entry>(
  entries: ReadonlyMap<string, Entry>,
  name: string,
  what: string,
): Entry {
  const entry = entries.get(name);
  if (entry !== undefined) return entry;
  const known = [...entries.keys()].join(", ") || "none";
  throw new RetickError(
    "notFound",
    `there is no ${what} ${describe(name)}; the game has: ${known}`,
  );
}
