// Match: one player's live side of a match, predicted, rolled back and checked against the room.
import * as check from "../abi/check.ts";
import type { Runtime } from "../abi/runtime.ts";
import * as abi from "../generated/client.ts";
import { Layout } from "../layout.ts";
import { CLOSE_CODES, type ConnectionError } from "./close.ts";
import type { AnySchema, Game, Instance, Schema } from "./game.ts";
import type { Link } from "./link.ts";
import { Listeners } from "./listeners.ts";
import { keepPoses, type Poses, published } from "./poses.ts";
import { Tables } from "./tables.ts";
import { WorldView } from "./world-view.ts";

/** "syncing" is catching up from a new snapshot. Later versions may add states. */
export type MatchStatus = abi.MatchStatus;

/** Each event is heard once as predicted, and then once as confirmed or cancelled. */
export interface MatchEvent<Value> {
  stage: abi.EventStage;
  tick: number;
  /** The same at every stage, and different for any other event of its type. */
  subject: number;
  value: Value;
}

/** After this long with no `update`, as in a hidden tab, the match updates itself, */
const UNATTENDED_MS = 100;
/** resting this long in between, or as long as it took, so that a burst of messages costs one. */
const REST_MS = 15;

export const toBytes = (data: string | Uint8Array): Uint8Array =>
  typeof data === "string" ? new TextEncoder().encode(data) : data;

export class Match<S extends Schema = AnySchema> {
  readonly game: Game<S>;
  /** This player's slot. */
  readonly player: number;
  readonly world: WorldView<S>;
  /** Resolves, and never rejects, with why the connection ended. */
  readonly closed: Promise<ConnectionError>;

  readonly #rt: Runtime;
  readonly #client: abi.ClientHandle;
  readonly #link: Link;
  readonly #input: Layout<S["input"]>;
  readonly #events: Tables;
  readonly #eventListeners = new Map<number, Listeners<abi.HeardEvent>>();
  readonly #statusListeners = new Listeners<MatchStatus>();
  readonly #confirmListeners = new Listeners<abi.Confirmation>();
  #readInput: (() => Partial<S["input"]>) | undefined;
  #toldStatus: MatchStatus;
  #keptPoses: abi.Poses | undefined;
  #poses: Poses | undefined;
  #attendedAt = performance.now();
  #restsUntil = 0;

  /** @internal Use connect. */
  constructor(
    game: Game<S>,
    instance: Instance,
    client: abi.ClientHandle,
    link: Link,
    slot: number,
  ) {
    const { runtime, def } = instance;
    this.#rt = runtime;
    this.#client = client;
    this.#link = link;
    this.#input = new Layout(def.input);
    this.#events = new Tables("event", def.events);
    this.#toldStatus = this.status;
    this.game = game;
    this.player = slot;
    const components = new Tables("component", def.components);
    this.world = new WorldView(runtime, () => abi.clientWorld(runtime, client), components);
    this.closed = new Promise((resolve) => {
      link.onWake = () => {
        if (!link.ended) return this.#updateIfUnattended();
        resolve(link.ended);
        this.#tellListeners();
      };
    });
  }

  /** Reads the input, confirms what has arrived, rolls back at most once and predicts up to now. */
  update(): void {
    this.#update();
    this.#attendedAt = performance.now();
  }

  /** `read` is asked for the input in every update. Fields left out are neutral. */
  onInput(read: () => Partial<S["input"]>): void {
    if (typeof read !== "function") check.refuse("read", "a function", read);
    this.#readInput = read;
  }

  /** Reaches the rules once, in the order sent. A string is sent as UTF-8. */
  sendCommand(data: string | Uint8Array): void {
    abi.clientSendCommand(this.#rt, this.#client, toBytes(data));
    this.#link.flush();
  }

  /** Returns the function that stops listening, as `onStatus` and `onConfirm` do. */
  onEvent<Type extends keyof S["events"] & string>(
    type: Type,
    listener: (event: MatchEvent<S["events"][Type]>) => void,
  ): () => void {
    if (typeof listener !== "function") check.refuse("listener", "a function", listener);
    const { id, layout } = this.#events.find(type);
    const listeners = this.#eventListeners.get(id) ?? new Listeners();
    this.#eventListeners.set(id, listeners);
    return listeners.add(({ stage, tick, event }) => {
      const value = layout.decode(event.value) as S["events"][Type];
      listener({ stage, tick, subject: event.subject, value });
    });
  }

  onStatus(listener: (status: MatchStatus) => void): () => void {
    return this.#statusListeners.add(listener);
  }

  /** Hears every tick whose hash, as worked out here, matched the room's. */
  onConfirm(listener: (confirmation: abi.Confirmation) => void): () => void {
    return this.#confirmListeners.add(listener);
  }

  /** Where to draw the bodies, as of the last update. */
  get poses(): Poses {
    if (!this.#poses) {
      this.#keptPoses = keepPoses(abi.clientPoses(this.#rt, this.#client), this.#keptPoses);
      this.#poses = published(this.#keptPoses);
    }
    return this.#poses;
  }

  /** The slots of the players in the match. */
  players(): number[] {
    return abi.clientPlayers(this.#rt, this.#client);
  }

  get status(): MatchStatus {
    return abi.clientStatus(this.#rt, this.#client);
  }

  stats(): abi.MatchStats {
    return abi.clientStats(this.#rt, this.#client);
  }

  /** Leaves the room. The last state stays readable. */
  close(): void {
    this.#link.close(CLOSE_CODES.left, "the player left");
  }

  #updateIfUnattended(): void {
    const now = performance.now();
    if (now - this.#attendedAt > UNATTENDED_MS && now > this.#restsUntil) {
      this.#update();
    }
  }

  #update(): void {
    if (this.#link.ended) return;
    const began = performance.now();
    try {
      const input = this.#input.encode(this.#readInput ? this.#readInput() : {});
      abi.clientSetInput(this.#rt, this.#client, input);
    } finally {
      // A bad input is thrown to the caller, but must not stall the match.
      abi.clientUpdate(this.#rt, this.#client);
      const ended = performance.now();
      this.#restsUntil = ended + Math.max(REST_MS, ended - began);
      this.#poses = undefined;
      this.#link.flush();
      this.#tellListeners();
    }
  }

  #tellListeners(): void {
    for (const heard of abi.clientTakeEvents(this.#rt, this.#client)) {
      this.#eventListeners.get(heard.event.type)?.tell(heard);
    }
    for (const confirmation of abi.clientTakeConfirmations(this.#rt, this.#client)) {
      this.#confirmListeners.tell(confirmation);
    }
    if (this.#toldStatus !== this.status) {
      this.#toldStatus = this.status;
      this.#statusListeners.tell(this.#toldStatus);
    }
  }
}
