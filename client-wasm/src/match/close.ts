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

/** Scripts may close with only some codes, and with a reason of at most 123 bytes. */
export function closeSocket(socket: WebSocket, { code, reason }: Close): void {
  const { read } = new TextEncoder().encodeInto(reason, new Uint8Array(123));
  socket.close(code >= 4000 && code < 5000 ? code : CLOSE_CODES.left, reason.slice(0, read));
}
