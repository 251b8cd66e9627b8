// Declares sample.hpp.
import base, { BodyId, Vec3 } from "../../sim/match/abi/base.abi.mjs";
import * as t from "../../tools/abi/declare.mjs";

const Circle = t.struct("Circle", { radius: t.f64 });
const Parcel = t.struct("Parcel", {
  fragile: t.bool,
  serial: t.u64,
  weight: t.u16,
  owner: BodyId,
  mood: t.enumeration("Mood", { Calm: 1, VeryCross: 7 }),
  size: Vec3,
  floor: t.i32,
  contents: t.bytes,
  figures: t.list(t.union("Figure", [Circle, t.struct("Label", { text: t.required(t.string) })])),
  seal: t.optional(Circle),
  wheel: Circle,
});
const Depot = t.handle("Depot");

export default {
  name: "sample",
  doc: "Every kind of type, for the generator's tests.",
  typescript: "tests/abi/generated/sample.ts",
  includes: ["tests/abi/sample.hpp"],
  imports: [base],
  functions: [
    ...t.methods(Depot, {
      create: { static: true, params: { name: t.string }, returns: Depot },
      name: { returns: t.string },
      store: { params: { parcel: Parcel } },
      parcel: { params: { index: t.u32 }, returns: Parcel },
      parcels: { returns: t.list(Parcel), fills: true },
      visit: { params: { visitor: t.callback(Parcel) } },
    }),
    ...t.functions({
      cross: { params: { a: Vec3, b: Vec3 }, returns: Vec3 },
      echo: {
        params: { numbers: t.list(t.f64) },
        returns: t.view(t.f64),
        cpp: "std::vector(numbers)",
      },
      fail_check: { cpp: "[] { RETICK_CHECK(2 + 2 == 5); }()" },
    }),
  ],
};
