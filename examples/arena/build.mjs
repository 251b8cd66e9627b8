// Bundles the page, with the arena's wasm module, into the folder that `retick serve` serves.
import { copyFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { build } from "esbuild";

const here = import.meta.dirname;
const built = join(here, "../../build");
const outdir = join(built, "web/arena");

await rm(outdir, { recursive: true, force: true });
await build({
  entryPoints: ["main.ts", "style.css", "index.html"].map((name) => join(here, "page", name)),
  outdir,
  bundle: true,
  minify: true,
  sourcemap: true,
  format: "esm",
  target: "es2022",
  external: ["node:*"],
  loader: { ".html": "copy", ".woff2": "file" },
  logLevel: "warning",
});
await copyFile(join(built, "wasm/bin/arena.wasm"), join(outdir, "arena.wasm"));
