// Referee: calls a game's hooks in their order, and keeps the books between them.
import * as check from "../abi/check.ts";
import type { Runtime } from "../abi/runtime.ts";
import { RetickError } from "../error.ts";
import { type TurnHandle, turnOptions, turnWorld } from "../generated/match.ts";
import type { WorldHandle } from "../generated/world.ts";
import { dice, randomValues } from "../schema/random.ts";
import type { Plain } from "../schema/struct.ts";
import { Context, type Message } from "./context.ts";
import type { Rules, Schema } from "./definition.ts";
import { type Director, GameWorld, type RestartOptions, readOnly } from "./game-world.ts";
import { createNode } from "./level.ts";
import type { Manifest } from "./manifest.ts";
import type { Prefab } from "./prefabs.ts";
import { HOOKS } from "./script.ts";
import { Timers } from "./timers.ts";

const NO_BYTES = new Uint8Array(0);

export class Referee implements Director {
  readonly context: Context;
  readonly prefabs: ReadonlyMap<string, Prefab>;
  readonly #game: Rules<Schema>;
  readonly #world: GameWorld<Schema>;
  readonly #timers: Timers;
  readonly #commands: [string, Message][];
  readonly #levels: Map<string, number>;

  // These last for one hook, so none of them is state.
  ended = false;
  #handle: WorldHandle | undefined;
  #restart: RestartOptions<Schema> | undefined;

  constructor(game: Rules<Schema>, manifest: Manifest, rt: Runtime, levelsJson: string) {
    const reader = () => this.#handle ?? readOnly();
    const writer = () =>
      this.context.turn === undefined ? readOnly() : (this.#handle as WorldHandle);
    this.context = new Context({ rt, reader, writer }, manifest, levelsJson);
    this.prefabs = new Map(Object.entries(game.prefabs ?? {}));
    this.#game = game;
    this.#world = new GameWorld(this.context, this);
    this.#timers = new Timers(this.context.tables);
    this.#commands = [...this.context.commands];
    this.#levels = new Map(Object.keys(manifest.levels).map((name, index) => [name, index]));
  }

  call(hook: number, turn: TurnHandle, slot: number, data: Uint8Array = NO_BYTES): void {
    this.#enter(turnWorld(this.context.access.rt, turn), turn);
    if (hook === HOOKS.tick) this.#tick();
    else if (hook === HOOKS.command) this.#command(slot, data);
    else if (hook === HOOKS.join) this.#join(slot, data);
    else if (hook === HOOKS.leave) this.#leave(slot);
    else if (hook === HOOKS.setup) this.#setup(turnOptions(this.context.access.rt, turn));
    this.#restartIfAsked();
  }

  bot(world: WorldHandle, slot: number, seed: number): Uint8Array {
    this.#enter(world, undefined);
    const { manifest, input, players } = this.context;
    const player = players.at(slot);
    if (!player) return input.encode();
    // Bots change their minds at different ticks.
    const spell = Math.floor((2 * (this.#world.tick + 7 * slot)) / manifest.tickRate);
    const roll = dice(seed, slot, spell);
    const { bot } = this.#game;
    return input.encode(bot ? bot(this.#world, player, roll) : randomValues(manifest.input, roll));
  }

  restart(options: RestartOptions<Schema>): void {
    // Checked now, so that an error points at the line that asked.
    if (options.level !== undefined) check.found(this.#levels, options.level, "level");
    this.context.tables.options.struct.encode(options.options);
    this.#restart = { ...options, options: { ...options.options } };
  }

  #enter(world: WorldHandle, turn: TurnHandle | undefined): void {
    this.#handle = world;
    this.#restart = undefined;
    this.ended = false;
    this.context.turn = turn;
    this.context.tables.tidy();
  }

  #setup(optionsJson: string): void {
    const { control, options, state } = this.context.tables;
    options.put(0, parseOptions(optionsJson));
    state.put(0);
    const first = this.#game.firstLevel?.(this.#world.roomOptions);
    control.put(0, { level: first === undefined ? 0 : check.found(this.#levels, first, "level") });
    this.#begin();
  }

  #begin(): void {
    const { tables, baked } = this.context;
    baked[tables.control.live(0).level]?.nodes.forEach((node, index) => {
      if (node.shapes.length === 0) return;
      const body = createNode(this.#world, node);
      tables.node.put(body, { index });
      tables.nodeBody.put(index, { body });
    });
    this.#game.setup?.(this.#world);
  }

  #join(slot: number, data: Uint8Array): void {
    const { tables, players } = this.context;
    // No client can end a match by what it sends: data that is no value counts as none.
    if (tables.joinData.struct.accepts(data)) tables.joinData.putBytes(slot, data);
    else tables.joinData.put(slot);
    tables.player.put(slot);
    this.#game.join?.(this.#world, players.of(slot));
  }

  #leave(slot: number): void {
    const { tables, players } = this.context;
    this.#game.leave?.(this.#world, players.of(slot));
    for (const table of [tables.player, tables.joinData, tables.focus]) table.remove(slot);
  }

  /** The first byte is the command's place, and its value follows. */
  #command(slot: number, data: Uint8Array): void {
    const [name, message] = this.#commands[data[0]] ?? [];
    const bytes = data.subarray(1);
    if (!message?.struct.accepts(bytes)) return;
    const player = this.context.players.of(slot);
    this.#game.onCommand?.[name](this.#world, player, message.struct.decode(bytes));
  }

  #tick(): void {
    const { onTimer } = this.#game;
    if (onTimer) {
      this.#timers.fireDue(this.#world.tick, (name, value) => {
        if (this.ended) return;
        onTimer[name](this.#world, value);
        this.#restartIfAsked();
      });
    }
    if (!this.ended) this.#game.tick?.(this.#world);
  }

  #restartIfAsked(): void {
    if (this.#restart === undefined || this.ended) return;
    const { level, options, keepState } = this.#restart;
    const { tables } = this.context;
    const world = this.#world;
    const { players } = world;
    for (const body of world.bodies()) world.destroyBody(body);
    this.#timers.clear();
    tables.nodeBody.clear();
    tables.focus.clear();
    if (level !== undefined)
      tables.control.live(0).level = check.found(this.#levels, level, "level");
    for (const [name, value] of Object.entries(options ?? {})) {
      if (value !== undefined) tables.options.live(0)[name] = value;
    }
    if (!keepState) {
      tables.state.put(0);
      for (const { slot } of players) tables.player.put(slot);
    }
    this.#begin();
    for (const player of players) this.#game.join?.(world, player);
    this.#restart = undefined;
  }
}

function parseOptions(json: string): Plain {
  try {
    return json === "" ? {} : JSON.parse(json);
  } catch {
    throw new RetickError("invalidArgument", "the room's options are not JSON");
  }
}
