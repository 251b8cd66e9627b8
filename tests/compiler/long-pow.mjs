// Powers in fixed point with 192 binary places, as an oracle.

const PLACES = 192n;
const ONE = 1n << PLACES;

/** x = mantissa * 2^exponent */
function split(x) {
  let exponent = 0n;
  for (; !Number.isInteger(x); x *= 2) exponent--;
  return [BigInt(x), exponent];
}

/** For x from 1 to 2, by the series of -log(1 - t) with t = 1 - 1/x. */
function log(x) {
  const t = ONE - (ONE * ONE) / x;
  let sum = 0n;
  for (let n = 1n, power = t; power > 0n; n++, power = (power * t) >> PLACES) sum += power / n;
  return sum;
}

const LN2 = log(2n * ONE);

/** For a positive base and a result that does not overflow. */
export function longPow(base, exponent) {
  const [mantissa, shift] = split(base);
  const top = BigInt(mantissa.toString(2).length - 1);
  const [factor, factorShift] = split(exponent);
  const z = ((log(mantissa << (PLACES - top)) + (top + shift) * LN2) * factor) << factorShift;

  let sum = 0n;
  for (let n = 1n, term = ONE; term !== 0n; term = (term * (z % LN2)) / (ONE * n++)) sum += term;
  // Through decimal text, which rounds once and handles subnormal results.
  const digits = (sum * 10n ** 360n) << (z / LN2 - PLACES);
  return Number(`${digits}e-360`);
}
