// ./dev matrix: every catalogue scene and example replay on every target. See docs/determinism.md.
import { parseArgs } from "node:util";
import { freshFolder, nameField, readGolden, runScenes, verifyReplays } from "./check.mjs";
import { say } from "./programs.mjs";
import { TARGETS } from "./targets.mjs";
import { committedWitness } from "./witness.mjs";

/**
 * @typedef {object} Row
 * @property {string} name
 * @property {boolean} ok
 * @property {string} build What its program says that it is.
 * @property {number} ticks Compared with the golden hashes.
 * @property {string} resumedFrom The target whose snapshots it carried on from.
 * @property {number} replays Verified.
 * @property {string[]} skipped
 * @property {string[]} problems
 */

/** More would say the same again. */
const MOST_NAMED = 3;

const { values: flags } = parseArgs({
  options: {
    quick: { type: "boolean" },
    json: { type: "boolean" },
    list: { type: "boolean" },
    only: { type: "string" },
    golden: { type: "string" },
  },
});
const golden = await readGolden(flags.golden);
/** @type {Map<string, import("./check.mjs").Runner>} */
const runners = new Map();
/** @type {Map<string, import("./check.mjs").Mismatch[]>} */
const mismatches = new Map();

function chosenTargets() {
  const usual = TARGETS.filter(({ when }) => (flags.quick ? when === "quick" : when !== "asked"));
  const asked = flags.only?.split(",").map((name) => {
    const target = TARGETS.find((each) => each.name === name);
    if (!target) say(`there is no target "${name}"; --list prints their names`);
    return target ?? process.exit(2);
  });
  return asked ?? usual;
}

/** @type {(target: import("./targets.mjs").Target, row: Row) => Promise<void>} */
async function runAlone({ name, is, prepare }, row) {
  const runner = await prepare();
  const [build] = await runner.catalogue(["build"], await freshFolder(name));
  row.build = build.replace(/ version-\d+$/, "");
  if (!is.test(build)) throw new Error(`its program says that it is "${build}"`);
  if (!build.endsWith(` version-${golden.version}`)) {
    throw new Error(`the golden hashes are of simulation version ${golden.version}: ./dev golden`);
  }
  const scenes = await runScenes(runner, name, golden);
  row.ticks = scenes.ticks;
  runners.set(name, runner);
  mismatches.set(name, scenes.mismatches);
  for (const { name, verdict, said } of await verifyReplays(runner)) {
    if (verdict === "verified") row.replays++;
    else (verdict === "skipped" ? row.skipped : row.problems).push(`${name}: ${said}`);
  }
}

/** @type {(row: Row, wrong: import("./check.mjs").Mismatch[], from?: string) => Promise<void>} */
async function explain(row, wrong, from) {
  const runner = runners.get(row.name);
  for (const mismatch of wrong.slice(0, MOST_NAMED)) {
    const { scene, tick } = mismatch;
    const right = [...mismatches].find(([, own]) => own.every((each) => each.scene !== scene));
    let field = "it has no golden hash; run ./dev golden";
    try {
      if (runner && golden.hashes.get(scene)?.[tick]) {
        const witness = runners.get(right?.[0] ?? "") ?? (await committedWitness());
        field = await nameField(mismatch, golden, runner, witness, from);
      }
    } catch (error) {
      field = `the field cannot be named: ${/** @type {Error} */ (error).message}`;
    }
    row.problems.push(
      `scene ${scene}, tick ${tick}${from ? `, resumed from ${from}` : ""}: ${field}`,
    );
  }
  if (wrong.length > MOST_NAMED) row.problems.push(`and ${wrong.length - MOST_NAMED} more scenes`);
}

/**
 * The targets that are right form a ring, with a stride that takes most to another platform.
 * @type {(row: Row) => Promise<void>}
 */
async function runResumed(row) {
  const runner = runners.get(row.name);
  const own = mismatches.get(row.name) ?? [];
  if (!runner || own.length > 0) return explain(row, own);
  const right = [...mismatches].filter(([, each]) => each.length === 0).map(([name]) => name);
  row.resumedFrom = right[(right.indexOf(row.name) + Math.floor(right.length / 2)) % right.length];
  const scenes = await runScenes(runner, row.name, golden, row.resumedFrom);
  row.ticks += scenes.ticks;
  return explain(row, scenes.mismatches, row.resumedFrom);
}

/** @type {(rows: Row[]) => void} */
function printTable(rows) {
  const cells = [
    ["target", "build", "hashes", "resumed from", "replays", ""],
    ...rows.map(({ name, build, ticks, resumedFrom, replays, skipped, ok }) => {
      const verified = `${replays}${skipped.length > 0 ? `, ${skipped.length} skipped` : ""}`;
      return [name, build, ticks.toLocaleString("en"), resumedFrom, verified, ok ? "ok" : "FAILED"];
    }),
  ];
  const widths = cells[0].map((_, i) => Math.max(...cells.map((row) => row[i].length)));
  for (const row of cells) {
    console.log(
      row
        .map((cell, i) => cell.padEnd(widths[i]))
        .join("  ")
        .trimEnd(),
    );
  }
  for (const { name, skipped, problems } of rows) {
    for (const line of skipped) console.log(`${name}: skipped ${line}`);
    for (const line of problems) console.log(`${name}: ${line}`);
  }
  if (mismatches.size > 0 && [...mismatches.values()].every((own) => own.length > 0)) {
    console.log("If results are meant to change, raise kSimulationVersion and run ./dev golden.");
  }
}

/** @type {(row: Row, work: Promise<void>) => Promise<unknown>} */
const noting = (row, work) => work.catch((error) => row.problems.push(error.message));

if (flags.list) {
  console.log(TARGETS.map(({ name }) => name).join("\n"));
} else {
  /** @type {Row[]} */
  const rows = [];
  for (const target of chosenTargets()) {
    const { name } = target;
    /** @type {Row} */
    const row = {
      name,
      ok: false,
      build: "",
      ticks: 0,
      resumedFrom: "",
      replays: 0,
      skipped: [],
      problems: [],
    };
    rows.push(row);
    say(name);
    await noting(row, runAlone(target, row));
  }
  say("each target carries on from another's snapshots");
  for (const row of rows) {
    await noting(row, runResumed(row));
    row.ok = row.problems.length === 0;
  }
  if (flags.json) console.log(JSON.stringify({ targets: rows }));
  else printTable(rows);
  process.exitCode = rows.every(({ ok }) => ok) ? 0 : 1;
}
