// LocalDriver: a Client in this thread's wasm instance, with its connection.
import type { Runtime } from "../abi/runtime.ts";
import * as abi from "../generated/client.ts";
import type { WorldHandle } from "../generated/world.ts";
import { CLOSE_CODES, type ConnectionError } from "./close.ts";
import type { Driver } from "./driver.ts";
import type { Instance } from "./instance.ts";
import { Link } from "./link.ts";
import type { Dial } from "./socket.ts";

/** @internal */
export class LocalDriver implements Driver {
  onWake = (): void => {};
  /** Resolves once it has ended. */
  readonly done: Promise<void>;
  readonly #rt: Runtime;
  readonly #client: abi.ClientHandle;
  readonly #link: Link;
  readonly #bundle: Uint8Array;

  constructor(
    { runtime, handle, bundle, stopThreads }: Instance,
    dial: Dial,
    def: abi.PageClientDef,
  ) {
    this.#rt = runtime;
    this.#bundle = bundle;
    this.#client = abi.clientCreate(runtime, handle, def);
    this.#link = new Link(dial, runtime, this.#client);
    this.done = new Promise((resolve) => {
      this.#link.onWake = () => {
        if (this.ended) resolve(stopThreads?.());
        this.onWake();
      };
    });
  }

  /** Resolves once the player is in the match. */
  joined(): Promise<void> {
    return new Promise((resolve, reject) => {
      this.onWake = () => {
        this.update();
        if (this.ended) reject(this.ended);
        else if (this.status() === "playing") resolve();
      };
    });
  }

  get ended(): ConnectionError | undefined {
    return this.#link.ended;
  }

  update(): void {
    abi.clientUpdate(this.#rt, this.#client);
    this.#link.flush();
  }

  sendCommand(command: Uint8Array): void {
    abi.clientSendCommand(this.#rt, this.#client, command);
    this.#link.flush();
  }

  setAway(away: boolean): void {
    abi.clientSetAway(this.#rt, this.#client, away);
    this.#link.flush();
  }

  setInput = (input: Uint8Array): void => abi.clientSetInput(this.#rt, this.#client, input);
  close = (reason: string): void => this.#link.close(CLOSE_CODES.left, reason);
  world = (): WorldHandle => abi.clientWorld(this.#rt, this.#client);
  takeChanges = (): Uint8Array => abi.clientChanges(this.#rt, this.#client);
  takePoses = () => abi.clientPoses(this.#rt, this.#client);
  takeEvents = () => abi.clientTakeEvents(this.#rt, this.#client);
  takeConfirmations = () => abi.clientTakeConfirmations(this.#rt, this.#client);
  slot = () => abi.clientPlayer(this.#rt, this.#client);
  slots = () => abi.clientPlayers(this.#rt, this.#client);
  status = () => abi.clientStatus(this.#rt, this.#client);
  result = () => abi.clientResult(this.#rt, this.#client);
  stats = () => abi.clientStats(this.#rt, this.#client);
  token = () => abi.clientToken(this.#rt, this.#client);
  clip = () => abi.clientClip(this.#rt, this.#client, this.#bundle, Date.now());
}
