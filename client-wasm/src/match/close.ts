// Why a connection ended. The numbers are those of protocol/close.hpp.
import type { Close } from "../generated/client.ts";

export const CLOSE_CODES = {
  left: 1000,
  shuttingDown: 1001,
  lost: 1006,
  malformed: 4000,
  incompatible: 4001,
  full: 4002,
  limitReached: 4003,
  timedOut: 4004,
  tooSlow: 4005,
  roomFailed: 4006,
  finished: 4007,
  refused: 4008,
  replaced: 4009,
  closedByOperator: 4010,
} as const;

/** "unreachable" is a socket that never opened. Later versions may add causes. */
export type CloseCause = keyof typeof CLOSE_CODES | "unreachable";

/** The message may come from the server: show it as text. */
export class ConnectionError extends Error {
  override readonly name = "ConnectionError";
  readonly code: CloseCause;

  constructor(code: CloseCause, message: string) {
    super(message);
    this.code = code;
  }
}

export function errorFor({ code, reason }: Close): ConnectionError {
  const causes = Object.keys(CLOSE_CODES) as (keyof typeof CLOSE_CODES)[];
  const cause = causes.find((name) => CLOSE_CODES[name] === code) ?? "lost";
  return new ConnectionError(cause, reason || `the connection closed with code ${code}`);
}

/** A close frame has room for 123 bytes of reason. */
export function shortened(reason: string): string {
  return reason.slice(0, new TextEncoder().encodeInto(reason, new Uint8Array(123)).read);
}
