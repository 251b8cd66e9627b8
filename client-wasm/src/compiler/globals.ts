// The globals that rules may use, and what to say about the others.

const words = (text: string) => text.split(/\s+/);

const ALLOWED = new Set(
  words(`undefined NaN Infinity isFinite isNaN parseFloat parseInt Math JSON console
    Object Array Boolean Number BigInt String Symbol RegExp Map Set WeakMap WeakSet Proxy Reflect
    Error RangeError ReferenceError SyntaxError TypeError ArrayBuffer DataView
    Int8Array Int16Array Int32Array Uint8Array Uint8ClampedArray Uint16Array Uint32Array
    Float32Array Float64Array BigInt64Array BigUint64Array
    decodeURI decodeURIComponent encodeURI encodeURIComponent`),
);

export const LATER = "would run outside the tick; keep the work in state and go on in a later tick";
export const LOCAL = "depends on each player's language";

const REASONS = [
  ["Date performance Temporal", "reads a clock, which differs for each player; count world.tick"],
  [
    `setTimeout setInterval setImmediate clearTimeout clearInterval requestAnimationFrame
    cancelAnimationFrame requestIdleCallback`,
    "runs by a clock, which differs for each player; use the game's timers, which count ticks",
  ],
  ["crypto", "differs for each player; use world.random"],
  ["Intl", `${LOCAL}; format text in the page`],
  ["Promise queueMicrotask", LATER],
  ["WeakRef FinalizationRegistry", "depends on when garbage is collected; keep an id instead"],
  ["eval Function", "runs code that cannot be checked; write an ordinary function"],
  [
    "globalThis window self global",
    "differs between the server and each browser; import what you need, or pass it as an option",
  ],
];

/** Why rules may not use the global `name`, or undefined if they may. */
export function globalRefusal(name: string): string | undefined {
  if (ALLOWED.has(name)) return undefined;
  const reason = REASONS.find(([names]) => words(names).includes(name))?.[1];
  const unknown = "is not defined in rules, which have only the language's own globals";
  return `${name} ${reason ?? `${unknown}; declare or import it, or use it in the page`}`;
}
