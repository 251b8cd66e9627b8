// Reads what the server recorded, straight from the file format and with none of the engine's code.
import { inflateSync } from "node:zlib";

function* readFrames(bytes) {
  let at = 0;
  const take = (size) => {
    at += size;
    return bytes.subarray(at - size, at);
  };
  const varint = () => {
    const [byte] = take(1);
    return byte < 0x80 ? byte : byte - 0x80 + 0x80 * varint();
  };
  const list = (read) => Array.from({ length: varint() }, read);
  const slot = () => take(2).readUInt16LE();
  const playerData = () => ({ slot: slot(), data: take(varint()) });
  while (at < bytes.length) {
    const [leaves, joins, commands] = [list(slot), list(playerData), list(playerData)];
    yield { leaves, joins, commands, inputs: take(varint()), hash: take(8).readBigUInt64LE() };
  }
}

/** Each recorded frame and hash, by the tick that the frame reached. */
export function readRecordedTicks(file) {
  const ticks = new Map();
  for (let at = 8; at < file.length; ) {
    const end = at + 32 + file.readUInt32LE(at + 8);
    if (file.toString("latin1", at, at + 4) === "FRMS") {
      let tick = file.readUInt32LE(at + 4);
      const stored = file.subarray(at + 32, end);
      const isPlain = stored.length === file.readUInt32LE(at + 12);
      for (const frame of readFrames(isPlain ? stored : inflateSync(stored))) {
        ticks.set(++tick, frame);
      }
    }
    at = end;
  }
  return ticks;
}
