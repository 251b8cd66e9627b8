// Where a value's numbers are kept: in bytes, in a component or in a frame's inputs.
import { STORED as stored } from "./stored.ts";

/** `key` picks the value, `at` is an offset in bytes and `type` is a FieldType's number. */
export interface Store {
  get(key: number, at: number, type: number): number;
  set(key: number, at: number, type: number, value: number): void;
}

const TWO_32 = 0x100000000;

/** One value, whatever the key. */
export class ByteStore implements Store {
  readonly #view: DataView;

  constructor(bytes: Uint8Array) {
    this.#view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  get(_key: number, at: number, type: number): number {
    const view = this.#view;
    switch (type) {
      case stored.i8:
      case stored.axis:
        return view.getInt8(at);
      case stored.u16:
        return view.getUint16(at, true);
      case stored.i16:
        return view.getInt16(at, true);
      case stored.u32:
        return view.getUint32(at, true);
      case stored.i32:
        return view.getInt32(at, true);
      case stored.f32:
        return view.getFloat32(at, true);
      case stored.f64:
        return view.getFloat64(at, true);
      case stored.body:
        return view.getUint32(at, true) + view.getUint32(at + 4, true) * TWO_32;
      default:
        return view.getUint8(at);
    }
  }

  set(_key: number, at: number, type: number, value: number): void {
    const view = this.#view;
    switch (type) {
      case stored.u16:
      case stored.i16:
        view.setUint16(at, value, true);
        break;
      case stored.u32:
      case stored.i32:
        view.setUint32(at, value, true);
        break;
      case stored.f32:
        view.setFloat32(at, value, true);
        break;
      case stored.f64:
        view.setFloat64(at, value, true);
        break;
      case stored.body:
        view.setUint32(at, value % TWO_32, true);
        view.setUint32(at + 4, Math.floor(value / TWO_32), true);
        break;
      default:
        view.setUint8(at, value);
    }
  }
}
