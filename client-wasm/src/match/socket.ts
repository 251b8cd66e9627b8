// One connection to a room, over a WebSocket or within the page.
import type { Close } from "../generated/client.ts";
import { CLOSE_CODES, shortened } from "./close.ts";

/** One end of a connection. Nothing is heard after `close`. */
export interface Socket {
  send(message: Uint8Array<ArrayBuffer>): void;
  close(reason: Close): void;
}

export interface SocketEvents {
  opened(): void;
  received(message: Uint8Array): void;
  closed(reason: Close): void;
}

/** Starts to open a connection. No event comes before it has returned. */
export type Dial = (events: SocketEvents) => Socket;

export function dialWebSocket(url: URL, events: SocketEvents): Socket {
  const socket = new WebSocket(url);
  socket.binaryType = "arraybuffer";
  // The query may hold a ticket. Browsers hide why a socket failed, so there is no more to say.
  let lost = `no answer from ${url.origin}${url.pathname}`;
  socket.onopen = () => {
    lost = "the connection broke";
    events.opened();
  };
  socket.onmessage = ({ data }) => {
    if (data instanceof ArrayBuffer) return events.received(new Uint8Array(data));
    events.closed({
      code: CLOSE_CODES.malformed,
      reason: "the server sent text, so it is no Retick room",
    });
  };
  socket.onerror = () => events.closed({ code: CLOSE_CODES.lost, reason: lost });
  socket.onclose = ({ code, reason }) =>
    events.closed({ code, reason: code === CLOSE_CODES.lost ? lost : reason });
  return {
    send: (message) => socket.send(message),
    close({ code, reason }) {
      socket.onopen = socket.onmessage = socket.onerror = socket.onclose = null;
      // Scripts may close with only some codes.
      socket.close(code >= 4000 && code < 5000 ? code : CLOSE_CODES.left, shortened(reason));
    },
  };
}
