// `retick serve` where there is no native program: the rooms run under Node.
import { bytesOf } from "../abi/source.ts";
import { serveGame } from "../node/server.ts";
import { readArguments } from "./arguments.ts";

export const isLoopback = (host: string): boolean => /^(localhost|::1|127(\.\d+){3})$/.test(host);

export async function run(args: string[]): Promise<void> {
  const options = readArguments(args, "serve --game BUNDLE", {
    game: ["", "A bundle from `retick build`"],
    static: ["", "The folder to serve as the page"],
    host: ["127.0.0.1", "The address to listen on"],
    port: [8080, "0 takes a free one"],
    isolate: [false, "Send the headers that let a page use threads"],
    "allow-anyone": [false, "Listen beyond loopback although there are no tickets"],
  });
  if (!options.game) throw new Error("there is no game to serve; give --game");
  if (!isLoopback(options.host) && !options["allow-anyone"]) {
    throw new Error(
      `anybody who can reach ${options.host} could play and open rooms; pass --allow-anyone`,
    );
  }
  console.warn(
    "there is no native program for this machine, so rooms run under Node, with no replays",
  );
  const server = await serveGame(await bytesOf(options.game), {
    ...options,
    onError: (room, message) => console.error(`room ${JSON.stringify(room)} ended: ${message}`),
  });
  console.log(`serving at ${server.url}`);
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => void server.close());
}
