// World: the engine alone. It adds stepping, components, snapshots and history to Physics.
import * as check from "./abi/check.ts";
import type { Runtime } from "./abi/runtime.ts";
import type { Component } from "./component.ts";
import { RetickError } from "./error.ts";
import type { BodyId } from "./generated/base.ts";
import * as abi from "./generated/world.ts";
import { Physics } from "./physics.ts";

const NO_OBSERVER = 0 as abi.StageObserverHandle;

/** A rigid-body world that gives the same bits on every platform. */
export class World extends Physics {
  readonly #rt: Runtime;
  readonly #components: Map<Component, number>;
  #handle: abi.WorldHandle | undefined;
  #observer = NO_OBSERVER;
  #observing = false;

  /** @internal Use Engine.createWorld. */
  constructor(runtime: Runtime, handle: abi.WorldHandle, components: readonly Component[]) {
    super({ rt: runtime, reader: () => this.#self, writer: () => this.#self });
    this.#rt = runtime;
    this.#handle = handle;
    this.#components = new Map(components.map((component, id) => [component, id]));
  }

  /** Frees the world's memory, which the garbage collector cannot. A second call does nothing. */
  dispose(): void {
    if (this.#handle === undefined) return;
    this.observeStages(undefined);
    abi.worldDestroy(this.#rt, this.#self);
    this.#handle = undefined;
  }

  /** Advances one tick. After a rewind, it solves only what differs from the earlier run. */
  step(options?: abi.StepOptions): void {
    if (options === undefined) abi.worldStep(this.#rt, this.#self);
    else abi.worldStepWith(this.#rt, this.#self, options);
  }

  // ---- The game's own state. A key is a body's id, or any whole number below 2^53.

  /** Adds or replaces a value. A field that is left out is zero; NaN and infinity are refused. */
  set<Value extends object>(
    component: Component<Value>,
    key: number,
    value: NoInfer<Partial<Value>>,
  ): void {
    const id = this.#idOf(component);
    abi.worldSetComponent(this.#rt, this.#self, id, key, component.layout.encode(value));
  }

  /** A copy: changing it changes nothing until it is set. */
  get<Value extends object>(component: Component<Value>, key: number): Value | undefined {
    const bytes = abi.worldComponent(this.#rt, this.#self, this.#idOf(component), key);
    return bytes && component.layout.decode(bytes);
  }

  remove(component: Component, key: number): void {
    abi.worldRemoveComponent(this.#rt, this.#self, this.#idOf(component), key);
  }

  keys(component: Component): number[] {
    return abi.worldComponentKeys(this.#rt, this.#self, this.#idOf(component));
  }

  /** A number in [0, 1) from a spawner's stream, which is part of the state. */
  random(by = 0): number {
    return abi.worldRandom(this.#rt, this.#self, by);
  }

  /** The next 32 bits of the same stream. */
  randomBits(by = 0): number {
    return abi.worldRandomBits(this.#rt, this.#self, by);
  }

  // ---- The whole state

  /** 64 bits over the whole state. Costs what changed since the last call. */
  hash(): bigint {
    return abi.worldHash(this.#rt, this.#self);
  }

  /** A portable snapshot. */
  save(): Uint8Array<ArrayBuffer> {
    return abi.worldSave(this.#rt, this.#self);
  }

  /** Replaces the state and forgets history. The world must have the snapshot's components. */
  load(snapshot: Uint8Array): void {
    abi.worldLoad(this.#rt, this.#self, snapshot);
  }

  // ---- History, for a world made with `history`

  /** Goes back to just after the step that reached `tick`, undoing any writes since. */
  rewind(tick: number): void {
    abi.worldRewind(this.#rt, this.#self, tick);
  }

  /** Repeats the next tick of the earlier run as a plain copy; false if that is not possible. */
  redo(): boolean {
    return abi.worldRedo(this.#rt, this.#self);
  }

  /** The earliest tick that `rewind` accepts. */
  get oldestTick(): number {
    return abi.worldOldestTick(this.#rt, this.#self);
  }

  /** The tick before the first step that a focus made skip a body, or `tick` if none did. */
  get exactTick(): number {
    return abi.worldExactTick(this.#rt, this.#self);
  }

  /** Keeps `tick` within reach until the next call, even past the limits; see `historyFull`. */
  holdHistory(tick: number): void {
    abi.worldHoldHistory(this.#rt, this.#self, tick);
  }

  get historyFull(): boolean {
    return abi.worldHistoryFull(this.#rt, this.#self);
  }

  get historyBytes(): number {
    return abi.worldHistoryBytes(this.#rt, this.#self);
  }

  /** Makes the present state, with any writes since the last step, the oldest tick. */
  forgetHistory(): void {
    abi.worldForgetHistory(this.#rt, this.#self);
  }

  /** Forgets history, and keeps it within new limits from now on. */
  setHistory(limits: abi.HistoryLimits): void {
    abi.worldSetHistory(this.#rt, this.#self, limits);
  }

  // ---- Measuring. None of this is state.

  get lanes(): number {
    return abi.worldLanes(this.#rt, this.#self);
  }

  /** What the last step did. */
  stats(): abi.StepStats {
    return abi.worldStats(this.#rt, this.#self);
  }

  /** The dynamic bodies that the last step solved rather than copied or left asleep. */
  solvedBodies(): BodyId[] {
    return abi.worldSolvedBodies(this.#rt, this.#self);
  }

  /**
   * Calls `finished` during a step, each time that a piece of work ends; undefined stops it. It
   * cannot use the world. If it throws, the step completes and then throws the same.
   */
  observeStages(finished: ((stage: abi.Stage) => void) | undefined): void {
    const self = this.#self;
    if (finished !== undefined && typeof finished !== "function") {
      check.refuse("finished", "a function", finished);
    }
    const previous = this.#observer;
    this.#observer = finished
      ? abi.stageObserverCreate(this.#rt, (stage) => this.#observe(finished, stage))
      : NO_OBSERVER;
    abi.worldObserveStages(this.#rt, self, this.#observer);
    if (previous !== NO_OBSERVER) abi.stageObserverDestroy(this.#rt, previous);
  }

  #observe(finished: (stage: abi.Stage) => void, stage: abi.Stage): void {
    this.#observing = true;
    try {
      finished(stage);
    } finally {
      this.#observing = false;
    }
  }

  get #self(): abi.WorldHandle {
    if (this.#handle !== undefined && !this.#observing) return this.#handle;
    const state = this.#observing ? "is in the middle of a step" : "has been disposed of";
    throw new RetickError("invalidArgument", `the world ${state}`);
  }

  #idOf(component: Component): number {
    const id = this.#components.get(component);
    if (id !== undefined) return id;
    const name = component?.name ?? component;
    throw new RetickError("notFound", `the component ${name} was not given to createWorld`);
  }
}
