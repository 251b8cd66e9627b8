// Converts one field's values to and from the numbers that the engine keeps.
import * as check from "../abi/check.ts";
import type { Store } from "./store.ts";
import { BYTES, STORED, type StoredType } from "./stored.ts";
import type { TypeData } from "./types.ts";

export interface Codec {
  type: StoredType;
  /** Elements of `type`. */
  count: number;
  /** Of an array. */
  element?: Codec;
  read(store: Store, key: number, at: number): unknown;
  /** Checks the value, so it is declared with the type that it wants. */
  write(store: Store, key: number, at: number, value: never, label: string): void;
}

/** Who holds which slot. */
export interface Roster {
  at(slot: number): unknown;
  slotOf(player: unknown, label: string): number;
}

export const sizeOf = (codec: Codec): number => BYTES[codec.type] * codec.count;

const MAX_ID = 0xffffffffffff;
const MAX_F32 = 3.4028234663852886e38;
const STEPS_PER_RADIAN = 0x8000 / Math.PI;

function single<Value>(
  type: StoredType,
  encode: (value: Value, label: string) => number,
  decode?: (stored: number) => Value,
): Codec {
  const code = STORED[type];
  return {
    type,
    count: 1,
    read: decode
      ? (store, key, at) => decode(store.get(key, at, code))
      : (store, key, at) => store.get(key, at, code),
    write: (store, key, at, value, label) => store.set(key, at, code, encode(value, label)),
  };
}

const whole = (type: StoredType, min: number, max: number): Codec =>
  single<number>(type, (value, label) => check.whole(value, min, max, label));

const flag = (type: StoredType): Codec => single(type, check.flag, (stored) => stored !== 0);

const f32 = single<number>("f32", (value, label) =>
  Math.abs(check.finite(value, label)) <= MAX_F32
    ? value
    : check.refuse(label, "small enough for an f32", value),
);
const f64 = single("f64", check.finite);

// Clamped, not refused: a stick's diagonal often strays just past 1.
const axis = single<number>(
  "axis",
  (value, label) => {
    const steps = Math.round(Math.min(Math.abs(check.finite(value, label)), 1) * 127);
    return value < 0 ? -steps : steps;
  },
  (stored) => stored / 127,
);

const angle = single<number>(
  "i16",
  (value, label) => (Math.round(check.finite(value, label) * STEPS_PER_RADIAN) << 16) >> 16,
  (stored) => stored / STEPS_PER_RADIAN,
);

function repeated(element: Codec, length: number): Codec {
  const step = sizeOf(element);
  return {
    type: element.type,
    count: element.count * length,
    read(store, key, at) {
      const values = [];
      for (let i = 0; i < length; i++) values[i] = element.read(store, key, at + i * step);
      return values;
    },
    write(store, key, at, values: ArrayLike<never>, label) {
      check.tuple(values, length, label);
      for (let i = 0; i < length; i++) element.write(store, key, at + i * step, values[i], label);
    },
  };
}

function text(length: number): Codec {
  return {
    type: "u16",
    count: length,
    read(store, key, at) {
      let value = "";
      for (let i = 0; i < length; i++) {
        const unit = store.get(key, at + 2 * i, STORED.u16);
        if (unit === 0) break;
        value += String.fromCharCode(unit);
      }
      return value;
    },
    write(store, key, at, value: string, label) {
      let end = Math.min(check.text(value, label).length, length);
      if (end < value.length && (value.charCodeAt(end) & 0xfc00) === 0xdc00) end--;
      for (let i = 0; i < length; i++) {
        store.set(key, at + 2 * i, STORED.u16, i < end ? value.charCodeAt(i) : 0);
      }
    },
  };
}

// A client can send any byte, so one that names no choice reads as the first.
const oneOf = (choices: readonly string[]): Codec =>
  single<string>(
    "u8",
    (value, label) => {
      const index = choices.indexOf(value);
      return index >= 0 ? index : check.refuse(label, `one of ${choices.join(", ")}`, value);
    },
    (stored) => choices[stored] ?? choices[0],
  );

const player = (roster: Roster): Codec =>
  single<unknown>(
    "u16",
    (value, label) => (value === undefined ? 0 : roster.slotOf(value, label) + 1),
    (stored) => (stored === 0 ? undefined : roster.at(stored - 1)),
  );

const PLAIN = {
  u8: whole("u8", 0, 0xff),
  i8: whole("i8", -0x80, 0x7f),
  u16: whole("u16", 0, 0xffff),
  i16: whole("i16", -0x8000, 0x7fff),
  u32: whole("u32", 0, 0xffffffff),
  i32: whole("i32", -0x80000000, 0x7fffffff),
  f32,
  f64,
  bool: flag("bool"),
  button: flag("button"),
  axis,
  axis2: repeated(axis, 2),
  angle,
  vec3: repeated(f32, 3),
  position: repeated(f64, 3),
  quat: repeated(f32, 4),
  body: whole("body", 0, MAX_ID),
  joint: whole("body", 0, MAX_ID),
  timer: whole("f64", 0, Number.MAX_SAFE_INTEGER),
};

export function codecOf(type: TypeData, roster: Roster): Codec {
  const { kind, length = 1, choices = [] } = type;
  switch (kind) {
    case "text":
      return text(length);
    case "oneOf":
      return oneOf(choices);
    case "player":
      return player(roster);
    case "array": {
      const element = codecOf(type.element as TypeData, roster);
      return { ...repeated(element, length), element };
    }
    default:
      return PLAIN[kind];
  }
}

/** What a field holds until it is given a value; undefined if that is all zeros. */
export function fallbackOf({ kind, fallback, element, length }: TypeData): unknown {
  if (fallback !== undefined) return fallback;
  if (kind === "quat") return [0, 0, 0, 1];
  const each = element && fallbackOf(element);
  return each === undefined ? undefined : Array.from({ length: length ?? 0 }, () => each);
}
