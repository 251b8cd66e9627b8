// `retick create`: makes a working game from the template.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { readArguments } from "./arguments.ts";
import { manifest, PACKAGE, TEMPLATE } from "./package.ts";

interface Manifest {
  scripts?: Record<string, string>;
  dependencies?: Record<string, string>;
  devDependencies?: Record<string, string>;
}

const WORKFLOW = "replays.yml";

const SCRIPTS = {
  dev: "retick dev --bots 3",
  check: "tsc && retick check",
  build: "retick build",
  start: "retick serve --game dist/game.retick --static dist",
};

const TSCONFIG = {
  compilerOptions: {
    target: "es2023",
    module: "preserve",
    moduleResolution: "bundler",
    allowImportingTsExtensions: true,
    strict: true,
    skipLibCheck: true,
    noEmit: true,
  },
  exclude: ["dist"],
};

const json = (value: object): string => `${JSON.stringify(value, null, 2)}\n`;

function readManifest(folder: string): Manifest {
  const path = join(folder, "package.json");
  try {
    return existsSync(path) ? JSON.parse(readFileSync(path, "utf8").replace(/^\uFEFF/, "")) : {};
  } catch (error) {
    throw new Error(`${path} is not JSON: ${(error as Error).message}`);
  }
}

/** However this copy was got, the new game gets the same: from a registry, a file or a git URL. */
function ownSource(folder: string): string {
  const local = (path: string) => `file:${relative(folder, path).replaceAll(sep, "/")}`;
  if (basename(dirname(PACKAGE)) !== "node_modules") return local(PACKAGE);
  const user = dirname(dirname(PACKAGE));
  const { dependencies, devDependencies } = readManifest(user);
  const source = dependencies?.retick ?? devDependencies?.retick ?? `^${manifest.version}`;
  return source.startsWith("file:") ? local(resolve(user, source.slice("file:".length))) : source;
}

/** What the folder's own package.json says is kept. */
function manifestFor(folder: string): string {
  const own = readManifest(folder);
  const lacking = (wanted: Record<string, string>) =>
    Object.fromEntries(
      Object.entries(wanted).filter(
        ([name]) => !own.dependencies?.[name] && !own.devDependencies?.[name],
      ),
    );
  const pinned = (name: string) => ({ [name]: `^${manifest.devDependencies[name]}` });
  return json({
    name:
      basename(folder)
        .toLowerCase()
        .replace(/[^a-z0-9]+/g, "-")
        .replace(/^-|-$/g, "") || "game",
    private: true,
    type: "module",
    ...own,
    scripts: { ...SCRIPTS, ...own.scripts },
    dependencies: {
      ...lacking({ retick: ownSource(folder), ...pinned("three") }),
      ...own.dependencies,
    },
    devDependencies: {
      ...lacking({ ...pinned("@types/three"), ...pinned("typescript") }),
      ...own.devDependencies,
    },
  });
}

export async function run(args: string[]): Promise<void> {
  const options = readArguments(args, "create [FOLDER]", {
    "no-install": [false, "Do not run npm install"],
  });
  const folder = resolve(options.folder ?? ".");
  const files = new Map<string, string | Buffer>();
  for (const name of await readdir(TEMPLATE)) {
    if (name !== WORKFLOW) files.set(name, await readFile(join(TEMPLATE, name)));
  }
  const taken = [...files.keys()].find((name) => existsSync(join(folder, name)));
  if (taken)
    throw new Error(
      `${join(folder, taken)} is already there; name a new folder: retick create my-game`,
    );
  files.set("package.json", manifestFor(folder));
  const extras = {
    "tsconfig.json": json(TSCONFIG),
    ".gitignore": "node_modules/\ndist/\nreplays/\n",
    [`.github/workflows/${WORKFLOW}`]: await readFile(join(TEMPLATE, WORKFLOW)),
  };
  for (const [name, text] of Object.entries(extras))
    if (!existsSync(join(folder, name))) files.set(name, text);

  for (const [name, contents] of files) {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), contents);
  }
  const installed =
    !options["no-install"] &&
    spawnSync("npm install --no-audit --no-fund --loglevel=error", {
      cwd: folder,
      stdio: "inherit",
      shell: true,
    }).status === 0;
  const path = relative(".", folder);
  const steps = [
    path && `cd ${/^[\w./-]+$/.test(path) ? path : JSON.stringify(path)}`,
    !installed && "npm install",
    "npm run dev",
  ];
  console.log(
    `\nYour game is ready. Its rules are in rules.ts. To play:\n\n  ${steps.filter(Boolean).join("\n  ")}\n`,
  );
  if (!installed && !options["no-install"])
    throw new Error("npm install failed; the game's files are in place");
}
