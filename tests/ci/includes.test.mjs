// The include-direction check.
import assert from "node:assert/strict";
import { test } from "node:test";
import { findProblems } from "../../ci/includes.mjs";

test("an include of the same layer or one above passes", () => {
  const text = '#include <vector>\n#include "sim/base/check.hpp"\n#include "sim/world/defs.hpp"';
  assert.deepEqual(findProblems("sim/world/world.cpp", text), []);
  assert.deepEqual(findProblems("client-wasm/a.cpp", '#include "server/room/room.hpp"'), []);
});

test("an include that points down is reported by file and line", () => {
  assert.deepEqual(findProblems("sim/math/vec.hpp", '\r\n#include "sim/world/world.hpp"\r\n'), [
    "sim/math/vec.hpp:2: sim/world/world.hpp is in sim/world, below sim/math",
  ]);
});

test("no spelling of an include gets round the rules", () => {
  const cases = [
    ["sim/math/a.cpp", "#  include <sim/world/world.hpp>"],
    ["sim/math/a.cpp", '#include "../world/world.hpp"'],
    ["sim/math/a.cpp", '#include "sim/math/../world/world.hpp"'],
    ["sim/world/a.cpp", "#include <chrono>"],
    ["sim/world/a.cpp", "#include <boost/asio.hpp>"],
    ["client-wasm/a.cpp", '#include "server/host/host.hpp"'],
    ["server/room/a.cpp", '#include "server/host/host.hpp"'],
    ["elsewhere/a.cpp", ""],
  ];
  for (const [file, line] of cases) assert.equal(findProblems(file, line).length, 1, line);
});
