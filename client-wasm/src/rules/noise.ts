// Value noise, for terrain that is the same on every machine.
import { mix } from "../schema/random.ts";

const ease = (share: number): number => share * share * (3 - 2 * share);

/** Smooth hills from -1 to 1, about one unit across. It depends on nothing but its arguments. */
export function noise(x: number, y: number, seed = 0): number {
  const [column, row] = [Math.floor(x), Math.floor(y)];
  const corner = (i: number, j: number) =>
    mix(mix(mix(seed) + column + i) + row + j) / 0x80000000 - 1;
  const along = (j: number) => corner(0, j) + (corner(1, j) - corner(0, j)) * ease(x - column);
  const near = along(0);
  return near + (along(1) - near) * ease(y - row);
}
