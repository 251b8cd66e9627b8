// Opens a replay, and gives the reader in wasm the bytes that it asks for.
import * as check from "../abi/check.ts";
import { Runtime } from "../abi/runtime.ts";
import { RetickError } from "../error.ts";
import * as abi from "../generated/replay.ts";
import { inflate } from "../match/zlib.ts";
import type { LoadOptions } from "../threads.ts";
import { defaultWasm } from "../wasm-url.ts";

/** A Blob or a File is read a piece at a time, however long it is. */
export type ReplayFile = Blob | Uint8Array | ArrayBuffer;

export interface ReplayInfo {
  header: abi.ReplayHeader;
  firstTick: number;
  lastTick: number;
  /** For `loadGame`, which runs the code in it. A game in C++ has none. */
  bundle: Uint8Array | undefined;
  /** Why it ends early, if it was cut off. */
  warning: string | undefined;
}

/** @internal */
export function blobOf(file: ReplayFile): Blob {
  if (file instanceof Blob) return file;
  if (file instanceof Uint8Array || file instanceof ArrayBuffer) {
    return new Blob([new Uint8Array(file)]);
  }
  return check.refuse("file", "a Blob, a Uint8Array or an ArrayBuffer", file);
}

/** @internal */
export class OpenFile {
  readonly runtime: Runtime;
  readonly handle: abi.ReplayHandle;
  readonly #blob: Blob;
  #fetching: Promise<void> | undefined;

  static async open(runtime: Runtime, blob: Blob): Promise<OpenFile> {
    const file = new OpenFile(runtime, blob);
    await file.until(() => abi.replayOpen(runtime, file.handle));
    return file;
  }

  private constructor(runtime: Runtime, blob: Blob) {
    this.runtime = runtime;
    this.handle = abi.replayCreate(runtime, blob.size);
    this.#blob = blob;
  }

  /** Makes a call into wasm again and again, fetching what it waits for, until it has an answer. */
  async until<Answer>(call: () => Answer | false | undefined): Promise<Answer> {
    for (;;) {
      const answer = call();
      if (answer) return answer;
      // Whoever has waited longest wakes first, and so gets the next fetch too.
      this.#fetching ??= this.#fetch().finally(() => (this.#fetching = undefined));
      await this.#fetching;
    }
  }

  async #fetch(): Promise<void> {
    const { runtime, handle } = this;
    const { offset, size, stream } = abi.replayWanted(runtime, handle);
    if (stream.length > 0) {
      const payload = await inflate({ bytes: stream, size });
      return abi.replaySupplyInflated(runtime, handle, offset, payload);
    }
    const bytes = await this.#blob
      .slice(offset, offset + size)
      .arrayBuffer()
      .catch(() => undefined);
    if (bytes?.byteLength !== size) {
      throw new RetickError(
        "io",
        "the file cannot be read: it may have changed since it was opened",
      );
    }
    abi.replaySupplyBytes(runtime, handle, offset, new Uint8Array(bytes));
  }
}

/** Reads a replay's header and its length. It needs no game, and runs none of the file's code. */
export async function readReplay(
  file: ReplayFile,
  options: Pick<LoadOptions, "wasm"> = {},
): Promise<ReplayInfo> {
  check.object(options, "options");
  const blob = blobOf(file);
  const runtime = await Runtime.load(options.wasm ?? defaultWasm());
  const { handle } = await OpenFile.open(runtime, blob);
  const bundle = abi.replayBundle(runtime, handle);
  return {
    header: abi.replayDescribe(runtime, handle),
    firstTick: abi.replayFirstTick(runtime, handle),
    lastTick: abi.replayLastTick(runtime, handle),
    bundle: bundle.length > 0 ? bundle : undefined,
    warning: abi.replayWarning(runtime, handle) || undefined,
  };
}
