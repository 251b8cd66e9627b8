// Level files, read and baked under Node when a game is built.
export { type Bake, type BakeOptions, bakeLevel } from "./bake.ts";
export type { BakedLevel, BakedNode, BakedShape } from "./baked.ts";
export { type LevelFile, type LevelNode, readLevel } from "./read.ts";
export type { ReadOptions } from "./scene.ts";
