// A loopback TCP proxy that holds every byte for a while, in both directions.
import { once } from "node:events";
import { connect, createServer } from "node:net";

/** @import { AddressInfo, Socket } from "node:net" */

/** @type {(from: Socket, to: Socket, delayMs: number, bytesPerSecond: number, link: { down: boolean }) => void} */
function forward(from, to, delayMs, bytesPerSecond, link) {
  let sent = Promise.resolve();
  let freeAt = 0;
  /** @type {(size: number, work: () => void) => void} */
  const later = (size, work) => {
    freeAt = Math.max(freeAt, performance.now()) + (1000 * size) / bytesPerSecond;
    const due = new Promise((resolve) => setTimeout(resolve, freeAt + delayMs - performance.now()));
    sent = sent.then(() => due).then(work);
  };
  from.setNoDelay(true);
  from.on("data", (bytes) =>
    later(bytes.length, () => !link.down && to.writable && to.write(bytes)),
  );
  from.on("close", () => later(0, () => link.down || to.end()));
  from.on("error", () => from.destroy());
}

/** @param {number} targetPort @param {number} roundTripMs */
export async function startDelayProxy(targetPort, roundTripMs, bytesPerSecond = Infinity) {
  /** @type {Set<Socket>} */
  const sockets = new Set();
  let link = { down: false };
  const server = createServer((near) => {
    if (link.down) return near.destroy();
    const far = connect(targetPort, "127.0.0.1");
    sockets.add(near).add(far);
    forward(near, far, roundTripMs / 2, bytesPerSecond, link);
    forward(far, near, roundTripMs / 2, bytesPerSecond, link);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    port: /** @type {AddressInfo} */ (server.address()).port,
    /** Open connections carry nothing more, and neither end is told. New ones fail until `heal`. */
    cut() {
      link.down = true;
    },
    heal() {
      link = { down: false };
    },
    stop() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
