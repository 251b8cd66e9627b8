// Source: the files behind one level, and the errors and warnings that name them.
import { readdir, readFile, stat } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { RetickError } from "../error.ts";
import type { ErrorCode } from "../generated/base.ts";

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : `${error}`);

/** UTF-8, UTF-16 behind its byte-order mark, or else the code page of older Windows tools. */
export function decodeText(bytes: Uint8Array): string {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return new TextDecoder("utf-16le").decode(bytes);
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return new TextDecoder("utf-16be").decode(bytes);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}

const isFile = (path: string) =>
  stat(path).then(
    (status) => status.isFile(),
    () => false,
  );

/** Follows names as Windows and macOS would, minding neither case nor how an accent is encoded. */
async function follow(folder: string, names: string[]): Promise<string | undefined> {
  const exact = join(folder, ...names);
  if (await isFile(exact)) return exact;
  const folded = (name: string) => name.normalize("NFC").toLowerCase();
  let path = folder;
  for (const name of names) {
    const entries = await readdir(path).catch((): string[] => []);
    const like = entries.sort().find((entry) => folded(entry) === folded(name));
    path = join(path, entries.includes(name) ? name : (like ?? name));
  }
  return (await isFile(path)) ? path : undefined;
}

function percentDecoded(uri: string): string {
  try {
    return decodeURIComponent(uri);
  } catch {
    return uri; // a bare percent sign
  }
}

export class Source {
  readonly path: string;
  /** The absolute path of each file that was read. */
  readonly files: string[] = [];
  readonly warnings: string[] = [];

  constructor(path: string) {
    this.path = path;
  }

  error(code: ErrorCode, message: string, cause?: unknown): RetickError {
    return new RetickError(code, `${this.path}: ${message}`, cause ? { cause } : undefined);
  }

  warn(message: string): void {
    this.warnings.push(`${this.path}: ${message}`);
  }

  /** The level's own file. */
  async read(): Promise<Uint8Array> {
    if (!(await isFile(this.path))) throw this.error("notFound", "there is no such file");
    return this.#read(resolve(this.path));
  }

  /** A file that the level names. `what` says what it is, for errors. */
  async readNamed(uri: string, what: string): Promise<Uint8Array> {
    if (/^(?!file:)[a-z][a-z\d+.-]+:\/\//i.test(uri)) {
      throw this.error("unsupported", `${what} is at ${uri}; put it beside the level`);
    }
    // A full path is from the artist's machine, so only its last name can mean anything here.
    const absolute = /^([\\/]|[a-z]:|file:)/i.test(uri);
    for (const spelling of [percentDecoded(uri), uri]) {
      const names = spelling.split(/[\\/]/).slice(absolute ? -1 : 0);
      const path = await follow(dirname(resolve(this.path)), names);
      if (path !== undefined) return this.#read(path);
    }
    throw this.error("notFound", `${what}, "${percentDecoded(uri)}", is missing`);
  }

  async #read(path: string): Promise<Uint8Array> {
    if (!this.files.includes(path)) this.files.push(path);
    return readFile(path).catch((error) => {
      throw this.error("io", messageOf(error), error);
    });
  }
}
