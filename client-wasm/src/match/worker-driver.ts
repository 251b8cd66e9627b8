// WorkerDriver: the page's side of a match that plays in a worker. An update never waits: it shows
// the worker's last report and asks for the next.
import type { Runtime } from "../abi/runtime.ts";
import { RetickError } from "../error.ts";
import * as abi from "../generated/client.ts";
import type { WorldHandle } from "../generated/world.ts";
import { type Started, startWorker } from "../worker/port.ts";
import { ConnectionError } from "./close.ts";
import type { Driver } from "./driver.ts";
import type { Failure, MatchOrder, News, Report, Request } from "./in-worker.ts";
import type { Instance } from "./instance.ts";

const WAKE_MS = 50;
/** Time for the worker to tell the room that the player has left. */
const GOODBYE_MS = 2000;
/** No room allows more; see protocol/limits.hpp. */
const MOST_COMMAND_BYTES = 1024;

const errorOf = (failure: Failure): Error =>
  "cause" in failure
    ? new ConnectionError(failure.cause, failure.message)
    : new RetickError(failure.code, failure.message);

/** @internal */
export class WorkerDriver implements Driver {
  onWake = (): void => {};
  ended: ConnectionError | undefined;
  readonly #rt: Runtime;
  readonly #world: abi.ShownWorldHandle;
  readonly #worker: Started<MatchOrder | Request, News>;
  readonly #timer: ReturnType<typeof setInterval>;
  readonly #joined: Promise<void>;
  #settle = (_?: Error): void => {};
  // There is none until joined() has resolved.
  #shown = undefined as unknown as Report;
  #next: Report | undefined;
  #asked = false;
  #away = false;
  #unreadPoses = 0;
  /** The events that were predicted, and not yet confirmed or cancelled. */
  readonly #open = new Map<string, abi.HeardEvent>();
  #events: abi.HeardEvent[] = [];
  #confirmations: abi.Confirmation[] = [];

  constructor({ runtime, handle }: Instance, order: MatchOrder) {
    this.#rt = runtime;
    this.#world = abi.shownWorldCreate(runtime, handle);
    this.#joined = new Promise((resolve, reject) => {
      this.#settle = (error) => (error ? reject(error) : resolve());
    });
    this.#worker = startWorker(order.source.build.workerScript);
    this.#worker.onMessage = (news) => this.#hear(news);
    this.#worker.onError = (error) => this.#end(error);
    try {
      this.#worker.post(order);
    } catch (cause) {
      this.#worker.terminate();
      throw new RetickError("invalidArgument", "an option cannot be sent to a worker", { cause });
    }
    this.#timer = setInterval(() => this.onWake(), WAKE_MS);
  }

  joined(): Promise<void> {
    return this.#joined;
  }

  update(): void {
    this.#showNext();
    if (!this.#asked) this.#worker.post("update");
    this.#asked = true;
  }

  /** It refuses here what it can, since the worker's answer comes too late to throw. */
  sendCommand(command: Uint8Array): void {
    if (this.#shown.status === "playing" && this.#shown.slot === undefined) {
      throw new RetickError("invalidArgument", "a spectator cannot send commands");
    }
    if (command.length > MOST_COMMAND_BYTES) {
      const cause = `a command of ${command.length} bytes passes the limit of ${MOST_COMMAND_BYTES}`;
      throw new RetickError("limitReached", cause);
    }
    this.#worker.post({ command });
  }

  setAway(away: boolean): void {
    this.#away = away;
    this.#worker.post({ away });
  }

  /** A page that is being hidden may be frozen before the worker can answer. */
  status(): abi.MatchStatus {
    if (this.ended) return "closed";
    return this.#away && this.#shown.status === "playing" ? "away" : this.#shown.status;
  }

  close(reason: string): void {
    this.#worker.post({ close: reason });
    this.#end(new ConnectionError("left", reason));
  }

  takePoses(): abi.Poses {
    const { poses } = this.#shown;
    const unread = this.#unreadPoses;
    this.#unreadPoses = 0;
    if (unread === 1) return poses;
    return { ...poses, moved: new Uint32Array(unread && poses.ids.length).map((_, i) => i) };
  }

  clip(): never {
    throw new RetickError("unsupported", "a match in a worker keeps no clips");
  }

  setInput = (input: Uint8Array): void => this.#worker.post({ input });
  world = (): WorldHandle => abi.shownWorldWorld(this.#rt, this.#world);
  takeEvents = () => this.#events.splice(0);
  takeConfirmations = () => this.#confirmations.splice(0);
  slot = () => this.#shown.slot;
  slots = () => [...this.#shown.slots];
  result = () => this.#shown.result;
  stats = () => ({ ...this.#shown.stats });
  token = () => (this.#next ?? this.#shown).token;

  #hear({ report, ended, refused }: News): void {
    if (this.ended) return;
    if (report) {
      this.#showNext();
      this.#next = report;
      this.#asked = false;
      if (ended || !this.#shown) this.#showNext();
      this.#settle();
    }
    if (ended) this.#end(errorOf(ended));
    if (refused) console.error(`Retick dropped a command: ${refused.message}`);
  }

  #showNext(): void {
    const report = this.#next;
    if (!report) return;
    this.#next = undefined;
    this.#shown = report;
    abi.shownWorldFollow(this.#rt, this.#world, report.changes);
    for (const heard of report.events) {
      const key = `${heard.event.type} ${heard.event.subject}`;
      if (heard.stage === "predicted") this.#open.set(key, heard);
      else this.#open.delete(key);
      this.#events.push(heard);
    }
    this.#confirmations = this.#confirmations.concat(report.confirmations);
    this.#unreadPoses++;
  }

  #end(error: Error): void {
    if (this.ended) return;
    this.ended =
      error instanceof ConnectionError ? error : new ConnectionError("lost", error.message);
    this.#showNext();
    for (const heard of this.#open.values()) this.#events.push({ ...heard, stage: "cancelled" });
    clearInterval(this.#timer);
    setTimeout(this.#worker.terminate, GOODBYE_MS);
    this.#settle(error);
    this.onWake();
  }
}
