// What the benchmarks' tables have in common.

/** @type {(value: number) => string} */
export const figure = (value) =>
  Number.isNaN(value)
    ? "-"
    : String(Number.isInteger(value) ? value : Number(value.toPrecision(3)));

/** Repeats do the same work, so each tick is credited with its fastest. @param {number[][]} repeats */
export function meanOfBest(repeats) {
  const best = repeats[0].map((_, i) => Math.min(...repeats.map((times) => times[i])));
  return best.reduce((a, b) => a + b, 0) / best.length;
}

/** As Markdown. @param {string[]} heading @param {string[][]} rows */
export function printTable(heading, rows) {
  for (const row of [heading, heading.map(() => "---"), ...rows]) {
    console.log(`| ${row.join(" | ")} |`);
  }
  console.log();
}
