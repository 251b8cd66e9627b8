// How each player is named and coloured.
import type { ArenaMatch } from "./schema.ts";

const TEAMS = [
  { name: "Coral", colour: "#ff5563" },
  { name: "Sky", colour: "#35b8ff" },
  { name: "Lime", colour: "#9be33a" },
  { name: "Violet", colour: "#b07cff" },
  { name: "Tangerine", colour: "#ff9330" },
  { name: "Teal", colour: "#1fd6c6" },
  { name: "Rose", colour: "#ff7ad0" },
  { name: "Snow", colour: "#eef2ff" },
] as const;

const teamOf = (slot: number) => TEAMS[slot % TEAMS.length];
const utf8 = new TextDecoder();

export const colourOf = (slot: number): string => teamOf(slot).colour;

/** Chosen by the player, so it must only ever be shown as text. */
export function nameOf(match: ArenaMatch, slot: number): string {
  const bytes = Uint8Array.from(match.world.get("name", slot)?.text ?? []);
  const chosen = utf8.decode(bytes).replace(/\p{Cc}/gu, "");
  return chosen.trim() || (slot === match.player ? "You" : teamOf(slot).name);
}
