// Compiles a game's rules into one script that gives the same bits in every JavaScript engine.
// docs/deterministic-rules.md says what is rewritten and what is refused.
import { realpath } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { bundle, bundlePrelude } from "./bundle.ts";
import type { Lines } from "./lines.ts";
import { lint } from "./lint.ts";
import { maps } from "./maps.ts";
import { RulesError } from "./problems.ts";
import { Program } from "./program.ts";
import { rewrite } from "./rewrite.ts";
import { Sources } from "./sources.ts";

export { type Lines, locate } from "./lines.ts";
export { type Problem, RulesError } from "./problems.ts";

export interface CompileOptions {
  /** The folder that files are named from, `entry` included. Default: the entry's own. */
  root?: string;
  /** @internal A folder to use in place of this package's dist. */
  library?: string;
}

export interface CompiledRules {
  /** One expression: a function that takes `$host` and returns `start(game, $host)`. */
  script: string;
  /** A version 3 source map, as JSON. */
  sourceMap: string;
  lines: Lines;
  /** The absolute paths to watch. */
  files: string[];
}

const DIST = fileURLToPath(new URL("../../dist", import.meta.url));

/** `entry` has the game as its default export. Throws a RulesError with every problem found. */
export async function compileRules(
  entry: string,
  options: CompileOptions = {},
): Promise<CompiledRules> {
  const given = resolve(options.root ?? "", entry);
  // The bundler follows links, so paths are compared with theirs followed too.
  const path = await realpath(given).catch(() => {
    const message = "there is no such file";
    throw new RulesError([{ file: entry, line: 1, column: 1, message }], [given]);
  });
  const root = await realpath(options.root ?? dirname(path));
  const sources = new Sources(root, await realpath(options.library ?? DIST));

  const { code, map, problems } = await bundle(path, sources);
  const program = new Program(code, map, sources);
  problems.push(...lint(program));
  if (problems.length > 0) throw new RulesError(problems, sources.watched);

  const script = rewrite(program, await bundlePrelude());
  return { script: script.toString(), ...maps(script, map, sources), files: sources.watched };
}
