// Timers are records, so they roll back. An id is the tick at which one is due, followed by a
// serial number, so the order of ids is the order in which they fire.
import * as check from "../abi/check.ts";
import { RetickError } from "../error.ts";
import type { Plain } from "../schema/struct.ts";
import type { TimerId } from "../schema/types.ts";
import type { Tables } from "./tables.ts";

const SERIALS = 0x100000;
const MAX_TIMERS = 0x10000;
const LAST_TICK = 0xffffffff;

export const dueTick = (timer: number): number => Math.floor(timer / SERIALS);

export class Timers {
  readonly #tables: Tables;
  readonly #names: string[];

  constructor(tables: Tables) {
    this.#tables = tables;
    this.#names = [...tables.timers.keys()];
  }

  start(due: number, name: string, value: Plain | undefined): TimerId {
    const { timer, timers } = this.#tables;
    const values = check.found(timers, name, "timer");
    const control = this.#tables.control.live(0);
    if (control.timers === MAX_TIMERS) {
      throw new RetickError("limitReached", "a match can have 65,536 timers waiting, and no more");
    }
    const first = Math.min(due, LAST_TICK) * SERIALS;
    let serial = control.lastTimer;
    do serial = (serial + 1) % SERIALS;
    while (timer.has(first + serial));
    const id = first + serial;
    values.put(id, value);
    timer.put(id, { type: this.#names.indexOf(name) });
    control.lastTimer = serial;
    if (control.timers++ === 0 || due < control.nextDue) control.nextDue = dueTick(id);
    return id as TimerId;
  }

  /** Removes a timer and returns what it held, if it is still waiting. */
  take(id: number): { name: string; value: Plain } | undefined {
    const { timer, timers, control } = this.#tables;
    const name = this.#names[timer.copy(id)?.type ?? -1];
    const values = timers.get(name);
    const value = values?.copy(id);
    if (!values || !value) return undefined;
    values.remove(id);
    timer.remove(id);
    control.live(0).timers--;
    return { name, value };
  }

  fireDue(tick: number, fire: (name: string, value: Plain) => void): void {
    const control = this.#tables.control.live(0);
    if (control.timers === 0 || tick < control.nextDue) return;
    for (const id of this.#tables.timer.keys()) {
      if (dueTick(id) > tick) break;
      const due = this.take(id);
      if (due) fire(due.name, due.value);
    }
    control.nextDue = dueTick(this.#tables.timer.keys()[0] ?? 0);
  }

  clear(): void {
    for (const id of this.#tables.timer.keys()) this.take(id);
  }
}
