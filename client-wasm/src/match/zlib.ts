// Deflates and inflates with the host's own zlib, which keeps one out of the wasm module.
import type { Deflated } from "../generated/client.ts";

export async function deflate(bytes: Uint8Array<ArrayBuffer>): Promise<Uint8Array> {
  const stream = new Blob([bytes]).stream().pipeThrough(new CompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

/** No bytes if the stream is damaged or not of the stated size, which is how C++ is told. */
export async function inflate({ bytes, size }: Deflated): Promise<Uint8Array> {
  const source = new Blob([Uint8Array.from(bytes)]).stream();
  const reader = source.pipeThrough(new DecompressionStream("deflate")).getReader();
  try {
    const whole = new Uint8Array(size);
    let filled = 0;
    for (let part = await reader.read(); !part.done; part = await reader.read()) {
      whole.set(part.value, filled); // Throws past the stated size.
      filled += part.value.length;
    }
    return filled === size ? whole : new Uint8Array();
  } catch {
    reader.cancel().catch(() => {});
    return new Uint8Array();
  }
}
