// The strip above the slider: joins and leaves in its upper half, and events in its lower.
import { playerColor } from "../src/draw/colours.ts";
import type { Replay, ReplayMark } from "../src/index.ts";
import { byId } from "./dom.ts";
import { type Seek, timeText } from "./transport.ts";

/** Marks are counted into this many columns, so a longer match takes no more memory. */
const COLUMNS = 600;
/** How many columns away from a mark the pointer may be. */
const REACH = 3;
const MOST_LINES = 8;

interface Tally {
  /** The first of its kind in the column. */
  mark: ReplayMark;
  count: number;
}

const labelOf = (mark: ReplayMark): string =>
  mark.type === "event" ? mark.name : `player ${mark.slot} ${mark.type}s`;

export class Timeline {
  readonly #replay: Replay<unknown>;
  readonly #signal: AbortSignal;
  readonly #canvas = byId<HTMLCanvasElement>("marks");
  readonly #columns = Array.from({ length: COLUMNS + 1 }, () => new Map<string, Tally>());
  readonly #eventNames: string[] = [];
  #lastTick: number;

  constructor(replay: Replay<unknown>, seek: Seek, signal: AbortSignal) {
    this.#replay = replay;
    this.#signal = signal;
    this.#lastTick = replay.lastTick;
    const jump = (event: MouseEvent) =>
      seek(this.#near(event)[0]?.mark.tick ?? this.#tickAt(this.#shareAt(event)));
    this.#canvas.addEventListener("click", jump, { signal });
    this.#canvas.addEventListener("pointermove", (event) => this.#explain(event), { signal });
    this.#canvas.addEventListener("pointerleave", () => (byId("tip").hidden = true), { signal });
    addEventListener("resize", () => this.#draw(), { signal });
    this.#draw();
  }

  async load(): Promise<void> {
    const { firstTick } = this.#replay;
    for await (const mark of this.#replay.marks()) {
      if (this.#signal.aborted) return;
      const share = (mark.tick - firstTick) / (this.#lastTick - firstTick);
      const column = this.#columns[Math.round(Math.min(share, 1) * COLUMNS)];
      const tally = column.get(labelOf(mark)) ?? { mark, count: 0 };
      tally.count++;
      column.set(labelOf(mark), tally);
      if (mark.type === "event" && !this.#eventNames.includes(mark.name)) {
        this.#eventNames.push(mark.name);
      }
    }
    if (this.#signal.aborted) return;
    if (this.#lastTick === this.#replay.lastTick) return this.#draw();
    // Reading has found damage, and the replay is shorter than it seemed.
    this.#lastTick = this.#replay.lastTick;
    for (const column of this.#columns) column.clear();
    return this.load();
  }

  #shareAt({ offsetX }: MouseEvent): number {
    return offsetX / this.#canvas.clientWidth;
  }

  #tickAt(share: number): number {
    const { firstTick } = this.#replay;
    return Math.round(firstTick + share * (this.#lastTick - firstTick));
  }

  /** In the half that the pointer is in, from the nearest column that has any. */
  #near(event: MouseEvent): Tally[] {
    const column = Math.round(this.#shareAt(event) * COLUMNS);
    const wantsEvents = event.offsetY > this.#canvas.clientHeight / 2;
    for (let away = 0; away <= REACH; away++) {
      const found = [...new Set([column - away, column + away])]
        .flatMap((at) => [...(this.#columns[at]?.values() ?? [])])
        .filter(({ mark }) => (mark.type === "event") === wantsEvents);
      if (found.length > 0) return found;
    }
    return [];
  }

  #explain(event: MouseEvent): void {
    const lines = this.#near(event)
      .slice(0, MOST_LINES)
      .map(({ mark, count }) => {
        const times = count > 1 ? ` ×${count}` : "";
        return `${timeText(mark.tick, this.#replay)}  ${labelOf(mark)}${times}`;
      });
    const share = this.#shareAt(event);
    const tip = byId("tip");
    tip.hidden = false;
    tip.textContent = lines.join("\n") || timeText(this.#tickAt(share), this.#replay);
    tip.style.left = `${100 * share}%`;
    tip.style.translate = `${-100 * share}%`;
  }

  #draw(): void {
    const canvas = this.#canvas;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight];
    Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    const pen = canvas.getContext("2d") as CanvasRenderingContext2D;
    pen.scale(devicePixelRatio, devicePixelRatio);
    const half = height / 2;
    const row = half / Math.max(this.#eventNames.length, 1);
    for (const [column, tallies] of this.#columns.entries()) {
      const x = (column / COLUMNS) * (width - 3);
      for (const { mark } of tallies.values()) {
        if (mark.type === "event") {
          const kind = this.#eventNames.indexOf(mark.name);
          pen.fillStyle = `hsl(${45 + 137 * kind} 60% 70%)`;
          pen.fillRect(x, half + kind * row, 1.5, Math.max(row - 1, 1));
        } else {
          pen.fillStyle = playerColor(mark.slot);
          pen.fillRect(
            x,
            mark.type === "join" ? 0 : half / 2,
            3,
            mark.type === "join" ? half - 2 : 4,
          );
        }
      }
    }
  }
}
