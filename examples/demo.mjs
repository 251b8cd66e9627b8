// What `./dev demo` runs once everything is built: the server, some bots, and the address to open.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { parseArgs } from "node:util";

const USAGE = "usage: ./dev demo [--port 8080] [--host 127.0.0.1] [--bots 3]";
const built = join(import.meta.dirname, "../build");

/** @type {(host: string) => Promise<string>} 8080, or 0 for any port if that one is taken. */
async function defaultPort(host) {
  const probe = createServer().listen(8080, host);
  try {
    await once(probe, "listening");
    await once(probe.close(), "close");
    return "8080";
  } catch {
    return "0";
  }
}

/** @param {string[]} args */
function retick(...args) {
  const child = spawn(join(built, "bin/retick"), args, {
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(child, "exit").then(([code]) => Number(code ?? 1));
  const stop = () => {
    child.kill("SIGINT");
    return exited;
  };
  return { lines: createInterface(child.stdout), exited, stop };
}

/** @type {(host: string, port: string, botCount: string) => Promise<number>} The exit code. */
async function run(host, port, botCount) {
  const config = join(import.meta.dirname, "demo.toml");
  const server = retick(
    "serve",
    "--config",
    config,
    "--host",
    host,
    "--port",
    port,
    "--allow-anyone",
  );
  /** @type {ReturnType<typeof retick>[]} */
  const crowds = [];
  const stopBots = () => Promise.all(crowds.map((crowd) => crowd.stop()));
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    // The bots go first, or they would report the server's going as a fault.
    process.on(signal, () => stopBots().then(server.stop));
  }

  server.lines.once("line", (line) => {
    const url = new URL(line.slice(line.indexOf("http://")));
    if (["0.0.0.0", "[::]"].includes(url.hostname)) url.hostname = "localhost";
    for (const name of botCount === "0" ? [] : ["arena", "shooter", "football", "tower"]) {
      const game = name === "arena" ? name : join(built, "web", name, "game.retick");
      const room = `ws://${url.host}/games/${name}/rooms/lobby`;
      crowds.push(
        retick(
          "load",
          room,
          "--game",
          game,
          "--players",
          botCount,
          "--seconds",
          "0",
          "--threads",
          "1",
        ),
      );
    }
    console.log(`\n  Play at ${url}\n`);
    console.log(`  Each tab is a player. Replays go to ${join(built, "replays")}. Ctrl-C stops.\n`);
  });

  const code = await server.exited;
  await stopBots();
  return code;
}

try {
  const { host, port, bots, help } = parseArgs({
    options: {
      host: { type: "string", default: "127.0.0.1" },
      port: { type: "string" },
      bots: { type: "string", default: "3" },
      help: { type: "boolean", short: "h" },
    },
  }).values;
  if (!/^[0-3]$/.test(bots)) throw new Error(`--bots takes a number from 0 to 3, not "${bots}"`);
  if (help) console.log(USAGE);
  else process.exitCode = await run(host, port ?? (await defaultPort(host)), bots);
} catch (error) {
  console.error(`demo: ${error instanceof Error ? error.message : error}\n${USAGE}`);
  process.exitCode = 1;
}
