// `retick serve`, `load` and `replay verify`, run as a user runs them, on loopback.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { playReplay } from "retick";
import { get, load, open, PROGRAM, retick, scratch, serve, start, until } from "./program.mjs";

/** Waits for `ticks` more ticks in a replay, whose chunks each give their tick at byte 4. */
async function record(file, ticks) {
  const reached = () => {
    const bytes = fs.readFileSync(file);
    let tick = 0;
    for (let at = 8; at + 32 <= bytes.length; at += 32 + bytes.readUInt32LE(at + 8)) {
      tick = bytes.readUInt32LE(at + 4);
    }
    return tick;
  };
  const goal = reached() + ticks;
  await until(() => reached() >= goal);
}

test("bots play on while malformed messages are refused, and the replay verifies", async (t) => {
  const server = await serve(t);
  const bots = load(t, server.room("lobby"), 3);
  await until(() => server.joins() === 3 && server.replays().length === 1);
  const [replay] = server.replays();

  for (const [message, reason] of [
    [new Uint8Array([1, 255, 255, 255, 255]), /^4000 malformed message: not a valid Hello/],
    [new Uint8Array(0), /^4000 .*empty/],
    ["hello", /^4000 .*text/],
    [new Uint8Array(65_536), /^4000 .*unknown kind 0/],
    [new Uint8Array(65_537), /^4003 .*limit of 65536 bytes/],
    [new Uint8Array(5_000_000), /^4003 .*limit of 65536 bytes/],
  ]) {
    const socket = await open(server.room("lobby"));
    socket.send(message);
    assert.match(await socket.closed, reason);
  }
  await record(replay, 180);

  const played = await bots.stop();
  assert.equal(played.status, 0, played.stderr);
  const report = JSON.parse(played.stdout);
  assert.deepEqual([report.joined, report.desyncs, report.disconnects], [3, 0, 0]);
  assert.ok(report.confirmed_ticks > 3 * 60 && report.rollbacks > 0, played.stdout);

  assert.equal((await server.stop()).status, 0);
  const verified = await retick(t, "replay", "verify", replay);
  assert.equal(verified.status, 0, verified.stderr);
  assert.match(verified.stdout, /verified ticks 0-[\d,]{3,} of arena/);
});

for (const signal of ["SIGTERM", "SIGINT"]) {
  test(`${signal} in mid-match tells the players and finishes every room's replay`, async (t) => {
    const server = await serve(t, ["--drain-seconds", "0.5"]);
    const crowds = ["a", "b"].map((name) => load(t, server.room(name), 1));
    await until(() => server.joins() === 2);
    assert.equal((await server.stop(signal)).status, 0);
    for (const crowd of crowds) {
      const { status, stdout, stderr } = await crowd.ended;
      assert.deepEqual([status, JSON.parse(stdout).disconnects], [1, 1]);
      assert.match(stderr, /the server is shutting down/);
    }
    assert.equal(server.replays().length, 2);
    for (const replay of server.replays()) {
      assert.equal((await retick(t, "replay", "verify", replay)).status, 0);
    }
  });
}

test("a killed server leaves a replay whose whole part is named", async (t) => {
  const server = await serve(t);
  load(t, server.room("lobby"), 1);
  await until(() => server.replays().length === 1);
  await record(server.replays()[0], 60);
  await server.stop("SIGKILL");
  const { status, stderr } = await retick(t, "replay", "verify", server.replays()[0]);
  assert.equal(status, 1);
  assert.match(stderr, /^retick: .*\.replay: cut off .*; ticks 0-[\d,]{2,} are whole/);
  const replay = await playReplay(fs.readFileSync(server.replays()[0]), undefined, { from: 1e9 });
  assert.ok(stderr.includes(`ticks 0-${replay.tick} are whole`));
});

test("load ends by itself after --seconds, and a ninth player is told the room is full", async (t) => {
  const server = await serve(t);
  const args = ["--game", "arena", "--players", "9", "--seconds", "5", "--json"];
  const { status, stdout, stderr } = await retick(t, "load", server.room("lobby"), ...args);
  assert.deepEqual([status, JSON.parse(stdout).players], [1, 9]);
  assert.match(stderr, /1 of 9 bots: the room is full/);
});

test("a replay that cannot be written is logged, and the match plays on", async (t) => {
  const folder = join(scratch(t), "replays");
  const server = start(t, ["serve", "--game", "arena", "--port", "0", "--replays", folder]);
  await until(() => server.stdout.includes("\n"));
  fs.rmdirSync(folder);
  const bots = load(t, `${/http:\S+/.exec(server.stdout)[0].replace("http", "ws")}rooms/a`, 1);
  await until(() => /stopped recording/.test(server.stderr) && /joined/.test(server.stderr));
  assert.equal((await server.stop()).status, 0);
  assert.match((await bots.ended).stderr, /shutting down/);
});

test("a room's name stays text in the replay's path and in the log", async (t) => {
  const server = await serve(t);
  for (const name of ["", "a%2Fb", "..%2F..%2Fx", "a%0Ab", "%FF", "%", "a/b", "x".repeat(65)]) {
    const { status, body } = await get(server, `/rooms/${name}`);
    assert.equal(status, 400, name);
    assert.match(body, /a room's name is/);
  }
  assert.equal((await get(server, "/rooms/lobby")).status, 426);
  await open(server.room("..caf%c3%a9%20%3Cb%3E"));
  await open(server.room("%2e%2ecaf%C3%A9%20%3cb%3e?the=same"));
  await until(() => server.replays().length > 0);
  const { stderr } = await server.stop();
  assert.equal(server.replays().length, 1);
  assert.match(server.replays()[0], /\/%2E%2Ecaf%C3%A9%20%3Cb%3E-\d{8}-\d{6}\.replay$/);
  assert.match(stderr, /room started game=arena room="\.\.café <b>"\n/);
});

test("the page is served with its types, and nothing from outside its folder", async (t) => {
  const outside = scratch(t);
  const page = join(outside, "page");
  fs.mkdirSync(join(page, "sub"), { recursive: true });
  for (const file of ["index.html", "a b.WASM", "sub/main.js", ".env", "../page-secret"]) {
    fs.writeFileSync(join(page, file), file);
  }
  fs.symlinkSync(join(outside, "page-secret"), join(page, "link"));
  const server = await serve(t, ["--static", page]);

  for (const [path, body, type] of [
    ["/?room=a", "index.html", "text/html; charset=utf-8"],
    ["/a%20b.WASM", "a b.WASM", "application/wasm"],
    ["/sub/main.js", "sub/main.js", "text/javascript; charset=utf-8"],
    ["/healthz", "ok\n", "text/plain; charset=utf-8"],
  ]) {
    const answer = await get(server, path);
    assert.deepEqual([answer.status, answer.body], [200, body]);
    assert.equal(answer.headers["content-type"], type);
  }
  const escapes = ["/../page-secret", "/%2e%2e/page-secret", "/sub/..%2f..%2fpage-secret", "/link"];
  for (const path of [...escapes, `/${outside}/page-secret`, "/.env", "/sub", "/index.html%00"]) {
    assert.equal((await get(server, path)).status, 404, path);
  }
  const head = await get(server, "/", "HEAD");
  assert.deepEqual([head.headers["content-length"], head.body], ["10", ""]);
  assert.equal((await get(server, "/", "DELETE")).status, 405);
  assert.match(await text(connect(server.port, "127.0.0.1").end("\0\0\r\n\r\n")), /^HTTP\S+ 400/);
});

test("the game's page is found beside the program, from any folder", async (t) => {
  const root = scratch(t);
  fs.cpSync(PROGRAM, join(root, "bin", "retick"));
  fs.mkdirSync(join(root, "web", "arena"), { recursive: true });
  fs.writeFileSync(join(root, "web", "arena", "index.html"), "beside");
  const server = await serve(t, [], { program: join(root, "bin", "retick") });
  assert.equal((await get(server, "/")).body, "beside");
});

test("the limits on rooms and connections are named", async (t) => {
  const few = await serve(t, ["--max-rooms", "1"]);
  await open(few.room("a"));
  await until(() => /room started/.test(few.stderr));
  assert.match(await (await open(few.room("b"))).closed, /^4002 .*limit of 1 rooms/);

  assert.match((await get(few, "/readyz")).body, /limit of 1 rooms/);
  assert.equal((await open(few.room("a"))).readyState, WebSocket.OPEN);

  for (const limit of ["--max-connections", "--max-connections-per-address"]) {
    const narrow = await serve(t, [limit, "2"]);
    const within = [await open(narrow.room("a")), await open(narrow.room("a"))];
    assert.match(await (await open(narrow.room("a"))).closed, /^4002 .*limit of 2 connections/);
    assert.deepEqual(
      within.map(({ readyState }) => readyState),
      [WebSocket.OPEN, WebSocket.OPEN],
    );
    assert.equal((await get(narrow, "/")).status, 503);
    assert.equal((await get(narrow, "/healthz")).status, 200);
  }
});

test("a busy host opens no more rooms", async (t) => {
  const server = await serve(t, ["--max-load-percent", "0"]);
  const bots = load(t, server.room("a"), 1, "--light");
  await until(async () => (await get(server, "/readyz")).status === 503);
  assert.match(await (await open(server.room("b"))).closed, /^4002 .*limit of 0% load/);
  await bots.stop();
});

test("a request's size and time are limited", async (t) => {
  const server = await serve(t, ["--limits-handshake-seconds", "0.3"]);
  const post = (bytes) => fetch(`${server.url}match`, { method: "POST", body: "x".repeat(bytes) });
  assert.equal((await post(65_536)).status, 200);
  assert.match(await (await post(65_537)).text(), /limit of 65536 bytes/);
  const ask = (bytes) => get(server, "/healthz", "GET", { filler: "x".repeat(bytes) });
  assert.equal((await ask(16_000)).status, 200);
  assert.match((await ask(16_400)).body, /limit of 16384 bytes/);
  assert.equal(await text(connect(server.port, "127.0.0.1")), "");
  assert.match(await (await open(server.room("a"))).closed, /^4004 no Hello within 300 ms/);
});

test("bad arguments and files are named, and the exit status is not 0", async (t) => {
  const server = await serve(t);
  const file = join(scratch(t), "notes.txt");
  fs.writeFileSync(file, "not a replay");
  const serving = ["serve", "--game", "arena"];
  const loading = ["load", "--game", "arena"];
  for (const [args, cause] of [
    [["serve", "--game", "chess"], /no game is named "chess"; this program has: arena/],
    [[...serving, "--port", server.port], /cannot listen on 127\.0\.0\.1 port \d+: .*in use/],
    [[...serving, "--port", "65536"], /--port must be a whole number from 0 to 65535/],
    [["serve"], /there is no game to serve/],
    [["serve", "--game", file], /notes\.txt: this is not a game bundle/],
    [["serve", "--game", "gone.retick"], /gone\.retick: No such file/],
    [[...serving, "--port", "0", "--replays", join(file, "x")], /cannot write replays to/],
    [[...serving, "--port", "0", "--static", file], /cannot serve .*not a folder/],
    [[...loading, "127.0.0.1/rooms/a"], /not of the form ws:/],
    [[...loading, "ws://127.0.0.1:http/rooms/a"], /"http" is not a port/],
    [[...loading, `ws://127.0.0.1:${server.port}/lobby`], /HTTP 404: rooms are at/],
    [[...loading, server.room("a"), "--seconds", "nan"], /--seconds/],
    [["replay", "verify", file], /notes\.txt: not a Retick replay/],
    [["replay", "verify", `${file}.gone`], /No such file/],
    [["replay", "info", scratch(t)], /Is a directory/],
  ]) {
    const { status, stderr } = await retick(t, ...args);
    assert.ok(status > 0, args.join(" "));
    assert.match(stderr, cause);
  }
});
