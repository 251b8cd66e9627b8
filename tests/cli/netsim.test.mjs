// `retick netsim`.
import assert from "node:assert/strict";
import { test } from "node:test";
import { retick } from "../host/program.mjs";

test("200 seeds pass, and between them meet every kind of trouble", async (t) => {
  const { status, stdout, stderr } = await retick(t, "netsim", "--seeds", "200", "--json");
  assert.equal(status, 0, stderr);
  const { seeds, failures, simulated_seconds, threads, times_real_time, ...tally } =
    JSON.parse(stdout);
  assert.deepEqual([seeds, failures], [200, 0]);
  assert.ok(simulated_seconds >= 200 * 30);
  for (const [name, count] of Object.entries(tally)) assert.ok(count > 50, `${name}: ${count}`);
  t.diagnostic(`${times_real_time} times real time on ${threads} threads`);
});

test("a match of four virtual hours holds its memory flat", async (t) => {
  const { status, stdout, stderr } = await retick(t, "netsim", "--seconds", "14400", "--json");
  assert.equal(status, 0, stderr);
  const [, second, , fourth] = JSON.parse(stdout).heap_bytes_by_hour;
  assert.ok(fourth <= 1.1 * second, `${second} bytes, and then ${fourth}`);
});
