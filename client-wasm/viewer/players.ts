// The panel that names the match, and shows what each player is pressing.
import { playerColor } from "../src/draw/colours.ts";
import type { Replay } from "../src/index.ts";
import { byId, element } from "./dom.ts";

export function showMatch({ header }: Replay<unknown>): void {
  const started = header.startedUnixMs > 0 && new Date(header.startedUnixMs).toLocaleString();
  byId("game").textContent = header.game;
  byId("about").textContent = [header.room, started].filter(Boolean).join(" · ");
}

function inputView(name: string, value: unknown): HTMLElement {
  const parts = [value].flat();
  const text = (part: unknown) =>
    typeof part === "number" ? part.toFixed(2).padStart(5) : JSON.stringify(part, plain);
  const view = element(
    "span",
    typeof value === "boolean" ? name : [name, ...parts.map(text)].join(" "),
  );
  view.classList.toggle("active", parts.some(Boolean));
  return view;
}

const plain = (_key: string, value: unknown) => (typeof value === "bigint" ? `${value}` : value);

export function showPlayers(replay: Replay<unknown>): void {
  // A game in TypeScript has its players' join data; many put a name there.
  const names = new Map(replay.players.map((player) => [player.slot, player.data?.name]));
  const rows = replay.slots.map((slot) => {
    const name = names.get(slot);
    const inputs = Object.entries(replay.input(slot) ?? {}).map((entry) => inputView(...entry));
    const label = typeof name === "string" && name ? `${slot}: ${name}` : `Player ${slot}`;
    const row = element("li", element("bdi", label), element("div", ...inputs));
    row.style.setProperty("--color", playerColor(slot));
    return row;
  });
  byId("players").replaceChildren(...rows);
}
