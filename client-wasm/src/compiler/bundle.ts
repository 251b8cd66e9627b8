// Joins a game's rules, their dependencies and this package's runtime into one module, with esbuild.
import { isBuiltin } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import type { EncodedSourceMap } from "@jridgewell/trace-mapping";
import { parse } from "acorn";
import { type BuildFailure, build, type Message, type Plugin } from "esbuild";
import { type Problem, RulesError } from "./problems.ts";
import type { Sources } from "./sources.ts";

export interface Bundle {
  /** Its last statement is `$return(start(game, $host), ...)`. */
  code: string;
  map: EncodedSourceMap;
  /** Refused imports. They are left out of the bundle, so that the lint can see the rest. */
  problems: Problem[];
}

/** The names that the prelude declares around the bundle. */
export const PRELUDE_NAMES = "Math, console, $sortable";

const PLUGIN = "retick";
const GAME = "retick:game";
const START = "retick:start";
const NO_DEFAULT = "there is no default export; end the file with export default defineGame({...})";

// esbuild renames whatever would shadow a global that is in use, so this uses the prelude's names.
const ENTRY = `import game from "${GAME}";
import { start } from "${START}";
$return(start(game, $host), ${PRELUDE_NAMES});`;

function importRefusal(name: string): string | undefined {
  if (/^retick(\/|$)/.test(name)) {
    return `"${name}" is not for rules; import from "retick/rules", or use "import type"`;
  }
  if (name.startsWith("node:") || isBuiltin(name)) {
    return `"${name}" is part of Node, and rules also run in browsers; import data as JSON instead`;
  }
  if (/^(three|babylonjs|@babylonjs)(\/|$)/.test(name)) {
    return `"${name}" draws, and rules also run on the server; import it in the page instead`;
  }
  return undefined;
}

/** A generated wasm binding with its tables kept and each function taken from the host. */
function hostBinding(text: string): string {
  const { body } = parse(text, { ecmaVersion: "latest", sourceType: "module" });
  const statements = body.map((node) => {
    if (node.type === "ImportDeclaration") return "";
    const declared = node.type === "ExportNamedDeclaration" ? node.declaration : undefined;
    if (declared?.type !== "FunctionDeclaration") return text.slice(node.start, node.end);
    // A pure call, unlike a property read, is dropped if nothing uses it.
    return `export const ${declared.id.name} = /* @__PURE__ */ $binding("${declared.id.name}");`;
  });
  return statements.join("\n");
}

function plugin(entry: string, sources: Sources): Plugin {
  const known = new Map([
    [GAME, entry],
    [START, join(sources.library, "rules", "start.js")],
    ["retick/rules", join(sources.library, "rules", "index.js")],
  ]);
  return {
    name: PLUGIN,
    setup(build) {
      build.onResolve({ filter: /^/ }, ({ path, kind }) => {
        if (kind === "dynamic-import") return { external: true };
        if (known.has(path)) return { path: known.get(path) };
        const text = importRefusal(path);
        return text ? { external: true, warnings: [{ text }] } : undefined;
      });
      build.onLoad({ filter: /\.([cm]?[jt]sx?|json|txt)$/ }, async ({ path }) => {
        const text = await sources.read(path);
        const generated = dirname(path) === join(sources.library, "generated");
        return { contents: generated ? hostBinding(text) : text, loader: "default" };
      });
    },
  };
}

function problemOf({ text, location }: Message, entry: string, sources: Sources): Problem {
  const message = text.replace(/(?<=^No matching export in ")[^"]+/, (path) =>
    sources.describe(path).name.replace(/^retick\/rules\/index\.js$/, "retick/rules"),
  );
  if (!location || location.file === "<stdin>") {
    const unexported = text.endsWith('for import "default"');
    const file = sources.describe(entry).name;
    return { file, line: 1, column: 1, message: unexported ? NO_DEFAULT : message };
  }
  // esbuild counts columns in bytes.
  const before = Buffer.from(location.lineText).subarray(0, location.column).toString();
  const file = sources.describe(location.file).name;
  return { file, line: location.line, column: before.length + 1, message };
}

/** Throws a RulesError if a file cannot be found or parsed. */
export async function bundle(entry: string, sources: Sources): Promise<Bundle> {
  const problems = (errors: Message[], warnings: Message[]) =>
    [...errors, ...warnings.filter(({ pluginName }) => pluginName === PLUGIN)].map((message) =>
      problemOf(message, entry, sources),
    );
  const { outputFiles, warnings } = await build({
    stdin: { contents: ENTRY, resolveDir: sources.root },
    absWorkingDir: sources.root,
    outfile: "rules.bundle.js",
    write: false,
    bundle: true,
    format: "esm",
    platform: "neutral",
    mainFields: ["module", "main"],
    target: "es2023",
    // Turns `**` and `**=` into calls of Math.pow.
    supported: { "exponent-operator": false },
    define: { "process.env.NODE_ENV": '"production"' },
    sourcemap: "external",
    legalComments: "none",
    logLevel: "silent",
    plugins: [plugin(entry, sources)],
  }).catch((failure: BuildFailure) => {
    if (!failure.errors) throw failure;
    throw new RulesError(problems(failure.errors, failure.warnings), sources.watched);
  });
  const output = (ending: string) => outputFiles.find(({ path }) => path.endsWith(ending))?.text;
  return {
    code: output(".js") ?? "",
    map: JSON.parse(output(".js.map") ?? ""),
    problems: problems([], warnings),
  };
}

/** One line that sets `$prelude` to an object with the PRELUDE_NAMES. */
export async function bundlePrelude(): Promise<string> {
  const { outputFiles } = await build({
    stdin: {
      contents: 'import { prelude } from "./prelude/index.js"; $prelude = prelude($host);',
      resolveDir: dirname(fileURLToPath(import.meta.url)),
    },
    write: false,
    bundle: true,
    format: "iife",
    target: "es2023",
    minifyWhitespace: true,
    tsconfigRaw: {},
    logLevel: "silent",
  });
  return outputFiles[0].text.trim();
}
