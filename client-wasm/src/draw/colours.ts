// The colours of bodies that a page has not given a look of their own.
import type { BodyId } from "../generated/base.ts";
import type { Drawable } from "./mirror.ts";

const PALETTE = [
  "#ff5563",
  "#35b8ff",
  "#9be33a",
  "#b07cff",
  "#ff9330",
  "#1fd6c6",
  "#ff7ad0",
  "#ffd84d",
];

/** A colour for each slot. A body that was spawned `by` a player has theirs unless told otherwise. */
export const playerColor = (slot: number): string => PALETTE[slot % PALETTE.length];

export function defaultColor(body: BodyId, world: Drawable): string {
  const spawner = Math.floor(body / 2 ** 32);
  if (spawner > 0) return playerColor(spawner - 1);
  return world.body(body).type === "dynamic" ? "#d9a866" : "#8794a8";
}

export function colliderColor(body: BodyId, world: Drawable): string {
  if (world.shapes(body).some((shape) => world.shape(shape).sensor)) return "#ffe14d";
  return { static: "#4dd2ff", kinematic: "#ff6ae6", dynamic: "#5dff7a" }[world.body(body).type];
}
