// Replay: a recorded match, which is read and drawn as a live one is.
import * as check from "../abi/check.ts";
import type { Runtime } from "../abi/runtime.ts";
import type { BodyId } from "../generated/base.ts";
import * as abi from "../generated/replay.ts";
import { EventListeners, type MatchEvent } from "../match/events.ts";
import type { Translator } from "../match/instance.ts";
import { Listeners } from "../match/listeners.ts";
import { type Certainty, Poses } from "../match/poses.ts";
import type { TypesOf } from "../match/types.ts";
import type { OpenFile } from "./file.ts";

/** Something to show on a timeline. */
export type ReplayMark =
  | { tick: number; type: "join" | "leave"; slot: number }
  | { tick: number; type: "event"; name: string };

/** @internal */
export interface ReplayParts {
  file: OpenFile;
  translator: Translator;
  eventNames: string[];
  knowsInputs: boolean;
}

const FASTEST = 64;
/** After a longer gap between updates, as in a hidden tab, it goes on from where it was. */
const LONGEST_FRAME_MS = 250;
const READ_AHEAD_TICKS = 150;

export class Replay<R = unknown> {
  readonly header: abi.ReplayHeader;
  /** At `tick`. It can be read and searched, but not changed. */
  readonly world: TypesOf<R>["world"];
  paused = false;

  readonly #parts: ReplayParts;
  readonly #rt: Runtime;
  readonly #handle: abi.ReplayHandle;
  readonly #events: EventListeners;
  readonly #updateListeners = new Listeners<void>();
  readonly #poses = new Poses();
  #posesAreOld = true;
  #speed = 1;
  /** In ticks, from just after `tick - 1` to `tick`. */
  #position = 0;
  #updatedAt: number | undefined;
  #seeksAsked = 0;
  #seeksDone = 0;
  #reading = false;
  #readFailure: string | undefined;

  /** @internal Use playReplay. */
  constructor(parts: ReplayParts) {
    this.#parts = parts;
    this.#rt = parts.file.runtime;
    this.#handle = parts.file.handle;
    this.#events = new EventListeners(parts.translator);
    this.header = abi.replayDescribe(this.#rt, this.#handle);
    this.world = parts.translator.world as never;
  }

  /** Call it once for each drawn frame. It plays on by the time since the last call. */
  update(): void {
    const now = performance.now();
    const elapsedMs = Math.min(now - (this.#updatedAt ?? now), LONGEST_FRAME_MS);
    this.#updatedAt = now;
    if (this.#seeksDone !== this.#seeksAsked) return;
    if (this.paused) this.#position = this.tick;
    else this.#play((elapsedMs / 1000) * this.header.tickRate * this.#speed);
    this.#tellListeners();
  }

  /**
   * Jumps to a tick, or the nearest that the replay has, and hears no event on the way. It simulates
   * 300 ticks at most. A later seek replaces one that is still reading the file.
   */
  async seek(tick: number): Promise<void> {
    const goal = Math.min(Math.max(Math.round(check.real(tick, "tick")), 0), this.lastTick);
    const turn = ++this.#seeksAsked;
    const replaced = () => turn !== this.#seeksAsked;
    try {
      await this.#parts.file.until(
        () => replaced() || abi.replaySeek(this.#rt, this.#handle, goal),
      );
    } finally {
      if (!replaced()) this.#seeksDone = turn;
    }
    if (replaced()) return;
    this.#position = this.tick;
    this.#updatedAt = undefined;
    this.#tellListeners();
  }

  /** 1 is real time. From 0 to 64. */
  get speed(): number {
    return this.#speed;
  }

  set speed(speed: number) {
    if (!(speed >= 0 && speed <= FASTEST)) check.refuse("speed", `from 0 to ${FASTEST}`, speed);
    this.#speed = speed;
  }

  get tick(): number {
    return abi.replayTick(this.#rt, this.#handle);
  }

  get firstTick(): number {
    return abi.replayFirstTick(this.#rt, this.#handle);
  }

  /** It moves back if damage is found on the way. */
  get lastTick(): number {
    return abi.replayLastTick(this.#rt, this.#handle);
  }

  get ended(): boolean {
    return this.#position >= this.lastTick;
  }

  /** The state's hash as simulated here, or from the track, as recorded. */
  get hash(): bigint {
    return abi.replayHash(this.#rt, this.#handle);
  }

  /** If not, it plays from its track: shapes, poses, components and events, but no contacts or joints. */
  get simulated(): boolean {
    return abi.replayCause(this.#rt, this.#handle) === "";
  }

  /** @internal How many ticks have been simulated so far. */
  get steps(): number {
    return abi.replaySteps(this.#rt, this.#handle);
  }

  /** Why it plays from its track, and why it ends early, if it does. Show them as text. */
  get warnings(): string[] {
    const cause = abi.replayCause(this.#rt, this.#handle);
    return [
      cause && `playing the recorded track: ${cause}`,
      abi.replayWarning(this.#rt, this.#handle),
      this.#readFailure ?? "",
    ].filter(Boolean);
  }

  /** Where to draw the bodies, as of the last update or seek. */
  get poses(): Readonly<Poses> {
    if (this.#posesAreOld) {
      const fraction = Math.max(this.#position - (this.tick - 1), 0);
      this.#poses.take(abi.replayPoses(this.#rt, this.#handle, Math.min(fraction, 1)));
    }
    this.#posesAreOld = false;
    return this.#poses;
  }

  /** Those that are held, in order. */
  get slots(): number[] {
    return abi.replayPlayers(this.#rt, this.#handle);
  }

  /** In slot order. */
  get players(): TypesOf<R>["player"][] {
    const players = this.slots.map((slot) => this.#parts.translator.player(slot));
    return players.filter((player) => player !== undefined) as never;
  }

  /** What the rules gave to `world.end`, from that tick on. */
  get result(): unknown {
    const json = abi.replayResult(this.#rt, this.#handle);
    return json === undefined ? undefined : JSON.parse(json);
  }

  /** What a slot pressed to reach this tick. Nothing if the game's input has changed since. */
  input(slot: number): Required<TypesOf<R>["input"]> | undefined {
    const { translator, knowsInputs } = this.#parts;
    check.whole(slot, 0, this.header.maxPlayers - 1, "slot");
    const bytes = abi.replayInput(this.#rt, this.#handle, slot);
    return knowsInputs ? (translator.readInput(bytes) as never) : undefined;
  }

  /** Everything that the state holds about a body, as text. The engine's own records can change. */
  records(body: BodyId): abi.BodyRecord[] {
    return abi.replayRecords(this.#rt, this.#handle, body);
  }

  /** Every join, leave and event, in order. It reads the whole file, and playing goes on meanwhile. */
  async *marks(): AsyncGenerator<ReplayMark> {
    const { file, eventNames } = this.#parts;
    for (let span = 0; ; span++) {
      const { marks, more } = await file.until(() => abi.replayMarks(this.#rt, this.#handle, span));
      if (!more) return;
      for (const { tick, type, index } of marks) {
        yield type === "event"
          ? { tick, type, name: eventNames[index] }
          : { tick, type, slot: index };
      }
    }
  }

  /**
   * As in a match, each is heard as predicted and then as confirmed. Returns the function that stops
   * listening, as the next does.
   */
  onEvent<Type extends keyof TypesOf<R>["events"] & string>(
    type: Type,
    listener: (event: MatchEvent<TypesOf<R>["events"][Type]>) => void,
  ): () => void {
    return this.#events.add(type, listener);
  }

  /** Called at the end of every update and seek, before any event of that update is heard. */
  onUpdate(listener: () => void): () => void {
    return this.#updateListeners.add(listener);
  }

  /** @internal */
  certainty(): Certainty {
    return { rollbacks: 0, confirmedTick: Number.POSITIVE_INFINITY, jumps: this.#seeksDone };
  }

  #play(ticks: number): void {
    const goal = Math.min(this.#position + ticks, this.lastTick);
    try {
      const reached = abi.replayPlayTo(this.#rt, this.#handle, Math.ceil(goal));
      this.#position = reached ? Math.min(goal, this.tick) : this.tick;
      if (!this.#reading) void this.#read(this.tick + (reached ? READ_AHEAD_TICKS : 1));
    } catch (error) {
      this.paused = true;
      throw error;
    }
  }

  async #read(tick: number): Promise<void> {
    this.#reading = true;
    try {
      const goal = Math.min(tick, this.lastTick);
      await this.#parts.file.until(() => abi.replayPrepare(this.#rt, this.#handle, goal));
    } catch (error) {
      this.paused = true;
      this.#readFailure = (error as Error).message;
    }
    this.#reading = false;
  }

  #tellListeners(): void {
    this.#posesAreOld = true;
    this.#updateListeners.tell();
    for (const heard of abi.replayTakeEvents(this.#rt, this.#handle)) {
      this.#events.tell({ ...heard, stage: "predicted" });
      this.#events.tell(heard);
    }
  }
}
