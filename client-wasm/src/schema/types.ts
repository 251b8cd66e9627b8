// The types in which a game describes its inputs, state, events and options.
import * as check from "../abi/check.ts";
import type { BodyId, JointId, Position, Quat, Vec3 } from "../generated/base.ts";

/** Names a timer until it fires or is cancelled. */
export type TimerId = number & { readonly __brand: "TimerId" };

/** What a `t.body`, `t.joint` or `t.timer` field holds when it names nothing. It is 0. */
export const NONE = 0 as never;

/** @internal A type as JSON, which is how a bundle tells a page about it. */
export interface TypeData {
  kind: Kind;
  length?: number;
  choices?: readonly string[];
  element?: TypeData;
  fallback?: unknown;
}

/** @internal */
export type Kind = keyof typeof t;

declare const value: unique symbol;

/** The type of one field. Get one from `t`. */
export class Type<Value = unknown> {
  /** Carries the value's type, and does not exist at run time. */
  declare readonly [value]?: Value;
  /** @internal */
  readonly data: TypeData;

  /** @internal Use t. */
  constructor(data: TypeData) {
    this.data = data;
  }

  /** The same type, holding `fallback` until something else is given. */
  default(fallback: Value): Type<Value> {
    return new Type({ ...this.data, fallback });
  }
}

/** Fields by name. */
export type Fields = Readonly<Record<string, Type>>;

declare const playerMark: unique symbol;
/** Stands for the game's own Player type, which is not known until all its fields are. */
export interface PlayerMark {
  readonly [playerMark]: true;
}

type Resolved<Value, Player> = [Value] extends [PlayerMark]
  ? Player | undefined
  : [Value] extends [PlayerMark[]]
    ? (Player | undefined)[]
    : Value;

/** The object that some fields describe. */
export type Values<F, Player = never> = {
  -readonly [Name in keyof F]: F[Name] extends Type<infer Value> ? Resolved<Value, Player> : never;
};

const plain = <Value>(kind: Kind): Type<Value> => new Type({ kind });

/** The types of fields. */
export interface Types {
  /** Whole numbers. One that does not fit is refused, not wrapped. */
  readonly u8: Type<number>;
  readonly i8: Type<number>;
  readonly u16: Type<number>;
  readonly i16: Type<number>;
  readonly u32: Type<number>;
  readonly i32: Type<number>;
  /** NaN and infinity are refused. */
  readonly f32: Type<number>;
  readonly f64: Type<number>;
  readonly bool: Type<boolean>;
  /** For inputs: a short press is not lost when inputs arrive late. */
  readonly button: Type<boolean>;
  /** -1 to 1, in one byte. */
  readonly axis: Type<number>;
  /** A stick: two axes. */
  readonly axis2: Type<readonly [x: number, y: number]>;
  /** Radians, wrapped to half a turn either way, in two bytes. */
  readonly angle: Type<number>;
  readonly vec3: Type<Readonly<Vec3>>;
  /** A point in the world, in doubles. */
  readonly position: Type<Readonly<Position>>;
  readonly quat: Type<Readonly<Quat>>;
  readonly body: Type<BodyId>;
  readonly joint: Type<JointId>;
  readonly timer: Type<TimerId>;
  /** Whoever holds a slot: undefined if it was never set or the slot is empty. */
  readonly player: Type<PlayerMark>;
  /** Cut to `length` UTF-16 units, never within a pair. */
  text(length: number): Type<string>;
  /** One of up to 256 strings. The first is the default. */
  oneOf<const Choice extends string>(...choices: [Choice, ...Choice[]]): Type<Choice>;
  /** A fixed number of elements. */
  array<Value>(element: Type<Value>, length: number): Type<Value[]>;
}

export const t: Types = {
  u8: plain("u8"),
  i8: plain("i8"),
  u16: plain("u16"),
  i16: plain("i16"),
  u32: plain("u32"),
  i32: plain("i32"),
  f32: plain("f32"),
  f64: plain("f64"),
  bool: plain("bool"),
  button: plain("button"),
  axis: plain("axis"),
  axis2: plain("axis2"),
  angle: plain("angle"),
  vec3: plain("vec3"),
  position: plain("position"),
  quat: plain("quat"),
  body: plain("body"),
  joint: plain("joint"),
  timer: plain("timer"),
  player: plain("player"),
  text: (length) => new Type({ kind: "text", length: check.whole(length, 1, 512, "a length") }),
  oneOf(...choices) {
    check.whole(choices.length, 1, 256, "the number of choices");
    for (const choice of choices) check.text(choice, "a choice");
    return new Type({ kind: "oneOf", choices });
  },
  array(element, length) {
    check.whole(length, 1, 1024, "a length");
    return new Type({ kind: "array", element: dataOf(element, "an element"), length });
  },
};

/** @internal */
export function dataOf(type: Type, label: string): TypeData {
  return type instanceof Type ? type.data : check.refuse(label, "a type, such as t.u16", type);
}
