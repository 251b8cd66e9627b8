// `retick dev`: serves a game and its page, and rebuilds them on every save.
import { networkInterfaces } from "node:os";
import { loadGame } from "../match/game.ts";
import { readArguments } from "./arguments.ts";
import { type Backend, type BackendDef, startInNode, startNative } from "./backend.ts";
import { Front } from "./front.ts";
import { nativeProgram } from "./native.ts";
import { Project } from "./project.ts";
import { isLoopback } from "./serve.ts";
import { Watcher } from "./watcher.ts";

const OPTIONS = {
  bots: [0, "How many bots play in the room named lobby"],
  rtt: [0, "Milliseconds to add to each page's round trip"],
  port: [8080, "0 takes a free one"],
  host: ["127.0.0.1", "0.0.0.0 lets anybody on your network play"],
  replays: ["", "A folder to record matches in"],
  isolate: [false, "Send the headers that let a page use threads"],
  node: [false, "Run the rooms under Node, not in the native program"],
} as const;

function printAddresses(host: string, port: number): void {
  const everywhere = host === "0.0.0.0" || host === "::";
  console.log(
    `\n  Play at http://${everywhere ? "127.0.0.1" : host.includes(":") ? `[${host}]` : host}:${port}/`,
  );
  for (const each of everywhere ? Object.values(networkInterfaces()).flat() : []) {
    if (each?.family === "IPv4" && !each.internal)
      console.log(`  A friend can use http://${each.address}:${port}/`);
  }
  console.log(
    `\n  Each tab is a player.${isLoopback(host) ? " To let a friend in, add --host 0.0.0.0." : ""} Ctrl-C stops.\n`,
  );
}

export async function run(args: string[]): Promise<void> {
  const options = readArguments(args, "dev [FOLDER]", OPTIONS);
  const project = new Project(options.folder);
  const program = options.node ? undefined : nativeProgram();
  if (options.replays && !program) throw new Error("--replays needs the native program");
  const front = new Front(project.assets, options.rtt, options.isolate);
  let running: { backend: Backend; bundle: Uint8Array } | undefined;

  function onError(message: string): void {
    console.error(message);
    front.tell(message);
  }

  async function restart(bundle: BackendDef["bundle"]): Promise<void> {
    const { maxPlayers } = await loadGame(bundle);
    if (options.bots >= maxPlayers)
      throw new Error(
        `--bots ${options.bots} would leave you none of the game's ${maxPlayers} slots`,
      );
    const def = { ...options, bundle, onError };
    const old = running;
    running = { bundle, backend: await (program ? startNative(program, def) : startInNode(def)) };
    front.backendPort = running.backend.port;
    await old?.backend.stop();
  }

  /** A build that fails leaves the last good one running. */
  async function rebuild(): Promise<void> {
    const began = performance.now();
    try {
      const { bundle, files } = await project.build(true);
      if (!running || Buffer.compare(bundle, running.bundle) !== 0) await restart(bundle);
      front.files = files;
      watcher.follow(project.sources, false);
      console.log(
        `built in ${Math.round(performance.now() - began)} ms; rooms run ${program ? "natively" : "under Node"}`,
      );
      front.tell("");
    } catch (error) {
      watcher.follow(project.sources, true);
      onError(error instanceof Error ? error.message : String(error));
    }
  }

  // One thing at a time.
  let work = Promise.resolve();
  const watcher = new Watcher(() => {
    work = work.then(rebuild);
  });
  const port = await front.listen(options.host, options.port).catch((error) => {
    throw error.code === "EADDRINUSE"
      ? new Error(`port ${options.port} is in use; give another with --port`)
      : error;
  });
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    process.on(signal, () => {
      work = work.then(() => running?.backend.stop()).then(() => process.exit(0));
    });
  }
  work = work.then(rebuild).then(() => printAddresses(options.host, port));
}
