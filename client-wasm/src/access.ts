// How the classes that wrap a world reach it.
import type { Runtime } from "./abi/runtime.ts";
import type { WorldHandle } from "./generated/world.ts";

/** @internal */
export interface Access {
  readonly rt: Runtime;
  /** Throws if the world cannot be read now. */
  reader(): WorldHandle;
  /** Throws if it cannot be changed now. */
  writer(): WorldHandle;
}
