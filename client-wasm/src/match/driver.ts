// Driver: what a Match asks of the Client behind it, which runs in this thread or in a worker.
import type * as abi from "../generated/client.ts";
import type { ConnectionError } from "./close.ts";

/** @internal */
export interface Driver {
  /** Called now and then, and once at the end. */
  onWake: () => void;
  readonly ended: ConnectionError | undefined;

  setInput(input: Uint8Array): void;
  update(): void;
  sendCommand(command: Uint8Array): void;
  setAway(away: boolean): void;
  close(reason: string): void;

  /** They may be views of wasm memory, which the next call spoils. */
  takePoses(): abi.Poses;
  takeEvents(): abi.HeardEvent[];
  takeConfirmations(): abi.Confirmation[];
  slot(): number | undefined;
  slots(): number[];
  status(): abi.MatchStatus;
  /** JSON. */
  result(): string | undefined;
  stats(): abi.MatchStats;
  token(): Uint8Array;
  clip(): Uint8Array<ArrayBuffer>;
}
