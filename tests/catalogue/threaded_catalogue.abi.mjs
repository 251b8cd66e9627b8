// The catalogue for a threaded wasm module, which the package's own code gives its workers.
import base from "../../sim/match/abi/base.abi.mjs";
import * as t from "../../tools/abi/declare.mjs";

export default {
  name: "threaded_catalogue",
  doc: "The catalogue on the module's threads.",
  typescript: "tests/catalogue/generated/threads.ts",
  includes: ["tests/catalogue/on_module_threads.hpp"],
  imports: [base],
  functions: t.functions({
    scene_names: { returns: t.list(t.string), cpp: "scene_names()" },
    golden_line: { params: { name: t.string }, returns: t.string, cpp: "golden_line(name)" },
  }),
};
