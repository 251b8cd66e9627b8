// The C ABI of the functions on which JavaScript engines differ. Rules reach them through `Math`.
import * as t from "../../../tools/abi/declare.mjs";
import base from "./base.abi.mjs";

/** @type {(scope: string, names: string, ...params: string[]) => t.Fn[]} */
const declare = (scope, names, ...params) =>
  names.split(" ").map((name) => ({
    name: `math_${name}`,
    static: true,
    params: Object.fromEntries(params.map((param) => [param, t.f64])),
    returns: t.f64,
    cpp: `${scope}::${name}(${params.join(", ")})`,
  }));

/** @type {t.Declaration} */
export default {
  name: "math",
  doc: "JavaScript's inexact Math functions, with the same bits everywhere.",
  typescript: "client-wasm/src/generated/math.ts",
  includes: ["sim/math/exp.hpp", "sim/math/script_trig.hpp"],
  imports: [base],
  functions: [
    ...declare("retick::script_trig", "sin cos tan asin acos atan", "x"),
    ...declare("retick::script_trig", "atan2", "y", "x"),
    ...declare("retick", "sinh cosh tanh asinh acosh atanh", "x"),
    ...declare("retick", "exp expm1 log log2 log10 log1p cbrt", "x"),
    ...declare("retick", "pow", "base", "exponent"),
    ...declare("retick", "hypot", "x", "y", "z"),
  ],
};
