// Bundles the scripts and style sheets that an index.html names, through esbuild.
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { type BuildFailure, build, type Loader, type Plugin } from "esbuild";
import type { Files } from "./project.ts";

/** The start of a tag, up to the address of a local script or style sheet, and that address. */
const REFERENCE =
  /(<(?:script|link)\b[^>]*?\b(?:src|href)\s*=\s*["']?)((?!\w+:|\/\/)[^"'\s>]+\.(?:[jt]sx?|mjs|css))(?=["'\s>])/gi;
const ASSETS = ".png .jpg .jpeg .webp .gif .svg .glb .hdr .woff .woff2 .ttf .mp3 .ogg .wav".split(
  " ",
);

function problemsOf({ errors }: BuildFailure): string {
  const lines = errors.map(({ text, location: at }) =>
    at ? `${at.file}:${at.line}:${at.column + 1}: ${text}` : text,
  );
  return lines.join("\n");
}

/** Each file that is read is added to `sources`, even if the build fails. */
export async function buildPage(
  index: string,
  development: boolean,
  sources: Set<string>,
): Promise<Files> {
  const root = dirname(index);
  const entryPoints: { in: string; out: string }[] = [];
  const text = (await readFile(index, "utf8")).replace(/^\uFEFF/, "");
  const html = text
    .replace(/<!--.*?-->/gs, "")
    .replace(REFERENCE, (whole, start: string, address: string) => {
      const path = join(root, decodeURIComponent(address));
      if (isAsset(root, address)) return whole;
      const out = basename(path).replace(/\.\w+$/, "");
      entryPoints.push({ in: path, out });
      return `${start}${encodeURIComponent(out)}${/\.css$/i.test(path) ? ".css" : ".js"}`;
    });

  const watch: Plugin = {
    name: "sources",
    setup: (each) => each.onLoad({ filter: /./ }, ({ path }) => void sources.add(path)),
  };
  const outdir = resolve(root, "dist");
  const { outputFiles } = await build({
    entryPoints,
    absWorkingDir: root,
    outdir,
    write: false,
    bundle: true,
    splitting: true,
    format: "esm",
    target: "es2022",
    minify: !development,
    sourcemap: development && "linked",
    loader: Object.fromEntries(ASSETS.map((ending): [string, Loader] => [ending, "file"])),
    logLevel: "silent",
    plugins: [watch],
  }).catch((failure: BuildFailure) => {
    throw failure.errors ? new Error(problemsOf(failure)) : failure;
  });
  const files: Files = new Map([["index.html", new TextEncoder().encode(html)]]);
  for (const { path, contents } of outputFiles) {
    files.set(relative(outdir, path).replaceAll(sep, "/"), new Uint8Array(contents));
  }
  return files;
}

const isAsset = (root: string, address: string): boolean =>
  existsSync(join(root, "public", decodeURIComponent(address)));
