// Live values: objects whose fields read and write a store, so that they hold no state themselves.
import { type Codec, sizeOf } from "./codec.ts";
import type { Store } from "./store.ts";
import type { Plain, Struct } from "./struct.ts";

class Live {
  readonly #key: number;

  constructor(key: number, fields: PropertyDescriptorMap) {
    this.#key = key;
    // Own properties, so that it can be spread and printed. Frozen, so that nothing can hide on it.
    Object.freeze(Object.defineProperties(this, fields));
  }

  static field(store: Store, codec: Codec, at: number, label: string): PropertyDescriptor {
    const { read, write } = codec;
    return {
      enumerable: true,
      get:
        codec.count === 1 && !codec.element
          ? function (this: Live) {
              return read(store, this.#key, at);
            }
          : function (this: Live) {
              return compound(store, codec, this.#key, at, label);
            },
      set(this: Live, value: never) {
        write(store, this.#key, at, value, label);
      },
    };
  }
}

/** An array is live too. A vector is a copy, frozen so that a write to it is an error and not lost. */
function compound(store: Store, codec: Codec, key: number, at: number, label: string): unknown {
  const { element } = codec;
  if (!element) return Object.freeze(codec.read(store, key, at));
  const elements: unknown[] = [];
  for (let i = 0; i < codec.count / element.count; i++) {
    const place = at + i * sizeOf(element);
    Object.defineProperty(elements, i, {
      enumerable: true,
      get: () => compound(store, element, key, place, label),
      set: (value: never) => element.write(store, key, place, value, label),
    });
  }
  return Object.freeze(elements);
}

/** Returns the function that makes the live value of a key. */
export function liveValues(struct: Struct, store: Store): (key: number) => Plain {
  const fields = Object.fromEntries(
    struct.members.map(({ name, codec, at, label }) => [name, Live.field(store, codec, at, label)]),
  );
  return (key) => new Live(key, fields) as object as Plain;
}

/** The same for values that are only read, whose vectors need not be frozen: that is slow. */
export function readOnlyValue(struct: Struct, store: Store, key: number): Plain {
  const value = {};
  for (const { name, codec, at } of struct.members) {
    const { read } = codec;
    Object.defineProperty(value, name, { enumerable: true, get: () => read(store, key, at) });
  }
  return Object.freeze(value);
}
