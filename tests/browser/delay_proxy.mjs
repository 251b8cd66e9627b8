// A loopback TCP proxy that holds every byte for a while, in both directions.
import { once } from "node:events";
import { connect, createServer } from "node:net";

// Timers of one length fire in the order in which they were set, so the bytes keep theirs.
function forward(from, to, delayMs) {
  from.setNoDelay(true);
  from.on("data", (bytes) => setTimeout(() => to.writable && to.write(bytes), delayMs));
  from.on("close", () => setTimeout(() => to.end(), delayMs));
  from.on("error", () => from.destroy());
}

export async function startDelayProxy(targetPort, roundTripMs) {
  const sockets = new Set();
  const server = createServer((near) => {
    const far = connect(targetPort, "127.0.0.1");
    sockets.add(near).add(far);
    forward(near, far, roundTripMs / 2);
    forward(far, near, roundTripMs / 2);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    port: server.address().port,
    /** Also cuts every connection, as a failing network would. */
    stop() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
