// Builds the npm package's files in dist/, once CMake has made the wasm module and its bindings.
import { execFileSync, execSync } from "node:child_process";
import { chmodSync, cpSync, existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

const here = import.meta.dirname;
const dist = join(here, "dist");

rmSync(dist, { recursive: true, force: true });
// Through a shell, because on Windows tsc is a batch file.
execSync("npx --no -- tsc -p .", { cwd: here, stdio: "inherit" });
chmodSync(join(dist, "command/main.js"), 0o755);
for (const name of ["retick.wasm", "retick-threads.wasm"]) {
  cpSync(join(here, "../build/wasm/bin", name), join(dist, name));
}

// One file, so that a bundler has only to copy it.
await build({
  entryPoints: [join(dist, "worker/main.js")],
  outfile: join(dist, "retick-worker.js"),
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  logLevel: "warning",
});

const program = join(here, "../build/bin/retick");
if (existsSync(program)) {
  const packaged = join(dist, `native/${process.platform}-${process.arch}/retick`);
  cpSync(program, packaged);
  execFileSync("strip", [packaged]);
}

const viewer = join(dist, "viewer");
await build({
  entryPoints: ["main.ts", "style.css", "index.html"].map((name) => join(here, "viewer", name)),
  outdir: viewer,
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  loader: { ".html": "copy" },
  logLevel: "warning",
});
cpSync(join(dist, "retick.wasm"), join(viewer, "retick.wasm"));

// For a plain script tag, which has no import.meta to find the wasm file by.
await build({
  entryPoints: [join(dist, "index.js")],
  outfile: join(dist, "retick.global.js"),
  bundle: true,
  minify: true,
  format: "iife",
  globalName: "Retick",
  define: { "import.meta.url": "retickScript" },
  banner: { js: "var Retick=(retickScript=>{" },
  footer: { js: "return Retick})(globalThis.document?.currentScript?.src||location.href);" },
  logLevel: "warning",
});
