// Turns the JSON of two benchmark runs into the tables of docs/benchmarks.md, and its charts.
//   ./dev bench report ONE.json ALL.json FOLDER
// The second run is the one made with --mispredict all.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { figure, printTable } from "./table.mjs";

/**
 * @typedef {object} Row
 * @property {string} scene
 * @property {string} engine
 * @property {number} stepMs
 * @property {number} [rollbackP50Ms]
 * @property {Record<string, number>} quality
 */
/** @typedef {{label: string, ours: number, peer: string, theirs: number}} Duel */

if (process.argv.length !== 5) {
  console.error("usage: ./dev bench report ONE.json ALL.json FOLDER");
  process.exit(2);
}
/** @type {Row[][]} */
const [one, all] = process.argv
  .slice(2, 4)
  .map((file) => JSON.parse(readFileSync(file, "utf8")).results);

/** @type {(duel: Duel) => string} */
const ratio = ({ ours, theirs }) => `${Number((theirs / ours).toPrecision(3))}×`;

/** Retick against the fastest peer, on each scene that has the figure.
 * @param {Row[]} rows @param {"stepMs" | "rollbackP50Ms"} key @returns {Duel[]} */
function duels(rows, key, suffix = "") {
  return rows.flatMap(({ scene, engine, [key]: ours }) => {
    if (engine !== "retick" || ours === undefined) return [];
    const peers = rows.flatMap(({ [key]: theirs, ...row }) =>
      row.scene === scene && row.engine !== engine && theirs ? [{ peer: row.engine, theirs }] : [],
    );
    return [{ label: scene + suffix, ours, ...peers.toSorted((a, b) => a.theirs - b.theirs)[0] }];
  });
}

/** Pairs of bars on one linear scale a scene, since the scenes differ a hundredfold.
 * @param {string} title @param {Duel[]} rows */
function chart(title, rows) {
  const [left, width, pitch] = [210, 300, 50];
  /** @type {(y: number, share: number, colour: string, text: string) => string} */
  const bar = (y, share, colour, text) =>
    `<rect x="${left}" y="${y}" width="${Math.max(share * width, 1).toFixed(1)}" height="17" fill="${colour}"/>` +
    `<text x="${(left + share * width + 8).toFixed(1)}" y="${y + 13}">${text}</text>`;
  const groups = rows.map((row, i) => {
    const y = 52 + i * pitch;
    const longer = Math.max(row.ours, row.theirs);
    return [
      `<text x="${left - 12}" y="${y + 23}" text-anchor="end">${row.label}</text>`,
      bar(
        y,
        row.ours / longer,
        "#e8590c",
        `<tspan font-weight="bold">Retick ${figure(row.ours)} ms, ${ratio(row)} as fast</tspan>`,
      ),
      bar(y + 20, row.theirs / longer, "#adb5bd", `${row.peer} ${figure(row.theirs)} ms`),
    ].join("\n");
  });
  return `<svg xmlns="http://www.w3.org/2000/svg" width="760" height="${52 + rows.length * pitch}" font-family="sans-serif" font-size="13" fill="#212529">
<rect width="100%" height="100%" fill="#fff"/>
<text x="16" y="28" font-size="15" font-weight="bold">${title} (wasm; shorter is better)</text>
${groups.join("\n")}
</svg>
`;
}

const engines = [...new Set(one.map(({ engine }) => engine))];
/** @type {(scene: string, show: (row: Row) => string) => string[]} */
const across = (scene, show) =>
  engines.map((engine) => {
    const row = one.find((r) => r.scene === scene && r.engine === engine);
    return row ? show(row) : "-";
  });
const steps = duels(one, "stepMs");
printTable(
  ["step, ms", ...engines, "against the fastest peer"],
  steps.map((duel) => [
    duel.label,
    ...across(duel.label, (row) => figure(row.stepMs)),
    ratio(duel),
  ]),
);
const product = steps.reduce((all, { ours, theirs }) => (all * theirs) / ours, 1);
console.log(`Geometric mean: ${figure(product ** (1 / steps.length))}×\n`);
printTable(
  ["quality", ...engines],
  steps.map(({ label }) => [
    `${label}: ${Object.keys(one.find(({ scene }) => scene === label)?.quality ?? {}).join(", ")}`,
    ...across(label, (row) => Object.values(row.quality).map(figure).join(", ")),
  ]),
);
const rollbacks = [
  ...duels(one, "rollbackP50Ms"),
  ...duels(all, "rollbackP50Ms", ", all mispredicted"),
];
printTable(
  ["rollback frame p50", "Retick, ms", "fastest peer, ms", "ratio"],
  rollbacks.map((duel) => [
    duel.label,
    figure(duel.ours),
    `${figure(duel.theirs)} (${duel.peer})`,
    ratio(duel),
  ]),
);
const folder = process.argv[4];
const ROLLBACK = "The median rollback frame: back 8 ticks, forward 9";
writeFileSync(join(folder, "rollback.svg"), chart(ROLLBACK, rollbacks));
writeFileSync(join(folder, "step.svg"), chart("The mean step, against the fastest peer", steps));
