// The one error type that the package throws.
import type { ErrorCode } from "./generated/base.ts";

const DEEPEST_CHECK = 15;

/** A call that throws this has changed nothing. */
export class RetickError extends Error {
  override readonly name = "RetickError";
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    // V8 keeps ten frames, and a check deep in an argument would leave out the caller's line.
    const engine = Error as { stackTraceLimit?: number };
    const limit = engine.stackTraceLimit;
    if (limit) Reflect.set(engine, "stackTraceLimit", limit + DEEPEST_CHECK);
    super(message, options);
    if (limit) Reflect.set(engine, "stackTraceLimit", limit);
    this.code = code;
  }
}
