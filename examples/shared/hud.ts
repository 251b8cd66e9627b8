// The scoreboard, the banner and the network's figures. Names come from players, so they stay text.
import type { Match } from "retick";

export interface Row {
  name: string;
  score: number;
  color: string;
  mine: boolean;
}

const add = (tag: string, id: string) =>
  document.body.appendChild(Object.assign(document.createElement(tag), { id }));
const [board, banner, network] = [
  add("ol", "board"),
  add("output", "banner"),
  add("small", "network"),
];
let clearing: ReturnType<typeof setTimeout> | undefined;

export function say(text: string, seconds = 2.5): void {
  banner.textContent = text;
  clearTimeout(clearing);
  if (Number.isFinite(seconds))
    clearing = setTimeout(() => banner.replaceChildren(), 1000 * seconds);
}

export const nameOf = (player: { slot: number; data: { name: string } }): string =>
  player.data.name.trim() || `Player ${player.slot + 1}`;

function item({ name, score, color, mine }: Row): HTMLElement {
  const row = Object.assign(document.createElement("li"), { className: mine ? "mine" : "" });
  row.style.setProperty("--color", color);
  row.append(
    Object.assign(document.createElement("bdi"), { textContent: name }),
    Object.assign(document.createElement("b"), { textContent: score }),
  );
  return row;
}

/** A few times a second: figures that change in every frame cannot be read. */
export function showScores<R>(match: Match<R>, rows: () => Row[]): void {
  setInterval(() => {
    board.replaceChildren(...rows().map(item));
    const { roundTripMs, predictionTicks, rollbackMs } = match.stats();
    network.textContent = `${roundTripMs.toFixed(0)} ms round trip · ${predictionTicks} ticks ahead · last rollback ${rollbackMs.toFixed(1)} ms`;
  }, 200);
}
