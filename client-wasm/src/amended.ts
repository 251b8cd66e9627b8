// Lets a setter take only what changes.
import * as check from "./abi/check.ts";

/** Whether a value is a group of settings, such as a material. A geometry has a type instead. */
export function isGroup(value: unknown): value is object {
  return typeof value === "object" && value !== null && !("length" in value || "type" in value);
}

/** A copy of `present` with the fields that `changes` defines, in groups within it too. */
export function amended<Value extends object>(
  present: Value,
  changes: object,
  label: string,
): Value {
  check.object(changes, label);
  const fields = new Map<string, unknown>(Object.entries(present));
  for (const [name, value] of Object.entries(changes)) {
    const old = fields.get(name);
    if (value !== undefined) fields.set(name, isGroup(old) ? amended(old, value, name) : value);
  }
  return Object.fromEntries(fields) as Value;
}
