// The scoreboard, the round's clock and the network overlay.
import { byId, make, setText } from "./dom.ts";
import { colourOf, nameOf } from "./players.ts";
import { type ArenaMatch, DASH_COOLDOWN_TICKS, NOBODY } from "./schema.ts";

/** Figures that change every frame cannot be read. */
const REFRESH_MS = 100;

function scoreRow(match: ArenaMatch, slot: number, score: number, wins: number): HTMLElement {
  const row = make("li", "", slot === match.player ? "me" : "");
  row.style.setProperty("--colour", colourOf(slot));
  const stars = wins > 3 ? `★${wins}` : "★".repeat(wins);
  row.append(make("bdi", nameOf(match, slot)), make("small", stars), make("b", String(score)));
  return row;
}

function showScores(match: ArenaMatch): void {
  const rows = match.players
    .map((slot) => ({ slot, score: 0, wins: 0, ...match.world.get("player", slot) }))
    .sort((a, b) => b.score - a.score || a.slot - b.slot)
    .map(({ slot, score, wins }) => scoreRow(match, slot, score, wins));
  byId("players", HTMLElement).replaceChildren(...rows);
}

function verdict(match: ArenaMatch, winner: number): string {
  if (winner === NOBODY) return "A draw";
  return winner === match.player ? "You win the round" : `${nameOf(match, winner)} wins the round`;
}

function showRound(match: ArenaMatch): void {
  const round = match.world.get("round", 0);
  if (!round) return;
  const left = Math.max(0, Math.ceil((round.endsAt - match.world.tick) / match.game.tickRate));
  setText("round", `Round ${round.number}`);
  setText("clock", `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`);
  const result = match.world.tick > round.endsAt ? verdict(match, round.winner) : "";
  const trouble = match.status === "reconnecting" ? "Reconnecting…" : "Catching up…";
  setText("banner", match.status === "playing" ? result : trouble);
}

function showDash(match: ArenaMatch): void {
  const readyAt = match.world.get("player", match.player ?? NOBODY)?.dashReadyAt ?? 0;
  const ready = Math.min(1, 1 - (readyAt - match.world.tick) / DASH_COOLDOWN_TICKS);
  byId("dash-key", HTMLElement).style.setProperty("--ready", `${100 * ready}%`);
}

function showNetwork(match: ArenaMatch): void {
  const stats = match.stats();
  const solved = match.poses.solvedAgain.reduce((sum, flag) => sum + flag, 0);
  const ticks = (count: number) => `${count} ${count === 1 ? "tick" : "ticks"}`;
  const rollback = `${ticks(stats.rollbackTicks)} in ${stats.rollbackMs.toFixed(1)} ms`;
  setText("round-trip", `${Math.round(stats.roundTripMs)} ms`);
  setText("depth", `${ticks(stats.predictionTicks)} ahead`);
  setText("rollback", stats.rollbacks > 0 ? rollback : "none yet");
  setText("solved", `${solved} of ${match.poses.count} bodies`);
  setText("tick", String(stats.confirmedTick));
  setText("hash", stats.confirmedHash.toString(16).padStart(16, "0"));
}

export class Hud {
  readonly #tint = byId("tint", HTMLInputElement);
  #shownAt = -Infinity;

  constructor() {
    byId("hud", HTMLElement).hidden = false;
    addEventListener("keydown", ({ code, repeat, ctrlKey, metaKey }) => {
      if (code === "KeyT" && !repeat && !ctrlKey && !metaKey) this.#tint.click();
    });
  }

  /** Whether the bodies that the last rollback solved again should stand out. */
  get tinting(): boolean {
    return this.#tint.checked;
  }

  update(match: ArenaMatch, nowMs: number): void {
    if (nowMs - this.#shownAt < REFRESH_MS) return;
    this.#shownAt = nowMs;
    showScores(match);
    showRound(match);
    showDash(match);
    showNetwork(match);
  }
}
