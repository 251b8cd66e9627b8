// The targets of the matrix.
import { dirname, join } from "node:path";
import { build, crossSettings, nativeRunner, scriptSettings } from "./native.mjs";
import * as needs from "./needs.mjs";
import { lazily, ROOT } from "./programs.mjs";
import { inBrowser, inJavaScriptCore, inNode, wasmRunner } from "./wasm.mjs";

/**
 * `is` has words that the target's program must say of itself, so that no target passes by being
 * another.
 * @typedef {object} Target
 * @property {string} name
 * @property {RegExp} is
 * @property {() => Promise<import("./check.mjs").Runner>} prepare
 * @property {"quick" | "asked"} [when] In --quick too, or only with --only. Otherwise in a full run.
 */

const WASM_TARGETS = ["retick_catalogue", "retick_wasm", "arena_wasm"];

const release = lazily(async () => {
  await needs.dev("build", "--preset", "release", "retick_catalogue", "retick_verifier");
  return join(ROOT, "build/bin");
});

/** RETICK_WASM names the folder of a build from another machine. */
const wasm = lazily(async () => {
  if (process.env.RETICK_WASM) return process.env.RETICK_WASM;
  await needs.dev("build", "--preset", "wasm", ...WASM_TARGETS);
  return join(ROOT, "build/wasm/bin");
});

/** @type {(name: string, is: RegExp, settings: Record<string, string>) => Target} */
const built = (name, is, settings) => ({
  name,
  is,
  prepare: async () => nativeRunner(await build(name, settings)),
});

/** @type {(lanes: number) => Target} */
const atWidth = (lanes) => ({
  name: `lanes-${lanes}`,
  is: new RegExp(`lanes-${lanes} `),
  when: "quick",
  prepare: async () => nativeRunner(await release(), { lanes }),
});

async function underQemu() {
  const settings = crossSettings({
    system: "Linux",
    processor: "aarch64",
    compiler: await needs.armCompiler(),
    zlib: await needs.armZlib(),
    quickjs: await needs.quickjsSource(),
  });
  return nativeRunner(await build("aarch64", settings), { through: [await needs.qemu()] });
}

async function underWine() {
  const compiler = await needs.mingw();
  const settings = crossSettings({
    system: "Windows",
    processor: "AMD64",
    compiler,
    zlib: join(dirname(compiler), "../x86_64-w64-mingw32"),
    quickjs: await needs.quickjsSource(),
  });
  return nativeRunner(await build("windows", settings), {
    through: [await needs.wine()],
    suffix: ".exe",
    env: {
      WINEPREFIX: await needs.winePrefix(),
      WINEDEBUG: "-all",
      WINEDLLOVERRIDES: "mscoree,mshtml=",
    },
  });
}

async function wasmDebug() {
  const toolchain = join(ROOT, "cmake/emscripten.cmake");
  const settings = { CMAKE_BUILD_TYPE: "Debug", CMAKE_TOOLCHAIN_FILE: toolchain };
  return wasmRunner(await build("wasm-debug", settings, WASM_TARGETS), inNode);
}

async function ownCompiler() {
  const settings = { CMAKE_BUILD_TYPE: "Release", ...scriptSettings(await needs.quickjsSource()) };
  const suffix = process.platform === "win32" ? ".exe" : "";
  return nativeRunner(await build("system", settings), { suffix });
}

// The toolchain's C++ library is newer than the system's, and clang would not say where it is.
const CLANG = { CMAKE_CXX_COMPILER: "clang++", CMAKE_EXE_LINKER_FLAGS: "-static-libstdc++" };

/** @type {Target[]} */
export const TARGETS = [
  {
    name: "gcc-release",
    is: /g\+\+-\d+ Release/,
    when: "quick",
    prepare: async () => nativeRunner(await release()),
  },
  ...[1, 4, 8, 16].map(atWidth),
  built("gcc-debug", /g\+\+-\d+ Debug/, { CMAKE_BUILD_TYPE: "Debug" }),
  built("clang-release", /clang-\d+ Release/, { ...CLANG, CMAKE_BUILD_TYPE: "Release" }),
  built("clang-debug", /clang-\d+ Debug/, { ...CLANG, CMAKE_BUILD_TYPE: "Debug" }),
  built("no-vectors", /lanes-1 /, { RETICK_USE_VECTORS: "OFF" }),
  { name: "aarch64-qemu", is: /^aarch64/, when: "quick", prepare: underQemu },
  { name: "windows-wine", is: /windows/, prepare: underWine },
  {
    name: "wasm-node",
    is: /^wasm .* Release/,
    when: "quick",
    prepare: async () => wasmRunner(await wasm(), inNode),
  },
  { name: "wasm-node-debug", is: /^wasm .* Debug/, prepare: wasmDebug },
  {
    name: "wasm-chromium",
    is: /^wasm/,
    when: "quick",
    prepare: async () => wasmRunner(await wasm(), inBrowser("chrome", await needs.chromium())),
  },
  {
    name: "wasm-firefox",
    is: /^wasm/,
    prepare: async () => wasmRunner(await wasm(), inBrowser("firefox", await needs.firefox())),
  },
  {
    name: "wasm-javascriptcore",
    is: /^wasm/,
    prepare: async () => wasmRunner(await wasm(), inJavaScriptCore(await needs.jsc())),
  },
  // Whatever compiler CMake finds, as on a hosted runner.
  { name: "system", is: /Release/, when: "asked", prepare: ownCompiler },
];
