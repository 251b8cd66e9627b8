// The C ABI of the Room.
import { Game, MatchDef, PlayerId } from "../../sim/match/abi/match.abi.mjs";
import { World } from "../../sim/match/abi/world.abi.mjs";
import * as t from "../../tools/abi/declare.mjs";
import client, { Close } from "./client.abi.mjs";

const connection = t.u32;
const Delivery = t.output("Delivery", {
  to: connection,
  message: t.bytes,
  close: t.field(t.optional(Close), "In place of a message."),
});

/** @type {(call: string, entry?: t.Entry) => t.Entry} */
const onRoom = (call, entry) => ({ ...entry, cpp: `self.room().${call}` });

const Room = t.as(t.handle("Room", "See client-wasm/module/page_room.hpp."), "PageRoom");
const room = t.methods(Room, {
  create: { static: true, params: { game: Game, def: MatchDef, secret: t.bytes }, returns: Room },

  connect: { params: { connection } },
  receive: { params: { connection, message: t.bytes } },
  disconnect: { params: { connection, code: t.u16 } },
  advance: { returns: t.f64 },
  take_outgoing: { returns: t.list(Delivery) },
  take_snapshot: onRoom("take_snapshot()", { returns: t.optional(t.bytes) }),
  deflated: { params: { bytes: t.as(t.bytes, "Bytes"), size: t.u32 } },
  close: onRoom("close(reason)", { params: { reason: Close } }),
  close_reason: onRoom("close_reason()", { returns: t.optional(Close) }),
  world: onRoom("match().world()", { doc: "Lent, and only to be read.", returns: World }),

  add_bot: {},
  bots: { returns: t.list(PlayerId) },
  set_bot_input: { params: { player: PlayerId, input: t.bytes } },
});

/** @type {t.Declaration} */
export default {
  name: "room",
  doc: "The authority over one match.",
  typescript: "client-wasm/src/generated/room.ts",
  includes: ["client-wasm/module/page_room.hpp"],
  imports: [client],
  functions: room,
};
