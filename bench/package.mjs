// What a game costs: the download, and the template's rules on the server against a bare step.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { bundleOf, ROOT, report, SCRATCH } from "./program.mjs";
import { makeScene } from "./scenes.mjs";

for (const name of ["retick.wasm", "retick.global.js"]) {
  const { length } = gzipSync(readFileSync(join(ROOT, "client-wasm/dist", name)), { level: 9 });
  console.log(`${name}: ${(length / 1000).toFixed(1)} KB gzipped`);
}

const scene = join(SCRATCH, "arena-300.json");
writeFileSync(scene, JSON.stringify(makeScene("arena-300")));
const game = await bundleOf("client-wasm/template/rules.ts");
let [step, rules] = [Infinity, Infinity];
for (let repeat = 0; repeat < 5; repeat++) {
  step = Math.min(step, (await report(["sim", scene])).step_ms);
  rules = Math.min(rules, (await report(["match", "--game", game, "--ticks", 6000])).rules_ms);
}
console.log(`the template's rules, 8 players: ${rules.toFixed(4)} ms a tick`);
console.log(
  `a step of arena-300: ${step.toFixed(4)} ms; the rules cost ${(rules / step).toFixed(2)}× that`,
);
