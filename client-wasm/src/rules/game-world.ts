// GameWorld: the world as a game's hooks see it.
import * as check from "../abi/check.ts";
import { RetickError } from "../error.ts";
import type { BodyId, JointId } from "../generated/base.ts";
import type { Ragdoll } from "../generated/controllers.ts";
import { type TurnHandle, turnEmit, turnFinish } from "../generated/match.ts";
import { worldRandom } from "../generated/world.ts";
import type { JointDef } from "../joint.ts";
import { Physics } from "../physics.ts";
import type { Plain } from "../schema/struct.ts";
import type { TimerId } from "../schema/types.ts";
import type { Context } from "./context.ts";
import type { ComponentValues, GamePlayer, Schema, ValueIn } from "./definition.ts";
import { type Level, type LevelNode, NO_LEVEL } from "./level.ts";
import type { AnyPlayer } from "./players.ts";
import type { BodyPrefab, Prefab } from "./prefabs.ts";
import { despawn, partsOf, spawn, varied } from "./spawning.ts";
import type { Table } from "./table.ts";
import { dueTick, Timers } from "./timers.ts";

type Name<Group> = keyof Group & string;
type WithoutOwn<Def> = Def extends unknown ? Omit<Def, "with" | "by"> : never;

/** Whose doing something is, and the components that a body starts with. */
export interface Spawning<S extends Schema> {
  /** Takes the id from this player's own counter, so that their client predicts it exactly. */
  by?: GamePlayer<S>;
  with?: ComponentValues<S>;
}

export interface RestartOptions<S extends Schema> {
  /** The same level unless given. */
  level?: S["levels"];
  /** Changes to the room's options. */
  options?: Partial<ValueIn<S, S["options"]>>;
  /** Keeps the match's and the players' state, such as scores. Bodies named there are gone. */
  keepState?: boolean;
}

/** @internal What only the script can do. A page's world has none. */
export interface Director {
  prefabs: ReadonlyMap<string, Prefab>;
  restart(options: RestartOptions<Schema>): void;
  ended: boolean;
}

const SUBJECTS_PER_PLAYER = 0x100000000;
const EVENT_TYPES = 1024;

/** All of the physics, and the game's own state. Whatever is written here rolls back. */
export class GameWorld<S extends Schema> extends Physics {
  /** Seconds in a tick. */
  readonly dt: number;
  /** The match's own state. Assign to its fields to change them. */
  readonly state: ValueIn<S, S["state"]>;
  /** What the room was made with. */
  readonly roomOptions: Readonly<ValueIn<S, S["options"]>>;
  readonly #context: Context;
  readonly #director: Director | undefined;
  readonly #timers: Timers;

  /** @internal */
  constructor(context: Context, director?: Director) {
    super(context.access);
    const { tables, manifest } = context;
    this.#context = context;
    this.#director = director;
    this.#timers = new Timers(tables);
    this.dt = 1 / manifest.tickRate;
    this.state = tables.state.live(0) as never;
    this.roomOptions = tables.options.live(0) as never;
    // It outlives a hook, so anything kept on it would be hidden state.
    Object.freeze(this);
  }

  /** Seconds since the match was made. */
  get time(): number {
    return this.tick / this.#context.manifest.tickRate;
  }

  /** In slot order. */
  get players(): GamePlayer<S>[] {
    return this.#context.players.all() as never;
  }

  /** Whoever holds a slot. */
  player(slot: number): GamePlayer<S> | undefined {
    return this.#context.players.at(slot) as never;
  }

  // ---- Bodies

  /** Makes a prefab, with any of its fields changed. */
  spawn(
    prefab: S["prefabs"],
    changes?: WithoutOwn<Omit<BodyPrefab, "kind" | "options">> & { options?: object } & Spawning<S>,
  ): BodyId;
  /** Makes a body, or what `character`, `vehicle` or `ragdoll` describes. */
  spawn(def: WithoutOwn<Prefab> & Spawning<S>): BodyId;
  spawn(what: string | object, changes: object = {}): BodyId {
    const named = typeof what === "string";
    check.object(named ? changes : what, "what spawn is given");
    const prefab = named ? check.found(this.#own().prefabs, what, "prefab") : what;
    const def = varied(prefab, { ...changes, by: undefined }) as Prefab & { by: number };
    const { by } = (named ? changes : what) as Spawning<Schema>;
    def.by = this.#context.players.spawnerOf(by);
    return spawn(this, this.#context.tables, def, named ? what : undefined);
  }

  /** Removes a body with its joints and components, or a whole ragdoll. One that is gone is left alone. */
  despawn(body: BodyId): void {
    despawn(this, this.#context.tables, body);
  }

  /** `by` can be a player, as for `spawn`. */
  override createJoint(def: WithoutOwn<JointDef> & { by?: GamePlayer<S> | number }): JointId {
    check.object(def, "the joint");
    const by = typeof def.by === "number" ? def.by : this.#spawnerOf(def.by);
    return super.createJoint({ ...def, by } as JointDef);
  }

  /** The bodies that were spawned from a prefab, in id order. */
  bodiesOf(prefab: S["prefabs"]): BodyId[] {
    return check.found(this.#context.tables.prefabs, prefab, "prefab").keys() as BodyId[];
  }

  /** The prefab that a body was spawned from. Every part of a ragdoll has the ragdoll's. */
  prefabOf(body: BodyId): S["prefabs"] | undefined {
    const { tables, manifest } = this.#context;
    return tables.kind.has(body) ? manifest.prefabs[tables.kind.first(body) - 1] : undefined;
  }

  /** The parts of the spawned ragdoll that a body belongs to. */
  parts(body: BodyId): Ragdoll | undefined {
    return partsOf(this.#context.tables, body);
  }

  // ---- Components. They go when their body does.

  /** Gives a body a component, or replaces it. A field that is left out has its default. */
  set<Component extends Name<S["components"]>>(
    component: Component,
    body: BodyId,
    value?: Partial<ValueIn<S, S["components"][Component]>>,
  ): void {
    this.#table(component).put(body, value);
  }

  /** A body's component. Assign to its fields to change them. */
  get<Component extends Name<S["components"]>>(
    component: Component,
    body: BodyId,
  ): ValueIn<S, S["components"][Component]> | undefined {
    return this.#table(component).find(body) as never;
  }

  has(component: Name<S["components"]>, body: BodyId): boolean {
    return this.#table(component).has(body);
  }

  remove(component: Name<S["components"]>, body: BodyId): void {
    this.#table(component).remove(body);
  }

  /** Every body that has a component, with it, in id order. One that goes meanwhile is passed over. */
  *each<Component extends Name<S["components"]>>(
    component: Component,
  ): Generator<[body: BodyId, value: ValueIn<S, S["components"][Component]>], void> {
    const table = this.#table(component);
    for (const body of table.keys()) {
      if (table.has(body)) yield [body as BodyId, table.live(body) as never];
    }
  }

  // ---- The level

  /** The level in play. A game with none has an empty one. */
  get level(): Level {
    const { levels, tables } = this.#context;
    return levels[tables.control.live(0).level] ?? NO_LEVEL;
  }

  /** The node of the level that a body was made from. */
  nodeOf(body: BodyId): LevelNode | undefined {
    const { node } = this.#context.tables;
    return node.has(body) ? this.level.nodes[node.first(body)] : undefined;
  }

  /** The body that was made from a node, or from the first of a name, if it is still there. */
  bodyOf(node: LevelNode | string): BodyId | undefined {
    const index = this.level.nodes.findIndex((each) => each === node || each.name === node);
    const body = index < 0 ? undefined : this.#context.tables.nodeBody.copy(index)?.body;
    return body !== undefined && this.contains(body) ? body : undefined;
  }

  // ---- Chance. Give `by` for what follows from a player's input, so that their client predicts it.

  /** A number from 0 up to 1. */
  random(by?: GamePlayer<S>): number {
    const { access } = this.#context;
    return worldRandom(access.rt, access.writer(), this.#spawnerOf(by));
  }

  /** A number from `low` up to `high`. */
  between(low: number, high: number, by?: GamePlayer<S>): number {
    return low + (high - low) * this.random(by);
  }

  /** One item of a list that is not empty. */
  pick<Item>(items: readonly Item[], by?: GamePlayer<S>): Item {
    if (!(items?.length > 0)) check.refuse("items", "a list that is not empty", items);
    return items[Math.floor(this.random(by) * items.length)];
  }

  // ---- Time

  /** Calls `onTimer[timer]` after some seconds, rounded to ticks, and in the next tick at the soonest. */
  after<Timer extends Name<S["timers"]>>(
    seconds: number,
    timer: Timer,
    value?: Partial<ValueIn<S, S["timers"][Timer]>>,
  ): TimerId {
    const ticks = Math.round(check.finite(seconds, "seconds") * this.#context.manifest.tickRate);
    return this.#timers.start(this.tick + Math.max(ticks, 1), timer, value);
  }

  /** Does nothing if the timer has fired. */
  cancel(timer: TimerId): void {
    this.#timers.take(timer);
  }

  /** Seconds until a timer fires; 0 if it is not waiting. */
  timeLeft(timer: TimerId): number {
    const { tables, manifest } = this.#context;
    return tables.timer.has(timer) ? (dueTick(timer) - this.tick) / manifest.tickRate : 0;
  }

  // ---- The match

  /**
   * Tells pages that something happened. A page hears it once, even if a rollback moves it to another
   * tick, because it is known by a count of the events of its type and its first `t.player` field. If
   * it is about one body, such as a rocket, give that as `about` and it is known by that instead.
   */
  emit<Event extends Name<S["events"]>>(
    event: Event,
    value?: Partial<ValueIn<S, S["events"][Event]>>,
    about?: BodyId,
  ): void {
    const { events, access, tables } = this.#context;
    const { id, struct } = check.found(events, event, "event");
    const bytes = struct.encode(value);
    let subject: number | undefined = about;
    if (subject === undefined) {
      const field = struct.members.find(({ type }) => type.kind === "player");
      const owner = this.#spawnerOf(field && ((value as Plain | undefined)?.[field.name] as never));
      const key = owner * EVENT_TYPES + id;
      if (!tables.counter.has(key)) tables.counter.put(key);
      const counter = tables.counter.live(key);
      counter.count = (counter.count + 1) >>> 0;
      subject = owner * SUBJECTS_PER_PLAYER + counter.count;
    }
    turnEmit(access.rt, this.#turn(), id, subject, bytes);
  }

  /** Has a player's client predict only what is near a body, for a world too large to predict whole. */
  focus(player: GamePlayer<S>, body: BodyId, radius: number): void {
    const { tables, players } = this.#context;
    tables.focus.put(players.slotOf(player, "player"), { body, radius });
  }

  /**
   * Starts again once this hook returns, with nobody reconnecting: every body and timer goes, the level
   * is put in place, and `setup` and each player's `join` run. Calls from those are ignored.
   */
  restart(options: RestartOptions<S> = {}): void {
    this.#turn();
    check.object(options, "options");
    this.#own().restart(options);
  }

  /** Makes this tick the last. `result` goes to every page and to the webhook. The first call counts. */
  end(result: unknown = {}): void {
    const turn = this.#turn();
    const director = this.#own();
    if (!director.ended) turnFinish(this.#context.access.rt, turn, JSON.stringify(result));
    director.ended = true;
  }

  #table(component: string): Table {
    return check.found(this.#context.tables.components, component, "component");
  }

  #spawnerOf(player: GamePlayer<S> | undefined): number {
    return this.#context.players.spawnerOf(player as AnyPlayer | undefined);
  }

  #turn(): TurnHandle {
    return this.#context.turn ?? readOnly();
  }

  #own(): Director {
    return this.#director ?? readOnly();
  }
}

/** @internal */
export function readOnly(): never {
  throw new RetickError("invalidArgument", "only a hook of the rules can change a match");
}
