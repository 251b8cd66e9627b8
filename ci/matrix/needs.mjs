// Finds what the targets need, and installs it where it may.
import { join } from "node:path";
import { lazily, ROOT, run, say } from "./programs.mjs";

/** Calls a function of ci/toolchain.sh. @type {(...words: string[]) => Promise<string>} */
async function toolchain(...words) {
  const script = 'set -euo pipefail; root=$PWD; source ci/toolchain.sh; "$@"';
  return (await run(["bash", "-c", script, "-", ...words], { env: { CI: "true" } })).trim();
}

/**
 * The path of a program, which Debian has in the package `debian`.
 * @type {(variable: string, debian: string, ...names: string[]) => () => Promise<string>}
 */
const program = (variable, debian, ...names) =>
  lazily(async () => process.env[variable] || toolchain("print_program", debian, ...names));

export const chromium = program("RETICK_CHROMIUM", "chromium", "chromium", "google-chrome");
export const firefox = program("RETICK_FIREFOX", "firefox-esr", "firefox", "firefox-esr");
export const jsc = program("RETICK_JSC", "libjavascriptcoregtk-4.0-bin", "jsc");
export const qemu = program("RETICK_QEMU", "qemu-user", "qemu-aarch64");
export const wine = program("RETICK_WINE", "wine wine64", "wine");
export const armCompiler = program("RETICK_ARM", "g++-aarch64-linux-gnu", "aarch64-linux-gnu-g++");
export const mingw = program(
  "RETICK_MINGW",
  "g++-mingw-w64-x86-64-posix libz-mingw-w64-dev",
  "x86_64-w64-mingw32-g++-posix",
);

/** Outside the checkout, because it links to the root of the file system and tools follow links. */
export const winePrefix = lazily(() => toolchain("print_cache_folder", "wine"));

export const armZlib = lazily(() => toolchain("print_foreign_package", "linux-aarch64", "zlib"));

/** To build for another platform. Nothing if it cannot be had. */
export const quickjsSource = lazily(async () => {
  if (process.env.RETICK_QUICKJS_SOURCE) return process.env.RETICK_QUICKJS_SOURCE;
  return toolchain("print_quickjs_source").catch((error) => {
    say(`no source of QuickJS: ${error.message}`);
    return undefined;
  });
});

/** @type {(...args: string[]) => Promise<string>} */
export const dev = (...args) => run([join(ROOT, "dev"), ...args]);
