// Struct: a list of fields, and the conversions between its objects and its bytes.
import * as check from "../abi/check.ts";
import { RetickError } from "../error.ts";
import type { Field } from "../generated/base.ts";
import { type Codec, codecOf, fallbackOf, type Roster, sizeOf } from "./codec.ts";
import { ByteStore } from "./store.ts";
import { BYTES, STORED } from "./stored.ts";
import type { TypeData } from "./types.ts";

export type FieldsData = Readonly<Record<string, TypeData>>;
export type Plain = Record<string, unknown>;

export interface Member {
  name: string;
  /** In bytes. */
  at: number;
  type: TypeData;
  codec: Codec;
  /** Names it in errors. */
  label: string;
}

export class Struct {
  readonly members: readonly Member[];
  readonly #label: string;
  readonly #byName: Map<string, Member>;
  readonly #defaults: Uint8Array<ArrayBuffer>;

  constructor(label: string, fields: FieldsData, roster: Roster) {
    let size = 0;
    this.members = Object.entries(fields).map(([name, type]) => {
      const codec = codecOf(type, roster);
      const at = size;
      size += sizeOf(codec);
      return { name, at, type, codec, label: `${label}.${name}` };
    });
    this.#label = label;
    this.#byName = new Map(this.members.map((member) => [member.name, member]));
    // The engine has no empty values.
    this.#defaults = new Uint8Array(size || 1);
    const fallbacks = this.members.map(({ name, type }) => [name, fallbackOf(type)]);
    this.#defaults = this.encode(Object.fromEntries(fallbacks));
  }

  get layout(): Field[] {
    if (this.members.length === 0) return [{ name: "present", type: "bool", count: 1 }];
    return this.members.map(({ name, codec: { type, count } }) => ({ name, type, count }));
  }

  /** A field that is left out has its default. The result must not be changed. */
  encode(value?: object): Uint8Array<ArrayBuffer> {
    if (value === undefined) return this.#defaults;
    check.object(value, this.#label);
    const bytes = this.#defaults.slice();
    const store = new ByteStore(bytes);
    for (const name of Object.keys(value)) {
      const { at, codec, label } = this.#byName.get(name) ?? this.#refuse(name);
      const given = (value as Plain)[name];
      if (given !== undefined) codec.write(store, 0, at, given as never, label);
    }
    return bytes;
  }

  decode(bytes: Uint8Array): Plain {
    const store = new ByteStore(bytes);
    const value: Plain = {};
    for (const { name, at, codec } of this.members) value[name] = codec.read(store, 0, at);
    return value;
  }

  /** Whether bytes from a client are a value that `encode` could have made. */
  accepts(bytes: Uint8Array): boolean {
    if (bytes.length !== this.#defaults.length) return false;
    if (this.members.length === 0) return bytes[0] === 0;
    const store = new ByteStore(bytes);
    return this.members.every(({ at, codec: { type, count }, type: data }) => {
      const [min, max] = rangeOf(data);
      for (let i = 0; i < count; i++) {
        const number = store.get(0, at + i * BYTES[type], STORED[type]);
        if (!(number >= min && number <= max)) return false;
        if (innermost(data).kind === "timer" && !Number.isInteger(number)) return false;
      }
      return true;
    });
  }

  #refuse(name: string): never {
    const known = [...this.#byName.keys()].join(", ") || "none";
    const message = `${this.#label} has no field ${JSON.stringify(name)}; it has: ${known}`;
    throw new RetickError("invalidArgument", message);
  }
}

const innermost = (type: TypeData): TypeData => (type.element ? innermost(type.element) : type);

/** Of the numbers that a type is kept as, where its bytes could hold others. */
function rangeOf(type: TypeData): [min: number, max: number] {
  switch (innermost(type).kind) {
    case "bool":
    case "button":
      return [0, 1];
    case "axis":
    case "axis2":
      return [-127, 127];
    case "body":
    case "joint":
      return [0, 0xffffffffffff];
    case "timer":
      return [0, Number.MAX_SAFE_INTEGER];
    default:
      return [-Number.MAX_VALUE, Number.MAX_VALUE];
  }
}
