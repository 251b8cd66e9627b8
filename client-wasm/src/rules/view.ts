// GameView: a match's world without the means to change it.
import type { Queries } from "../queries.ts";
import type { Schema, ValueIn } from "./definition.ts";
import type { GameWorld } from "./game-world.ts";

type Reads =
  | "dt"
  | "time"
  | "players"
  | "player"
  | "roomOptions"
  | "get"
  | "has"
  | "each"
  | "bodiesOf"
  | "prefabOf"
  | "parts"
  | "level"
  | "nodeOf"
  | "bodyOf"
  | "timeLeft";

/** What a page or a bot can read: every query of the physics, and the game's own state. */
export interface GameView<S extends Schema> extends Queries, Pick<GameWorld<S>, Reads> {
  readonly state: Readonly<ValueIn<S, S["state"]>>;
}
