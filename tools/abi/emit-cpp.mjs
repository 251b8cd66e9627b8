// Writes a declaration's C++ glue: conversions between the C and C++ types, and the functions.
// The conversions that need no declaration are in sim/match/abi/call.hpp.
import { initSignature, signature } from "./emit-c.mjs";
import * as model from "./model.mjs";

/** @import { Declaration, Enum, Fn, Struct, Tuple, Type, Union } from "./declare.mjs" */

const { cName, lines, snake } = model;

/** @type {(type: Type, body: unknown[]) => string} */
const reader = (type, body) =>
  lines(
    `inline void read(Call& call, [[maybe_unused]] const char* name, const ${cName(type)}& in,`,
    `                 ${type.cpp}& out) {`,
    body,
    "}",
  );

/** @type {(type: Type, body: unknown[]) => string} */
const writer = (type, body) =>
  lines(`inline void write(Call& call, const ${type.cpp}& in, ${cName(type)}& out) {`, body, "}");

/** @param {Enum} type */
function enumConversions(type) {
  const values = Object.entries(type.values);
  return [
    values.map(([name, n]) => `static_assert(static_cast<int>(${type.cpp}::${name}) == ${n});`),
    reader(type, [
      `  if (${values.map(([, n]) => `in != ${n}`).join(" && ")}) {`,
      `    call.refuse(name, "names no ${type.name}");`,
      "  }",
      `  out = static_cast<${type.cpp}>(in);`,
    ]),
  ];
}

/** @param {Union} type */
function unionConversions(type) {
  const cases = type.cases.map(({ name, cpp, standIn }, i) => {
    const [member, tag] = [`as.${snake(name)}`, i + 1];
    const read = standIn
      ? `read_stand_in<${cpp}>(call, name, in.${member}, out)`
      : `read(call, name, in.${member}, out.emplace<${tag}>())`;
    const write = `write(call, ${standIn ? `${cpp}::of(*value)` : "*value"}, out.${member})`;
    return { tag, read, write };
  });
  return [
    `static_assert(std::variant_size_v<${type.cpp}> == ${cases.length + 1});`,
    reader(type, [
      "  switch (in.type) {",
      "    case 0: out = {}; break;",
      cases.map(({ tag, read }) => `    case ${tag}: ${read}; break;`),
      `    default: call.refuse(name, "names no ${type.name}");`,
      "  }",
    ]),
    writer(type, [
      "  out.type = static_cast<uint8_t>(in.index());",
      cases.map(
        ({ tag, write }) => `  if (const auto* value = std::get_if<${tag}>(&in)) ${write};`,
      ),
    ]),
  ];
}

/** @param {Struct | Tuple} type */
function structConversions(type) {
  const names = model.fieldsOf(type).map(({ name }) => name);
  if (names.length === 0) {
    return [
      reader(type, ["  (void)call, (void)in, (void)out;"]),
      writer(type, ["  (void)call, (void)in, out = {};"]),
    ];
  }
  const reads = names.map((name) => `  read(call, "${name}", in.${name}, out.${name});`);
  const writes = names.map((name) => `  write(call, in.${name}, out.${name});`);
  // An input is written too, to give its defaults.
  return [(type.kind === "tuple" || type.input) && reader(type, reads), writer(type, writes)];
}

/** @param {Type} type */
function conversions(type) {
  if (type.kind === "enum") return enumConversions(type);
  if (type.kind === "union") return unionConversions(type);
  return type.kind === "struct" || type.kind === "tuple" ? structConversions(type) : [];
}

/** @param {Declaration} declaration */
export function emitConversions(declaration) {
  return lines(
    model.banner(declaration),
    "#pragma once\n",
    `#include "retick/${declaration.name}.h"`,
    '#include "sim/match/abi/call.hpp"',
    declaration.imports?.map(({ name }) => `#include "retick/${name}_convert.hpp"`),
    declaration.includes.map((header) => `#include "${header}"`),
    "\nnamespace retick::abi {\n",
    model.ownTypes(declaration).map(conversions),
    "\n}  // namespace retick::abi\n",
  );
}

/** Declares the C++ variable `name` and converts its C parameter. @type {(name: string, type: Type) => string[]} */
function argument(name, type) {
  if (type.kind === "handle") {
    return [`  auto* const ${name} = reinterpret_cast<${type.cpp}*>(c_${name});`];
  }
  let source = `c_${name}`;
  if (type.kind === "tuple" && model.passing(type) === "members") {
    source = `${cName(type)}{${type.members.map((member) => `c_${name}_${member}`).join(", ")}}`;
  }
  let read = model.passing(type) === "pointer" ? "read_pointer" : "read";
  if (type.kind === "callback") read = `read_callback<${model.cType(type.element)}>`;
  return [`  ${type.cpp} ${name}{};`, `  ${read}(call, "${name}", ${source}, ${name});`];
}

/** @param {Fn} fn */
function expression(fn) {
  if (fn.cpp) return fn.cpp;
  const params = Object.keys(fn.params ?? {}).map((name) => `std::move(${name})`);
  const scope = fn.static ? `${fn.owner?.cpp ?? "retick"}::` : "self.";
  return `${scope}${fn.name}(${[...params, ...(fn.fills ? ["result"] : [])].join(", ")})`;
}

/** @param {Fn} fn */
function definition(fn) {
  const self = fn.owner && !fn.static ? snake(fn.owner.name) : undefined;
  const work = `[&](${fn.fills ? "auto& result" : ""}) -> decltype(auto)`;
  const run = fn.fills ? `fill<${fn.returns?.cpp}>` : "run";
  return lines(
    `${signature(fn, "c_")} {`,
    "  Call call;",
    self && `  call.require("${self}", c_${self});`,
    model.parameters(fn).map(([name, type]) => argument(name, type)),
    `  return call.${run}(${work} {`,
    self && `    auto& self = *${self};`,
    `    return ${expression(fn)};`,
    `  }${fn.returns ? ", out" : ""});`,
    "}\n",
  );
}

/** @param {Type} type */
function layoutAssertions(type) {
  if (model.passing(type) === "value") return [];
  const { size, offsets } = model.layoutOf(type);
  const fields = type.kind === "struct" ? type.fields : [];
  return [
    `static_assert(sizeof(${cName(type)}) == ${size});`,
    fields.map(
      ({ name }, i) => `static_assert(offsetof(${cName(type)}, ${name}) == ${offsets[i]});`,
    ),
  ];
}

/** @param {Declaration} declaration */
export function emitGlue(declaration) {
  return lines(
    model.banner(declaration),
    `#include "retick/${declaration.name}_convert.hpp"`,
    "\n#ifdef __wasm32__",
    model.ownTypes(declaration).map(layoutAssertions),
    '#endif\n\nnamespace retick::abi {\nextern "C" {\n',
    model.inputStructs(declaration).map((type) => {
      return `${initSignature(type)} {\n  return Call().run([] { return ${type.cpp}{}; }, out);\n}\n`;
    }),
    model.allFunctions(declaration).map(definition),
    '}  // extern "C"\n}  // namespace retick::abi\n',
  );
}
