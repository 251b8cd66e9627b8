// The `Math` that rules see. It shadows the engine's, so it is found however rules reach it.
import type { Host } from "./index.ts";

/** What every engine computes alike. */
export const EXACT = [
  ...["E", "LN10", "LN2", "LOG10E", "LOG2E", "PI", "SQRT1_2", "SQRT2"],
  ...["abs", "ceil", "clz32", "floor", "fround", "imul", "max", "min", "round", "sign"],
  ...["sqrt", "trunc"],
];

const UNARY = [
  ...["sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh", "asinh", "acosh"],
  ...["atanh", "exp", "expm1", "log", "log2", "log10", "log1p", "cbrt"],
];

/** What goes to sim/match/abi/math.abi.mjs. */
export const INEXACT = [...UNARY, "atan2", "hypot", "pow"];

export const NO_RANDOM = "Math.random differs for each player; use world.random";

export function createMath(host: Host): object {
  const { mathAtan2, mathHypot, mathPow } = host.abi;
  const exact = EXACT.map((name) => [name, Reflect.get(Math, name)]);
  const unary = UNARY.map((name) => {
    const call = host.abi[`math${name[0].toUpperCase()}${name.slice(1)}`];
    return [name, (x: number) => call(host.runtime, +x)];
  });
  return {
    ...Object.fromEntries([...exact, ...unary]),
    atan2: (y: number, x: number) => mathAtan2(host.runtime, +y, +x),
    hypot(...parts: number[]) {
      const count = parts.length;
      let length = count > 0 ? +parts[0] : 0;
      let i = 1;
      do {
        const y = i < count ? +parts[i] : 0;
        length = mathHypot(host.runtime, length, y, i + 1 < count ? +parts[i + 1] : 0);
        i += 2;
      } while (i < count);
      return length;
    },
    // `**` comes here too, and with it bigints, whose powers are exact.
    pow(base: number, exponent: number) {
      if (typeof base === "bigint") return base ** exponent;
      return exponent === 2 ? base * base : mathPow(host.runtime, +base, +exponent);
    },
    random() {
      throw new Error(NO_RANDOM);
    },
  };
}
