// The C ABI of game bundles.
import base from "../../sim/match/abi/base.abi.mjs";
import * as t from "../../tools/abi/declare.mjs";

const Bundle = t.struct(
  "Bundle",
  {
    script: t.bytes,
    levels: t.bytes,
    lines: t.bytes,
    source_map: t.bytes,
    blocks: t.list(t.bytes),
  },
  "See protocol/bundle.hpp.",
);

/** @type {t.Declaration} */
export default {
  name: "bundle",
  doc: "Game bundles.",
  typescript: "client-wasm/src/generated/bundle.ts",
  includes: ["protocol/bundle.hpp"],
  imports: [base],
  functions: t.functions({
    pack_bundle: { params: { bundle: Bundle }, returns: t.bytes },
    open_bundle: { params: { file: t.bytes }, returns: Bundle },
    code_hash: { params: { bundle: Bundle }, returns: t.u64 },
  }),
};
