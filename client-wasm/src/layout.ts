// Values laid out by a field list given at run time: components, inputs and events.
import * as check from "./abi/check.ts";
import type { BodyId, Field, FieldType } from "./generated/base.ts";

/** A field's type, or its type and a number of elements: `"u16"`, `["f32", 3]`. */
export type FieldSpec = FieldType | readonly [type: FieldType, count: number];
/** Fields by name, in order. */
export type FieldSpecs = Readonly<Record<string, FieldSpec>>;

type Element<Type> = Type extends "bool" | "button"
  ? boolean
  : Type extends "u64"
    ? bigint
    : Type extends "body"
      ? BodyId
      : number;

/** The object that some fields describe. A field with a count above 1 is an array. */
export type ValueOf<Specs extends FieldSpecs> = {
  -readonly [Name in keyof Specs]: Specs[Name] extends readonly [infer Type, infer Count]
    ? Count extends 1
      ? Element<Type>
      : Element<Type>[]
    : Element<Specs[Name]>;
};

interface Codec {
  size: number;
  get(view: DataView, at: number): unknown;
  /** Checks the value, so it is declared with the type that it wants. */
  set(view: DataView, at: number, value: never, label: string): void;
}

function integer(name: `${"Int" | "Uint"}${8 | 16 | 32}`, size: number): Codec {
  const min = name.startsWith("Int") ? -(2 ** (8 * size - 1)) : 0;
  const max = min + 2 ** (8 * size) - 1;
  const [getter, setter] = [`get${name}`, `set${name}`] as const;
  return {
    size,
    get: (view, at) => view[getter](at, true),
    set: (view, at, value, label) => view[setter](at, check.whole(value, min, max, label), true),
  };
}

const flag: Codec = {
  size: 1,
  get: (view, at) => view.getUint8(at) !== 0,
  set: (view, at, value, label) => view.setUint8(at, check.flag(value, label)),
};

const CODECS: Record<FieldType, Codec> = {
  u8: integer("Uint8", 1),
  i8: integer("Int8", 1),
  u16: integer("Uint16", 2),
  i16: integer("Int16", 2),
  u32: integer("Uint32", 4),
  i32: integer("Int32", 4),
  u64: {
    size: 8,
    get: (view, at) => view.getBigUint64(at, true),
    set: (view, at, value, label) => view.setBigUint64(at, check.u64(value, label), true),
  },
  f32: {
    size: 4,
    get: (view, at) => view.getFloat32(at, true),
    set: (view, at, value, label) => view.setFloat32(at, check.real(value, label), true),
  },
  f64: {
    size: 8,
    get: (view, at) => view.getFloat64(at, true),
    set: (view, at, value, label) => view.setFloat64(at, check.real(value, label), true),
  },
  bool: flag,
  button: flag,
  body: {
    size: 8,
    get: (view, at) => view.getUint32(at, true) + view.getUint32(at + 4, true) * 2 ** 32,
    set(view, at, value, label) {
      view.setBigUint64(at, BigInt(check.whole(value, 0, 2 ** 48 - 1, label)), true);
    },
  },
  axis: {
    size: 1,
    get: (view, at) => view.getInt8(at) / 127,
    // Clamped, not refused: a stick's diagonal often strays just past 1.
    set(view, at, value, label) {
      if (!Number.isFinite(value)) check.refuse(label, "a finite number", value);
      view.setInt8(at, Math.sign(value) * Math.round(Math.min(Math.abs(value), 1) * 127));
    },
  },
};

/** Converts between objects and their bytes: fields in order, little-endian, with no padding. */
export class Layout<Value extends object = Record<string, unknown>> {
  readonly fields: readonly Field[];
  /** Bytes in a value. */
  readonly size: number;

  static of<const Specs extends FieldSpecs>(specs: Specs): Layout<ValueOf<Specs>> {
    check.object(specs, "fields");
    return new Layout(
      Object.entries(specs).map(([name, spec]) => {
        const [type, count] = Array.isArray(spec) ? spec : [spec, 1];
        return { name, type, count };
      }),
    );
  }

  constructor(fields: readonly Field[]) {
    let size = 0;
    for (const { name, type, count } of fields) {
      if (!Object.hasOwn(CODECS, type)) {
        check.refuse(`the type of ${name}`, `one of ${Object.keys(CODECS).join(", ")}`, type);
      }
      size += CODECS[type].size * check.whole(count, 1, 0xffff, `the count of ${name}`);
    }
    this.fields = fields;
    this.size = size;
  }

  /** A field that is left out is zero. */
  encode(value: Partial<Value>): Uint8Array<ArrayBuffer> {
    check.object(value, "a value");
    const bytes = new Uint8Array(this.size);
    const view = new DataView(bytes.buffer);
    let at = 0;
    for (const { name, type, count } of this.fields) {
      const { size, set } = CODECS[type];
      const given = (value as Record<string, unknown>)[name];
      if (given !== undefined) {
        const elements = (count === 1 ? [given] : given) as ArrayLike<never>;
        check.tuple(elements, count, name);
        for (let i = 0; i < count; i++) set(view, at + i * size, elements[i], name);
      }
      at += size * count;
    }
    return bytes;
  }

  decode(bytes: Uint8Array): Value {
    check.tuple(bytes, this.size, "a value's bytes");
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    let at = 0;
    const entries = this.fields.map(({ name, type, count }) => {
      const { size, get } = CODECS[type];
      const elements = Array.from({ length: count }, (_, i) => get(view, at + i * size));
      at += size * count;
      return [name, count === 1 ? elements[0] : elements];
    });
    return Object.fromEntries(entries);
  }
}
