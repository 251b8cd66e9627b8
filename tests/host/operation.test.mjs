// The config file, the log, the metrics, draining and a full disk.
import assert from "node:assert/strict";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { built, GAMES } from "../rules/build.mjs";
import { get, load, open, PROGRAM, ROOT, retick, scratch, serve, until } from "./program.mjs";

const CONFIG = `max_rooms = 1
log_format = "json"

[limits]
join_bytes = 100

[[games]]
game = "café.retick"
name = "final"
options = { prize = 7 }
`;

function configured(t, text, bundle) {
  const folder = scratch(t);
  if (bundle) copyFileSync(bundle, join(folder, "café.retick"));
  writeFileSync(join(folder, "retick.toml"), text);
  return join(folder, "retick.toml");
}

test("a config file reads the same however it was saved, and its paths start at its folder", async (t) => {
  const puppet = await built(t, join(GAMES, "puppet.ts"));
  const windows = `\uFEFF${CONFIG.replaceAll("\n", "\r\n").replaceAll(" = ", "\t=\t")}`;
  for (const text of [CONFIG, windows, Buffer.from(windows, "utf16le")]) {
    const server = await serve(t, ["--config", configured(t, text, puppet.file)]);
    const match = await puppet.join(`${server.url}games/final/rooms/a"b`);
    assert.equal(match.world.roomOptions.prize, 7);
    const lines = (await server.stop()).stderr
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    const { time, peer, ...joined } = lines.find(({ message }) => message === "joined");
    assert.ok(Date.parse(time) > 0 && peer.startsWith("127.0.0.1:"));
    assert.deepEqual(joined, {
      level: "info",
      message: "joined",
      game: "final",
      room: 'a"b',
      player: 0,
      name: "",
    });
  }
});

test("a flag wins over a variable, and a variable over the file", async (t) => {
  const flags = ["--config", configured(t, "max_rooms = 1\n"), "--game", "arena"];
  const env = { RETICK_MAX_ROOMS: "2" };
  for (const [limit, server] of [
    [1, await serve(t, flags)],
    [2, await serve(t, flags, { env })],
    [3, await serve(t, [...flags, "--max-rooms", "3"], { env })],
  ]) {
    for (let room = 0; room < limit; room++) await open(server.room(room));
    assert.match(
      await (await open(server.room("more"))).closed,
      new RegExp(`limit of ${limit} rooms`),
    );
  }
});

test("a mistake in the file is named with its line", async (t) => {
  for (const [text, cause] of [
    ["port = 0\n\nmax_room = 3\n", /retick\.toml:3: unknown key "max_room"/],
    ["[limits]\n# seconds\nidle = 3\n", /:3: unknown key "limits\.idle"/],
    ["\n[limit]\nidle_seconds = 3\n", /:2: unknown key "limit"/],
    ['[[games]]\ngame = "arena"\npage = "x"\n', /:3: unknown key "games\.page"/],
    ['\n[[games]]\nname = "x"\n', /:2: a game needs game =/],
    ['\nport = "80"\n', /:2: port must be a number/],
    ["port = 70000\n", /:1: port must be a whole number from 0 to 65535/],
    ['log_level = "loud"\n', /:1: log_level must be info, warning or error/],
    ["\n\nport = \n", /retick\.toml:3: /],
  ]) {
    const { status, stderr } = await retick(t, "serve", "--config", configured(t, text));
    assert.equal(status, 1);
    assert.match(stderr, cause);
  }
});

test("the manual lists every setting", async (t) => {
  const manual = ["server", "protocol"]
    .map((page) => readFileSync(join(ROOT, `docs/${page}.md`), "utf8"))
    .join();
  const flags = [
    ...(await retick(t, "serve", "--help")).stdout.matchAll(
      /^\s+--(?:limits-|script-)?([a-z-]+)/gm,
    ),
  ];
  assert.ok(flags.length > 40);
  for (const [, flag] of flags)
    assert.match(manual, new RegExp(`[\`.-]${flag.replaceAll("-", "_")}\\b`));
});

test("the metrics are well formed, and count what happens", async (t) => {
  const server = await serve(t);
  load(t, server.room("a"), 3, "--light", "--rooms", "2");
  await until(async () => (await server.metric("retick_joins_total")) === 6);
  assert.deepEqual(
    [await server.metric("retick_rooms"), await server.metric("retick_players")],
    [2, 6],
  );
  const { body, headers } = await get(server, "/metrics");
  assert.match(headers["content-type"], /version=0\.0\.4/);
  for (const line of body.trim().split("\n")) {
    assert.match(
      line,
      /^(# HELP \w+ .+|# TYPE \w+ (counter|gauge|histogram)|\w+(\{le="[^"]+"\})? [\d.e+-]+)$/,
    );
  }
  const buckets = [...body.matchAll(/^retick_tick_seconds_(?:bucket\S+|count) (\d+)/gm)].map(
    ([, count]) => Number(count),
  );
  assert.deepEqual(
    buckets,
    buckets.toSorted((a, b) => a - b),
  );
  assert.ok(buckets.at(-1) > 0 && buckets.at(-1) === buckets.at(-2));
});

test("after SIGTERM no room opens, matches play on, and the server ends with the last", async (t) => {
  const puppet = await built(t, join(GAMES, "puppet.ts"));
  const server = await serve(t, ["--game", puppet.file, "--drain-seconds", "600"]);
  const match = await puppet.join(server.room("a"));
  assert.equal((await get(server, "/readyz")).status, 200);
  server.child.kill("SIGTERM");
  await server.logs(/draining/);
  assert.deepEqual(
    [(await get(server, "/readyz")).status, (await get(server, "/healthz")).status],
    [503, 200],
  );
  await assert.rejects(puppet.join(server.room("b")), { code: "shuttingDown" });
  const { confirmedTick } = match.stats();
  await until(() => match.stats().confirmedTick > confirmedTick + 60);
  match.sendCommand("win");
  assert.equal((await match.closed).code, "finished");
  assert.equal((await server.ended).status, 0);
  assert.equal((await retick(t, "replay", "verify", server.replays()[0])).status, 0);
});

test("a disk that fills stops the recording, loudly, and not the match", async (t) => {
  // Past this size a write fails, as on a full disk.
  const server = await serve(t, [], {
    program: "sh",
    before: ["-c", 'ulimit -f 20 && exec "$0" "$@"', PROGRAM],
  });
  const bots = load(t, server.room("a"), 2);
  await server.logs(/error stopped recording; the match plays on .*reason="File too large"/);
  const ticks = await server.metric("retick_tick_seconds_count");
  await until(async () => (await server.metric("retick_tick_seconds_count")) > ticks + 90);
  assert.equal(await server.metric("retick_recordings_stopped_total"), 1);
  assert.equal((await bots.stop()).status, 0);
  assert.match((await retick(t, "replay", "verify", server.replays()[0])).stderr, /cut off/);
});
