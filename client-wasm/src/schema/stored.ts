// The engine's field types that a game's types are kept in. A script cannot import the binding's
// table, so the compiler checks this one against it.
import type { fieldTypeValues } from "../generated/base.ts";

export const STORED: Omit<typeof fieldTypeValues, "u64"> = {
  u8: 0,
  i8: 1,
  u16: 2,
  i16: 3,
  u32: 4,
  i32: 5,
  f32: 7,
  f64: 8,
  bool: 9,
  body: 10,
  button: 11,
  axis: 12,
};

export type StoredType = keyof typeof STORED;

export const BYTES: Record<StoredType, number> = {
  u8: 1,
  i8: 1,
  u16: 2,
  i16: 2,
  u32: 4,
  i32: 4,
  f32: 4,
  f64: 8,
  bool: 1,
  body: 8,
  button: 1,
  axis: 1,
};
