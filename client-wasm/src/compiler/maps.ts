// Maps from the script back to its sources: a standard one for devtools, and a table for errors.
import remapping from "@jridgewell/remapping";
import { decodedMappings, type EncodedSourceMap, TraceMap } from "@jridgewell/trace-mapping";
import type MagicString from "magic-string";
import type { Lines } from "./lines.ts";
import type { Source, Sources } from "./sources.ts";

function lineTable(script: string, map: TraceMap, sources: Source[]): Lines {
  const text = script.split("\n");
  const files: string[] = [];
  const entries: number[] = [];
  const note = (line: number, column: number, source?: Source, sourceLine = 0) => {
    const own = source?.owner === "game";
    if (own && !files.includes(source.name)) files.push(source.name);
    const [file, at] = own ? [files.indexOf(source.name), sourceLine + 1] : [-1, 0];
    if (file === (entries.at(-2) ?? -1) && at === (entries.at(-1) ?? 0)) return;
    entries.push(line + 1, column + 1, file, at);
  };
  decodedMappings(map).forEach((segments, line) => {
    // The bundler counts indentation as part of the line before. Here it is part of its own.
    segments
      .filter((segment) => segment.length !== 1)
      .filter(([column]) => text[line][column] !== " ")
      .forEach(([column, source, sourceLine], i) => {
        note(line, i === 0 ? 0 : column, sources[source], sourceLine);
      });
  });
  return { files, entries };
}

export function maps(
  script: MagicString,
  bundleMap: EncodedSourceMap,
  sources: Sources,
): { sourceMap: string; lines: Lines } {
  const edits = script.generateMap({ source: "bundle", hires: "boundary" }).toString();
  // Numbered, since the remapping would take the names for URLs.
  const numbered = { ...bundleMap, sources: bundleMap.sources.map((_, i) => `${i}`) };
  const { names, mappings, sourcesContent, ...joined } = remapping([edits, numbered], () => null);
  const files = joined.sources.map((i) => sources.mapped(bundleMap.sources[Number(i)] ?? ""));
  const sourceMap = JSON.stringify({
    version: 3,
    sources: files.map(({ name }) => name.split("/").map(encodeURIComponent).join("/")),
    ignoreList: files.flatMap(({ owner }, i) => (owner === "game" ? [] : [i])),
    sourcesContent,
    names,
    mappings,
  });
  return { sourceMap, lines: lineTable(script.toString(), new TraceMap(sourceMap), files) };
}
