// Answers HTTP requests with files, from memory or from one folder.
import { readFile, realpath } from "node:fs/promises";
import type { IncomingMessage, ServerResponse } from "node:http";
import { extname, join, sep } from "node:path";

const TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".mjs": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".txt": "text/plain; charset=utf-8",
  ".json": "application/json",
  ".map": "application/json",
  ".wasm": "application/wasm",
  ".svg": "image/svg+xml",
  ".png": "image/png",
  ".jpg": "image/jpeg",
  ".jpeg": "image/jpeg",
  ".gif": "image/gif",
  ".webp": "image/webp",
  ".ico": "image/x-icon",
  ".gltf": "model/gltf+json",
  ".glb": "model/gltf-binary",
  ".woff2": "font/woff2",
  ".mp3": "audio/mpeg",
  ".ogg": "audio/ogg",
  ".wav": "audio/wav",
};

/** For a page and its workers' scripts. Only such a page has the shared memory that threads need. */
export function isolate(response: ServerResponse): void {
  response.setHeader("Cross-Origin-Opener-Policy", "same-origin");
  response.setHeader("Cross-Origin-Embedder-Policy", "require-corp");
}

/** Decoded, with no query. Empty if it cannot be decoded. */
export function pathOf({ url = "" }: IncomingMessage): string {
  try {
    return decodeURIComponent(url.split("?")[0]);
  } catch {
    return "";
  }
}

/** The name of the file that a path asks for, from the page's root. */
export const fileName = (path: string): string => path.replace(/\/$/, "/index.html").slice(1);

/** Nothing for a hidden file, or for a path or a link that leads out of the folder. */
export async function readWithin(folder: string, name: string): Promise<Uint8Array | undefined> {
  if (/(^|[\\/])\./.test(name)) return undefined;
  try {
    const [root, file] = [await realpath(folder), await realpath(join(folder, name))];
    return file.startsWith(join(root, sep)) ? await readFile(file) : undefined;
  } catch {
    return undefined;
  }
}

export function sendFile(
  response: ServerResponse,
  name: string,
  body: Uint8Array | string,
  status = 200,
): void {
  response.writeHead(status, {
    "Content-Type": TYPES[extname(name).toLowerCase()] ?? "application/octet-stream",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
  });
  response.end(body);
}

export const sendLine = (response: ServerResponse, status: number, line: string): void =>
  sendFile(response, "answer.txt", `${line}\n`, status);
