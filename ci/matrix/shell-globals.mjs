// The little of a browser that the package uses and JavaScriptCore's shell lacks.
import { unzlibSync } from "fflate/browser";

/** @type {(utf8: string) => Uint8Array} */
const bytesOf = (utf8) =>
  Uint8Array.from(unescape(encodeURIComponent(utf8)), (c) => c.charCodeAt(0));

class Encoder {
  encode = bytesOf;

  /** @type {(text: string, into: Uint8Array) => {read: number, written: number}} */
  encodeInto(text, into) {
    const bytes = bytesOf(text);
    into.set(bytes);
    return { read: text.length, written: bytes.length };
  }
}

class Decoder {
  /** @type {(bytes: Uint8Array) => string} */
  decode(bytes = new Uint8Array()) {
    return decodeURIComponent(
      escape(Array.from(bytes, (byte) => String.fromCharCode(byte)).join("")),
    );
  }
}

class Bytes {
  /** @param {Uint8Array[]} parts */
  constructor([bytes]) {
    this.bytes = bytes;
    this.size = bytes.length;
  }

  /** @type {(from: number, to: number) => Bytes} */
  slice(from, to) {
    return new Bytes([this.bytes.slice(from, to)]);
  }

  async arrayBuffer() {
    return this.bytes.buffer;
  }

  /** Its one use is to be inflated. */
  stream() {
    const parts = [unzlibSync(this.bytes)];
    const read = async () => ({ done: parts.length === 0, value: parts.pop() });
    return { pipeThrough: () => ({ getReader: () => ({ read }) }) };
  }
}

Object.assign(globalThis, {
  TextEncoder: Encoder,
  TextDecoder: Decoder,
  Blob: Bytes,
  DecompressionStream: class {},
  URL: class {},
  console: { log() {}, warn() {}, error() {} },
});
