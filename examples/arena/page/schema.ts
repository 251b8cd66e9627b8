// The parts of examples/arena/schema.cpp that the page reads, as types.
import type { Match } from "retick";

type Vec2 = readonly [number, number];
type Vec3 = readonly [number, number, number];

export interface Arena {
  input: { move: Vec2; aim: Vec2; dash: boolean; fire: boolean };
  components: {
    round: { number: number; endsAt: number; winner: number };
    player: { ball: number; dashReadyAt: number; score: number; wins: number };
    name: { text: readonly number[] };
    crate: { points: number };
    ball: { player: number };
    shot: { player: number };
    touch: { player: number; at: number };
  };
  events: {
    fired: { player: number };
    dashed: { player: number };
    scored: { player: number; points: number; position: Vec3 };
    knockedOut: { player: number; by: number; points: number; position: Vec3 };
  };
}

export type ArenaMatch = Match<Arena>;

/** In a field that holds a player's slot. */
export const NOBODY = 0xffff;
export const DASH_COOLDOWN_TICKS = 90;
export const CREDIT_TICKS = 360;
