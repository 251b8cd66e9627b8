// Players: one lasting object for each slot, whose fields are live.
import * as check from "../abi/check.ts";
import { RetickError } from "../error.ts";
import { turnInputNumber, turnPlayers } from "../generated/match.ts";
import type { Roster } from "../schema/codec.ts";
import { readOnlyValue } from "../schema/live.ts";
import type { Store } from "../schema/store.ts";
import type { Context } from "./context.ts";
import type { GamePlayer, Schema } from "./definition.ts";

export type AnyPlayer = GamePlayer<Schema>;

export class Players implements Roster {
  readonly #context: Context;
  readonly #bySlot: AnyPlayer[] = [];
  readonly #inputs: Store;

  constructor(context: Context) {
    const { rt } = context.access;
    this.#context = context;
    this.#inputs = {
      get(slot, at, type) {
        if (context.turn === undefined) {
          throw new RetickError("invalidArgument", "only a hook can read a player's input");
        }
        return turnInputNumber(rt, context.turn, slot, at, type);
      },
      set() {},
    };
  }

  /** Whether or not anybody holds the slot. */
  of(slot: number): AnyPlayer {
    this.#bySlot[slot] ??= this.#make(slot);
    return this.#bySlot[slot];
  }

  at(slot: number): AnyPlayer | undefined {
    return this.#context.tables.player.has(slot) ? this.of(slot) : undefined;
  }

  slotOf(player: unknown, label: string): number {
    const slot = (player as AnyPlayer | undefined)?.slot as number;
    const known = player !== undefined && this.#bySlot[slot] === player;
    return known ? slot : check.refuse(label, "a player", player);
  }

  /** Whose counters give ids and random numbers. */
  spawnerOf(player: AnyPlayer | undefined): number {
    return player === undefined ? 0 : this.slotOf(player, "by") + 1;
  }

  /** In slot order. One who is leaving is no longer among them. */
  all(): AnyPlayer[] {
    const { turn, tables, access } = this.#context;
    const slots = turn === undefined ? tables.player.keys() : turnPlayers(access.rt, turn);
    const players = slots as unknown[];
    for (let i = 0; i < slots.length; i++) players[i] = this.of(slots[i]);
    return players as AnyPlayer[];
  }

  #make(slot: number): AnyPlayer {
    const { tables, input } = this.#context;
    const data = readOnlyValue(tables.joinData.struct, tables.joinData, slot);
    const player = { slot, data, state: tables.player.live(slot) };
    // Not enumerable, so that a page can print a player although it has no inputs to read.
    Object.defineProperty(player, "input", { value: readOnlyValue(input, this.#inputs, slot) });
    return Object.freeze(player) as AnyPlayer;
  }
}
