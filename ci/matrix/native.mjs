// The targets that are native programs: built with some compiler, and run directly or emulated.
import { existsSync } from "node:fs";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { linesOf, ROOT, run, WORK } from "./programs.mjs";

/** @typedef {import("./check.mjs").Runner} Runner */

/**
 * Builds into build/matrix/NAME, and resolves with the folder of its programs.
 * @type {(name: string, settings: Record<string, string>, targets?: string[], source?: string) => Promise<string>}
 */
export async function build(
  name,
  settings,
  targets = ["retick_catalogue", "retick_verifier"],
  source = ROOT,
) {
  const folder = join(WORK, "builds", name);
  const all = { RETICK_BUILD_TESTS: "OFF", RETICK_BUILD_HOST: "OFF", ...settings };
  const flags = Object.entries(all).map(([key, value]) => `-D${key}=${value}`);
  const stamp = join(folder, "settings");
  const wanted = JSON.stringify([flags, process.env.CXX]);
  const env = { CCACHE_BASEDIR: source };
  if (!existsSync(stamp) || (await readFile(stamp, "utf8")) !== wanted) {
    await mkdir(folder, { recursive: true });
    await run(["cmake", "--fresh", "-G", "Ninja", "-S", source, "-B", folder, ...flags], { env });
    await writeFile(stamp, wanted);
  }
  await run(["cmake", "--build", folder, "--target", ...targets], { env });
  return join(folder, "bin");
}

/**
 * `through` is the emulator's command, if there is one.
 * @type {(bin: string, options?: {through?: string[], suffix?: string, lanes?: number, env?: NodeJS.ProcessEnv}) => Runner}
 */
export function nativeRunner(bin, { through = [], suffix = "", lanes = 0, env } = {}) {
  /** @type {(program: string, args: string[], cwd: string) => Promise<string[]>} */
  const start = async (program, args, cwd) =>
    linesOf(await run([...through, join(bin, program + suffix), ...args], { cwd, env }));
  return {
    catalogue: (args, folder) =>
      start("retick_catalogue", [...args, "--lanes", `${lanes}`], folder),
    verify: (names, folder) => start("retick_verifier", [`${lanes}`, ...names], folder),
  };
}

/**
 * The settings for a compiler of another platform. Headers that hold a whole library come from this
 * machine's toolchain, and the programs are static, so that an emulator needs nothing else.
 * @type {(cross: {system: string, processor: string, compiler: string, zlib: string, quickjs?: string}) => Record<string, string>}
 */
export function crossSettings({ system, processor, compiler, zlib, quickjs }) {
  return {
    CMAKE_BUILD_TYPE: "Release",
    CMAKE_SYSTEM_NAME: system,
    CMAKE_SYSTEM_PROCESSOR: processor,
    CMAKE_CXX_COMPILER: compiler,
    CMAKE_C_COMPILER: compiler.replace("g++", "gcc"),
    CMAKE_C_COMPILER_LAUNCHER: "ccache",
    CMAKE_C_FLAGS_RELEASE: "-O1",
    CMAKE_EXE_LINKER_FLAGS: "-static",
    ZLIB_INCLUDE_DIR: join(zlib, "include"),
    ZLIB_LIBRARY: join(zlib, "lib/libz.a"),
    RETICK_WIDE_LANES: "OFF",
    ...scriptSettings(quickjs),
  };
}

/** @type {(quickjs: string | undefined) => Record<string, string>} */
export const scriptSettings = (quickjs) => ({
  RETICK_BUILD_SCRIPT: quickjs ? "ON" : "OFF",
  RETICK_QUICKJS_SOURCE: quickjs ?? "",
});
