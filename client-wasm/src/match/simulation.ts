// Simulation: a match that is stepped by hand, with no clock and no network, as for testing rules.
import * as check from "../abi/check.ts";
import { RetickError } from "../error.ts";
import * as abi from "../generated/match.ts";
import * as replays from "../generated/replay.ts";
import type { StepOptions } from "../generated/world.ts";
import { type Game, instantiate } from "./game.ts";
import type { Instance, Translator } from "./instance.ts";
import type { TypesOf } from "./types.ts";

export interface SimulationOptions<R = unknown> {
  /** The room's options. */
  options?: TypesOf<R>["options"];
  /** Of the match's random numbers; 0 unless given. */
  seed?: number;
  /** Keeps the match, for `replay()`. */
  record?: boolean;
}

const HISTORY_TICKS = 64;

/** Joins, leaves, commands and inputs take effect in the next step. */
export class Simulation<R = unknown> {
  readonly world: TypesOf<R>["world"];
  /** @internal */
  readonly instance: Instance;
  readonly #handle: abi.MatchHandle;
  readonly #translator: Translator;
  readonly #inputs: Uint8Array;
  readonly #recording: replays.RecordingHandle | undefined;
  #leaves: number[] = [];
  #joins: abi.Join[] = [];
  #commands: abi.Command[] = [];

  /** @internal Use simulate. */
  constructor(instance: Instance, { options = {}, seed = 0, record }: SimulationOptions<R>) {
    const { runtime, handle, def } = instance;
    const history = { ticks: HISTORY_TICKS, bytes: 2 ** 30 };
    this.instance = instance;
    const matchDef = { seed, history, options: JSON.stringify(options) };
    this.#handle = abi.matchCreate(runtime, handle, matchDef);
    this.#recording = record ? replays.recordingCreate(runtime, this.#handle, matchDef) : undefined;
    this.#translator = instance.translator(() => abi.matchWorld(runtime, this.#handle));
    const inputBytes = def.input.length === 0 ? 0 : this.#translator.input({}).length;
    this.#inputs = new Uint8Array(def.maxPlayers * inputBytes);
    this.world = this.#translator.world as never;
  }

  /** Returns the new player's slot. */
  join(data?: TypesOf<R>["joinData"]): number {
    const taken = [...this.slots, ...this.#joins.map(({ player }) => player)];
    let player = 0;
    while (taken.includes(player)) player++;
    if (player === this.instance.def.maxPlayers) {
      throw new RetickError("limitReached", `the game has ${player} slots, and all are taken`);
    }
    this.#joins.push({ player, data: this.#translator.joinData(data) });
    return player;
  }

  leave(slot: number): void {
    this.setInput(slot, {});
    this.#leaves.push(slot);
  }

  /** It holds until the next call. */
  setInput(slot: number, input: TypesOf<R>["input"]): void {
    this.#putInput(slot, this.#translator.input(input));
  }

  /** Sets a player's input to what the game's bot would press now. */
  playBot(slot: number, seed = slot): void {
    const { runtime, bot } = this.instance;
    this.#putInput(slot, bot(abi.matchWorld(runtime, this.#handle), slot, seed));
  }

  sendCommand(slot: number, ...command: TypesOf<R>["command"]): void {
    this.#commands.push({ player: slot, data: this.#translator.command(...command) });
  }

  /** Throws a RetickError, with the file and line, if the rules do. */
  step(ticks = 1): void {
    for (let left = check.whole(ticks, 0, 2 ** 32, "ticks"); left > 0; left--) {
      const frame = this.takeFrame();
      this.advance(frame);
      if (this.#recording) {
        replays.recordingAdd(this.instance.runtime, this.#recording, frame, this.#handle);
      }
    }
  }

  /** Goes back by up to 64 ticks. */
  rewind(tick: number): void {
    abi.matchRewind(this.instance.runtime, this.#handle, tick);
    this.#recordAfresh();
  }

  /** Those that are held, in order. */
  get slots(): number[] {
    return abi.matchPlayers(this.instance.runtime, this.#handle);
  }

  /** What the last step emitted. */
  events<Type extends keyof TypesOf<R>["events"] & string>(
    type: Type,
  ): TypesOf<R>["events"][Type][] {
    const { id, decode } = this.#translator.event(type);
    const events = abi.matchEvents(this.instance.runtime, this.#handle);
    return events.filter((event) => event.type === id).map(({ value }) => decode(value)) as never;
  }

  /** What the rules gave to `world.end`. */
  get result(): unknown {
    const json = abi.matchResult(this.instance.runtime, this.#handle);
    return json === undefined ? undefined : JSON.parse(json);
  }

  hash(): bigint {
    return abi.matchHash(this.instance.runtime, this.#handle);
  }

  save(): Uint8Array<ArrayBuffer> {
    return abi.matchSave(this.instance.runtime, this.#handle);
  }

  load(snapshot: Uint8Array): void {
    abi.matchLoad(this.instance.runtime, this.#handle, snapshot);
    this.#recordAfresh();
  }

  /** A replay file of the steps since the start, or since the last rewind or load. */
  replay(): Uint8Array<ArrayBuffer> {
    const { runtime, bundle } = this.instance;
    if (!this.#recording) {
      throw new RetickError("invalidArgument", "a simulation records only if it is given `record`");
    }
    return replays.recordingFile(runtime, this.#recording, this.#handle, bundle);
  }

  /** @internal */
  takeFrame(): abi.Frame {
    const [leaves, joins, commands] = [this.#leaves, this.#joins, this.#commands];
    [this.#leaves, this.#joins, this.#commands] = [[], [], []];
    return { leaves, joins, commands, inputs: this.#inputs.slice() };
  }

  /** @internal */
  advance(frame: abi.Frame, options: StepOptions = {}): void {
    abi.matchAdvance(this.instance.runtime, this.#handle, frame, options);
  }

  #recordAfresh(): void {
    if (this.#recording)
      replays.recordingRestart(this.instance.runtime, this.#recording, this.#handle);
  }

  #putInput(slot: number, bytes: Uint8Array): void {
    check.whole(slot, 0, this.instance.def.maxPlayers - 1, "slot");
    if (this.#inputs.length > 0) this.#inputs.set(bytes, slot * bytes.length);
  }
}

/** Makes a match and runs its setup. */
export async function simulate<R>(
  game: Game<R>,
  options: NoInfer<SimulationOptions<R>> = {},
): Promise<Simulation<R>> {
  check.object(options, "options");
  return new Simulation(await instantiate(game), options);
}
