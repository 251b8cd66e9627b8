// A command's options, and its help.
import { parseArgs } from "node:util";

/** A number's default, a string's, or false for a flag; and what it is for. */
type Option = readonly [fallback: number | string | boolean, help: string];
type Widened<Value> = Value extends number ? number : Value extends string ? string : boolean;

function wholeNumber(name: string, text: string): number {
  if (!/^\d{1,9}$/.test(text)) throw new Error(`--${name} takes a whole number, not "${text}"`);
  return Number(text);
}

/** With --help, it prints that and exits. `folder` is the one argument that is no option. */
export function readArguments<const Options extends Record<string, Option>>(
  args: string[],
  usage: string,
  options: Options,
): { [Name in keyof Options]: Widened<Options[Name][0]> } & { folder: string | undefined } {
  const entries = Object.entries(options);
  const kinds = entries.map(([name, [fallback]]) => [
    name,
    { type: fallback === false ? "boolean" : "string" },
  ]);
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: { ...Object.fromEntries(kinds), help: { type: "boolean", short: "h" } },
  });
  const given: Record<string, unknown> = values;
  if (given.help) {
    const lines = entries.map(
      ([name, [fallback, help]]) =>
        `  --${name.padEnd(14)}${help}${fallback ? ` [${fallback}]` : ""}`,
    );
    console.log(`usage: retick ${usage}\n\n${lines.join("\n")}`);
    process.exit(0);
  }
  if (positionals.length > 1)
    throw new Error(`one folder is enough; "${positionals[1]}" is a second`);
  const read = entries.map(([name, [fallback]]) => {
    const value = given[name] ?? fallback;
    return [name, typeof fallback === "number" ? wholeNumber(name, String(value)) : value];
  });
  return { ...Object.fromEntries(read), folder: positionals[0] };
}
