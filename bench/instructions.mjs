// Counts the instructions of three small scenes' steps under Valgrind, which no other load can
// disturb, and fails if one takes over 5% more than in instructions.json. --update rewrites that.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { PROGRAM, SCRATCH } from "./program.mjs";
import { makeScene } from "./scenes.mjs";
import { printTable } from "./table.mjs";

const ALLOWED = 1.05;
/** Ticks of each. Between them: resting contacts; joints; and new contacts, sleep and history. */
const SCENES = { "pyramid-20": 60, "chains-1000": 20, "arena-300": 180 };

const { values: flags } = parseArgs({
  options: {
    update: { type: "boolean" },
    baseline: { type: "string", default: join(import.meta.dirname, "instructions.json") },
  },
});

/** At 4 lanes, which every CPU has. @param {string} name @param {number} ticks */
function count(name, ticks) {
  const [file, profile] = [join(SCRATCH, "scene.json"), join(SCRATCH, "profile")];
  const scene = makeScene(name);
  writeFileSync(file, JSON.stringify(scene));
  execFileSync(process.env.RETICK_VALGRIND || "valgrind", [
    ...["-q", "--tool=callgrind", `--callgrind-out-file=${profile}`],
    ...["--toggle-collect=retick::detail::Engine::step(*", PROGRAM, "sim", file],
    ...["--lanes", "4", "--ticks", `${ticks}`, "--history", scene.impulses.length > 0 ? "64" : "0"],
  ]);
  const total = Number(/^totals: (\d+)/m.exec(readFileSync(profile, "utf8"))?.[1]);
  if (!(total > 0)) throw new Error(`Valgrind counted nothing in ${name}`);
  return total;
}

/** By CPU architecture, and then by scene. @type {Record<string, Record<string, number>>} */
const baselines = JSON.parse(readFileSync(flags.baseline, "utf8"));
const counts = Object.entries(SCENES).map(([name, ticks]) => ({ name, now: count(name, ticks) }));
if (flags.update) {
  baselines[process.arch] = Object.fromEntries(counts.map(({ name, now }) => [name, now]));
  writeFileSync(flags.baseline, `${JSON.stringify(baselines, null, 2)}\n`);
}
const baseline = baselines[process.arch] ?? {};
printTable(
  ["scene", "instructions", "baseline", "change"],
  counts.map(({ name, now }) => [
    name,
    ...[now, baseline[name]].map((value) => value?.toLocaleString("en") ?? "none"),
    baseline[name] ? `${(100 * (now / baseline[name] - 1)).toFixed(1)}%` : "",
  ]),
);
for (const { name, now } of counts) {
  if (now <= ALLOWED * baseline[name]) continue;
  console.error(
    `${name} takes over 5% more than its baseline, or has none; if that is meant, run ./dev bench instructions --update`,
  );
  process.exitCode = 1;
}
