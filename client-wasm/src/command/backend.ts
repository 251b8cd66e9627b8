// What runs the rooms for `retick dev`: the native program if there is one, and otherwise Node.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { serveGame } from "../node/server.ts";

export interface Backend {
  /** On loopback. */
  port: number;
  stop(): Promise<void>;
}

export interface BackendDef {
  bundle: Uint8Array<ArrayBuffer>;
  bots: number;
  /** The folder to record in. Empty for none. */
  replays: string;
  onError(message: string): void;
}

const BOT_RETURN_MS = 500;

export async function startInNode({ bundle, bots, onError }: BackendDef): Promise<Backend> {
  const server = await serveGame(bundle, {
    port: 0,
    bots,
    onError: (_, message) => onError(message),
  });
  return { port: Number(new URL(server.url).port), stop: server.close };
}

async function interrupt(child: ChildProcess | undefined): Promise<void> {
  if (child?.exitCode === null && child.kill("SIGINT")) await once(child, "close");
}

/** Shows what a developer cares about in the server's log. */
function report(line: string, onError: (message: string) => void): void {
  const entry = line.startsWith("{") ? JSON.parse(line) : { level: "error", message: line };
  if (entry.message === "console") console.log(`rules: ${entry.text}`);
  else if (entry.message === "desync report")
    onError(`a client fell out of step at ${entry.report}`);
  else if (entry.message === "match finished")
    console.log(`the match has finished: ${entry.result}`);
  else if (entry.level === "error") onError(entry.reason ?? entry.message);
}

export async function startNative(program: string, def: BackendDef): Promise<Backend> {
  const folder = await mkdtemp(join(tmpdir(), "retick-"));
  const game = join(folder, "game.retick");
  await writeFile(game, def.bundle);
  // The settings of a real server, which a shell may hold, are not meant for this one.
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !name.startsWith("RETICK_")),
  );
  const recording = def.replays ? ["--replays", def.replays] : ["--no-replays"];
  const server = spawn(
    program,
    ["serve", "--game", game, "--port", "0", "--log-format", "json", ...recording],
    { env },
  );
  let failed = false;
  const fail = (message: string) => {
    failed = true;
    def.onError(message);
  };
  createInterface(server.stderr).on("line", (line) => report(line, fail));
  let bots: ChildProcess | undefined;
  let stopping = false;
  const stop = async () => {
    stopping = true;
    await interrupt(bots);
    await interrupt(server);
    await rm(folder, { recursive: true, force: true });
  };

  const [line] = await Promise.race([
    once(createInterface(server.stdout), "line"),
    once(server, "close"),
  ]);
  const port = Number(/:(\d+)\/$/.exec(line)?.[1]);
  if (!port) {
    await stop();
    throw new Error("the server did not start");
  }
  // They come back for the next match, unless the rules are what ended the last.
  const sendBots = () => {
    if (stopping || failed || def.bots === 0) return;
    const room = `ws://127.0.0.1:${port}/rooms/lobby`;
    bots = spawn(
      program,
      ["load", room, "--game", game, "--players", `${def.bots}`, "--seconds", "0"],
      { env, stdio: ["ignore", "ignore", "pipe"] },
    );
    bots.stderr?.on("data", (text) => {
      const [failure] = /the game's bot failed.*/.exec(text) ?? [];
      if (failure) fail(failure);
    });
    bots.on("close", () => setTimeout(sendBots, BOT_RETURN_MS).unref());
  };
  sendBots();
  return { port, stop };
}
