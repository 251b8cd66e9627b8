// Table: one of a game's components, read and written a field at a time.
import type { Runtime } from "../abi/runtime.ts";
import type { Access } from "../access.ts";
import * as abi from "../generated/world.ts";
import { liveValues } from "../schema/live.ts";
import type { Store } from "../schema/store.ts";
import type { Plain, Struct } from "../schema/struct.ts";

/** Live values that a table keeps between hooks, because making one is slow. */
const KEPT = 1024;

export class Table<Value extends object = Plain> implements Store {
  readonly struct: Struct;
  readonly #rt: Runtime;
  readonly #access: Access;
  readonly #id: number;
  readonly #make: (key: number) => Plain;
  readonly #live = new Map<number, Plain>();

  constructor(access: Access, id: number, struct: Struct) {
    this.struct = struct;
    this.#rt = access.rt;
    this.#access = access;
    this.#id = id;
    this.#make = liveValues(struct, this);
  }

  get(key: number, at: number, type: number): number {
    return abi.worldComponentNumber(this.#rt, this.#access.reader(), this.#id, key, at, type);
  }

  set(key: number, at: number, type: number, value: number): void {
    abi.worldSetComponentNumber(this.#rt, this.#access.writer(), this.#id, key, at, type, value);
  }

  has(key: number): boolean {
    return abi.worldHasComponent(this.#rt, this.#access.reader(), this.#id, key);
  }

  /** The first field of a value, for a table with too many keys to keep a live value for each. */
  first(key: number): number {
    return this.struct.members[0].codec.read(this, key, 0) as number;
  }

  keys(): number[] {
    return abi.worldComponentKeys(this.#rt, this.#access.reader(), this.#id);
  }

  /** Whether or not the key has a value now. */
  live(key: number): Value {
    let value = this.#live.get(key);
    if (value === undefined) {
      value = this.#make(key);
      this.#live.set(key, value);
    }
    return value as Value;
  }

  find(key: number): Value | undefined {
    return this.has(key) ? this.live(key) : undefined;
  }

  copy(key: number): Value | undefined {
    const bytes = abi.worldComponent(this.#rt, this.#access.reader(), this.#id, key);
    return bytes && (this.struct.decode(bytes) as Value);
  }

  put(key: number, value?: Partial<Value>): void {
    this.putBytes(key, this.struct.encode(value));
  }

  putBytes(key: number, bytes: Uint8Array): void {
    abi.worldSetComponent(this.#rt, this.#access.writer(), this.#id, key, bytes);
  }

  remove(key: number): void {
    abi.worldRemoveComponent(this.#rt, this.#access.writer(), this.#id, key);
  }

  clear(): void {
    for (const key of this.keys()) this.remove(key);
  }

  /** Only between hooks: within one, `===` must say the same of two values on every machine. */
  tidy(): void {
    if (this.#live.size > KEPT) this.#live.clear();
  }
}
