// A bare page around the puppet game, on the real server.
import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, scratch, serve } from "../host/program.mjs";
import { built, GAMES } from "../rules/build.mjs";

/** `script` has the global Retick, and must set the global `match`. */
export async function servePuppet(t, script, flags = []) {
  const site = scratch(t);
  for (const name of [
    "retick.global.js",
    "retick.wasm",
    "retick-threads.wasm",
    "retick-worker.js",
  ]) {
    cpSync(join(ROOT, "client-wasm/dist", name), join(site, name));
  }
  writeFileSync(
    join(site, "index.html"),
    `<!doctype html><body style="height:100vh"><script src="retick.global.js"></script>
    <script type="module">
      ${script}
      requestAnimationFrame(function frame() { match.update(); requestAnimationFrame(frame); });
    </script>`,
  );
  const puppet = await built(t, join(GAMES, "puppet.ts"));
  return { puppet, server: await serve(t, ["--game", puppet.file, "--static", site, ...flags]) };
}
