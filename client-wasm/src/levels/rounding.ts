// Rounds away the noise of exporters and transforms, so that copies match and JSON stays short.
import { type Affine, type Quat, rotationOf, type Vec3, vec3 } from "./affine.ts";

/** Adding 0 turns -0 into 0, which is all that JSON can hold. */
const round = (x: number, steps: number) => Math.round(x * steps) / steps + 0;

export const toMicrometres = (metres: number) => round(metres, 1e6);
export const roundPoint = (point: Vec3) => vec3((i) => toMicrometres(point[i]));

export function roundRotation(frame: Affine): Quat {
  return rotationOf(frame).map((part) => round(part, 1e7)) as Quat;
}

/** A float's last bits are noise: 0.99999994 means 1. */
export function roundFactor(factor: number): number {
  const short = Number(factor.toPrecision(5));
  const close = Math.abs(short - factor) <= 4e-7 * Math.abs(factor);
  return close ? short : Number(factor.toPrecision(8));
}

/** The scale and shear of `m`, with no translation. */
export function roundStretch(m: Affine): Affine {
  const column = (v: Vec3) => {
    const noise = 1e-6 * Math.max(...v.map(Math.abs));
    return vec3((i) => (Math.abs(v[i]) <= noise ? 0 : roundFactor(v[i])));
  };
  return [column(m[0]), column(m[1]), column(m[2]), [0, 0, 0]];
}
