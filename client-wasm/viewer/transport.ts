// Play, pause, speed and steps, with the tick and the hash that are shown.
import type { Replay } from "../src/index.ts";
import { byId, isTyping, setText } from "./dom.ts";

export type Seek = (tick: number) => Promise<void>;

export function timeText(tick: number, { header }: Replay<unknown>): string {
  const hundredths = Math.floor((100 * tick) / header.tickRate);
  const seconds = ((hundredths % 6000) / 100).toFixed(2).padStart(5, "0");
  return `${Math.floor(hundredths / 6000)}:${seconds}`;
}

export class Transport {
  readonly #replay: Replay<unknown>;
  readonly #seek: Seek;
  readonly #tick = byId<HTMLInputElement>("tick");
  readonly #scrub = byId<HTMLInputElement>("scrub");
  /** Where a seek is going, so that quick steps add up and the slider does not jump back. */
  #goal: number | undefined;

  constructor(replay: Replay<unknown>, seek: Seek, signal: AbortSignal) {
    this.#replay = replay;
    this.#seek = seek;
    const speed = byId<HTMLSelectElement>("speed");
    const on = (id: string, type: string, listener: () => void) =>
      byId(id).addEventListener(type, listener, { signal });
    replay.speed = Number(speed.value);
    on("speed", "change", () => (replay.speed = Number(speed.value)));
    on("play", "click", () => this.#toggle());
    on("back", "click", () => this.#step(-1));
    on("forward", "click", () => this.#step(1));
    on("scrub", "input", () => this.#go(this.#scrub.valueAsNumber));
    on("tick", "focus", () => (replay.paused = true));
    on("tick", "change", () => this.#tick.value && this.#go(this.#tick.valueAsNumber));
    addEventListener("keydown", (event) => this.#press(event), { signal });
  }

  show(): void {
    const replay = this.#replay;
    const { tick, firstTick, lastTick } = replay;
    if (replay.ended) replay.paused = true;
    setText(byId("play"), replay.paused ? "Play" : "Pause");
    setText(byId("time"), `${timeText(tick, replay)} / ${timeText(lastTick, replay)}`);
    setText(byId("source"), replay.simulated ? "simulated hash" : "recorded hash");
    setText(byId("hash"), replay.hash.toString(16).padStart(16, "0"));
    for (const input of [this.#scrub, this.#tick]) {
      Object.assign(input, { min: firstTick, max: lastTick });
      if (input === this.#scrub || input !== document.activeElement) {
        input.valueAsNumber = this.#goal ?? tick;
      }
    }
  }

  #press(event: KeyboardEvent): void {
    const { firstTick, lastTick, header } = this.#replay;
    const far = event.shiftKey ? header.tickRate : 1;
    const actions: Record<string, (() => void) | undefined> = {
      " ": () => this.#toggle(),
      ArrowLeft: () => this.#step(-far),
      ArrowRight: () => this.#step(far),
      Home: () => this.#go(firstTick),
      End: () => this.#go(lastTick),
    };
    const clicks =
      event.key === " " && (event.target as Element).matches("button, label *, summary");
    const action = actions[event.key];
    if (!action || clicks || isTyping(event) || event.altKey || event.metaKey) return;
    event.preventDefault();
    action();
  }

  async #toggle(): Promise<void> {
    const replay = this.#replay;
    if (replay.ended) await this.#go(replay.firstTick);
    replay.paused = !replay.paused;
  }

  #step(ticks: number): void {
    this.#replay.paused = true;
    this.#go((this.#goal ?? this.#replay.tick) + ticks);
  }

  async #go(tick: number): Promise<void> {
    const goal = Math.min(Math.max(tick, this.#replay.firstTick), this.#replay.lastTick);
    this.#goal = goal;
    await this.#seek(goal);
    if (this.#goal === goal) this.#goal = undefined;
  }
}
