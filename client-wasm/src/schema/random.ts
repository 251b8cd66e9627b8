// Random values of a game's types, for bots and for `retick check`.
import type { FieldsData, Plain } from "./struct.ts";
import type { TypeData } from "./types.ts";

/** Gives numbers in [0, 1). */
export type Dice = () => number;

/** The finaliser of MurmurHash3 (Appleby, 2011). */
export function mix(number: number): number {
  let bits = Math.imul(number ^ (number >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return (bits ^ (bits >>> 16)) >>> 0;
}

/** A stream that depends on nothing but some whole numbers. */
export function dice(...seeds: number[]): Dice {
  let state = 0;
  for (const seed of seeds) state = mix(state + 0x9e3779b9 + (seed >>> 0));
  return () => {
    state = (state + 0x9e3779b9) >>> 0;
    return mix(state) / 0x100000000;
  };
}

function randomValue(type: TypeData, roll: Dice): unknown {
  const signed = () => 2 * roll() - 1;
  const list = (length: number, each: () => unknown) => Array.from({ length }, each);
  const { kind, length = 0, choices = [], element = type } = type;
  switch (kind) {
    case "bool":
    case "button":
      return roll() < 0.3;
    case "axis":
    case "f32":
    case "f64":
      return signed();
    case "angle":
      return signed() * Math.PI;
    case "axis2":
      return list(2, signed);
    case "vec3":
    case "position":
      return list(3, signed);
    case "quat":
      return list(4, signed);
    case "text":
      return `Bot ${Math.floor(roll() * 100)}`;
    case "oneOf":
      return choices[Math.floor(roll() * choices.length)];
    case "array":
      return list(length, () => randomValue(element, roll));
    case "player":
      return undefined;
    default:
      // Small numbers are those that name something: a weapon, a team, a body of the level.
      return Math.floor(roll() * 8);
  }
}

export function randomValues(fields: FieldsData, roll: Dice): Plain {
  const entries = Object.entries(fields).map(([name, type]) => [name, randomValue(type, roll)]);
  return Object.fromEntries(entries);
}
