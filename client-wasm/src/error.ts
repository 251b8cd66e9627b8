// The one error type that the package throws.
import type { ErrorCode } from "./generated/base.ts";

/** A call that throws this has changed nothing. */
export class RetickError extends Error {
  override readonly name = "RetickError";
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}
