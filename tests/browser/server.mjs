// The real `retick serve` on a loopback port, and a way to wait for things.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readdir, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

export const BUILD = join(import.meta.dirname, "../../build");
export const RETICK = join(BUILD, "bin/retick");
export const ARENA_WASM = join(BUILD, "web/arena/arena.wasm");

/** Resolves with the first truthy answer. The limit only turns a hang into a named failure. */
export async function until(what, ask, limitMs = 180_000) {
  for (const deadline = Date.now() + limitMs; Date.now() < deadline; await sleep(50)) {
    const answer = await ask();
    if (answer) return answer;
  }
  throw new Error(`gave up waiting until ${what}`);
}

/** The server is stopped and its replays removed when the test `t` ends. */
export async function startServer(t) {
  const folder = await mkdtemp(join(tmpdir(), "retick-"));
  const child = spawn(RETICK, ["serve", "--game", "arena", "--port", "0", "--replays", folder]);
  const exited = once(child, "exit");
  let log = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (log += text));

  /** Resolves with the paths of the finished replays. */
  async function stop() {
    child.kill("SIGINT");
    await exited;
    return (await readdir(folder)).map((name) => join(folder, name));
  }
  t.after(async () => {
    await stop();
    await rm(folder, { recursive: true });
  });

  const [, port] = await until("the server listens", () => {
    if (child.exitCode !== null) throw new Error(`the server exited: ${log}`);
    return /127\.0\.0\.1:(\d+)\D/.exec(log);
  });
  return { port: Number(port), room: `ws://127.0.0.1:${port}/rooms/lobby`, stop };
}
