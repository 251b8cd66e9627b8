// The public names of "retick/node": building, checking and serving games, and reading levels.
export { type Problem, RulesError } from "../compiler/index.ts";
export {
  type Bake,
  type BakedLevel,
  type BakedNode,
  type BakedShape,
  type BakeOptions,
  bakeLevel,
  type LevelFile,
  type LevelNode,
  type ReadOptions,
  readLevel,
} from "../levels/index.ts";
export { type BuildOptions, type BuiltGame, buildGame } from "./build-game.ts";
export { type CheckOptions, checkGame } from "./check-game.ts";
export { type GameServer, type ServeOptions, serveGame } from "./server.ts";
