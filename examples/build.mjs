// Builds the examples' pages and bundles into build/web, which `./dev demo` serves.
import { execFileSync } from "node:child_process";
import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

const here = import.meta.dirname;
const root = join(here, "..");
const web = join(root, "build/web");

rmSync(web, { recursive: true, force: true });
for (const game of ["shooter", "football", "tower"]) {
  const command = [join(root, "client-wasm/dist/command/main.js"), "build", join(here, game)];
  execFileSync(process.execPath, [...command, "--out", join(web, game)], {
    stdio: ["ignore", "ignore", "inherit"],
  });
}

// The arena's rules are C++, so it has a wasm module of its own and no bundle.
await build({
  entryPoints: ["main.ts", "style.css", "index.html"].map((name) => join(here, "arena/page", name)),
  outdir: join(web, "arena"),
  bundle: true,
  minify: true,
  sourcemap: true,
  format: "esm",
  target: "es2022",
  loader: { ".html": "copy", ".woff2": "file" },
  logLevel: "warning",
});
cpSync(join(root, "build/wasm/bin/arena.wasm"), join(web, "arena/arena.wasm"));

cpSync(join(here, "gallery"), web, { recursive: true });
cpSync(join(root, "docs/images"), web, { recursive: true });
