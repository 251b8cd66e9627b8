// The listeners to a game's events, in a match or a replay.
import * as check from "../abi/check.ts";
import type * as abi from "../generated/client.ts";
import type { Translator } from "./instance.ts";
import { Listeners } from "./listeners.ts";

/** Each event is heard once as predicted, and then once as confirmed or cancelled. */
export interface MatchEvent<Value> {
  stage: abi.EventStage;
  tick: number;
  /** The same at every stage, and different for any other event of its type. */
  subject: number;
  value: Value;
}

/** @internal */
export class EventListeners {
  readonly #translator: Translator;
  readonly #byType = new Map<number, Listeners<abi.HeardEvent>>();

  constructor(translator: Translator) {
    this.#translator = translator;
  }

  add(type: string, listener: (event: MatchEvent<never>) => void): () => void {
    check.callable(listener, "listener");
    const { id, decode } = this.#translator.event(type);
    const listeners = this.#byType.get(id) ?? new Listeners();
    this.#byType.set(id, listeners);
    return listeners.add(({ stage, tick, event }) => {
      listener({ stage, tick, subject: event.subject, value: decode(event.value) as never });
    });
  }

  tell(heard: abi.HeardEvent): void {
    this.#byType.get(heard.event.type)?.tell(heard);
  }
}
