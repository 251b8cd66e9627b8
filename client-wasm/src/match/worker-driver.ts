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
  readonly #timer = setInterval(() => this.onWake(), WAKE_MS);
  readonly #joined: Promise<void>;
  #settle = (_?: Error): void => {};
  // There is none until joined() has resolved.
  #shown = undefined as unknown as Report;
  #next: Report | undefined;
  #asked = false;
  #unreadPoses = 0;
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
    this.#worker.post(order);
  }

  joined(): Promise<void> {
    return this.#joined;
  }

  update(): void {
    this.#showNext();
    if (!this.#asked) this.#worker.post("update");
    this.#asked = true;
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
  sendCommand = (command: Uint8Array): void => this.#worker.post({ command });
  setAway = (away: boolean): void => this.#worker.post({ away });
  world = (): WorldHandle => abi.shownWorldWorld(this.#rt, this.#world);
  takeEvents = () => this.#events.splice(0);
  takeConfirmations = () => this.#confirmations.splice(0);
  slot = () => this.#shown.slot;
  slots = () => [...this.#shown.slots];
  status = () => (this.ended ? "closed" : this.#shown.status);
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
    // The call that caused it has long returned.
    if (refused) throw errorOf(refused);
  }

  #showNext(): void {
    const report = this.#next;
    if (!report) return;
    this.#next = undefined;
    this.#shown = report;
    abi.shownWorldFollow(this.#rt, this.#world, report.changes);
    this.#events = this.#events.concat(report.events);
    this.#confirmations = this.#confirmations.concat(report.confirmations);
    this.#unreadPoses++;
  }

  #end(error: Error): void {
    if (this.ended) return;
    this.ended =
      error instanceof ConnectionError ? error : new ConnectionError("lost", error.message);
    clearInterval(this.#timer);
    setTimeout(this.#worker.terminate, GOODBYE_MS);
    this.#settle(error);
    this.onWake();
  }
}
