// Writes a declaration's C header.
import * as model from "./model.mjs";

/** @import { Declaration, Fn, Type } from "./declare.mjs" */

const { cName, cType, comment, lines, snake } = model;

/** @type {(type: Type, members: unknown[]) => string} */
const struct = (type, members) =>
  lines(
    `typedef struct ${cName(type)} {`,
    members.length ? members : "  uint8_t unused;",
    `} ${cName(type)};`,
  );

/** Two declarations that know nothing of each other may both need the same list. @type {typeof struct} */
function sharedStruct(type, members) {
  const guard = `${cName(type).toUpperCase()}_DEFINED`;
  return lines(`#ifndef ${guard}`, `#define ${guard}`, struct(type, members), "#endif");
}

/** @type {(type: Type, values: [string, number][]) => string} */
function constants(type, values) {
  const prefix = cName(type).toUpperCase();
  const named = values.map(
    ([name, value]) => `  ${prefix}_${snake(name).toUpperCase()} = ${value},`,
  );
  return lines("enum {", named, "};");
}

/** @type {(type: Type) => string} */
function definition(type) {
  switch (type.kind) {
    case "scalar":
      return `typedef ${type.c} ${cName(type)};`;
    case "enum":
      return lines(`typedef uint8_t ${cName(type)};`, constants(type, Object.entries(type.values)));
    case "handle":
      return `typedef struct ${cName(type)} ${cName(type)};`;
    case "list":
      return sharedStruct(type, [`  ${cType(type.element)} const* data;`, "  uint32_t size;"]);
    case "optional":
      return sharedStruct(type, ["  bool present;", `  ${cType(type.element)} value;`]);
    case "callback":
      return sharedStruct(type, [
        `  /** \`value\` points to a ${cType(type.element)}. */`,
        "  retick_callback_function function;",
        "  retick_callback_release release;",
        "  void* user;",
      ]);
    case "union": {
      const cases = type.cases.map(({ name }) => name);
      const members = type.cases.map((each) => `    ${cName(each)} ${snake(each.name)};`);
      return lines(
        struct(type, ["  uint8_t type;", "  union {", members, "  } as;"]),
        constants(
          type,
          ["None", ...cases].map((name, index) => [name, index]),
        ),
      );
    }
    default: {
      const member = model.fieldsOf(type);
      return struct(
        type,
        member.map(({ name, type, doc }) => [comment(doc, "  "), `  ${cType(type)} ${name};`]),
      );
    }
  }
}

/** @param {Fn} fn @param {string} [prefix] Goes before each parameter's name. */
export function signature(fn, prefix = "") {
  const params = model.parameters(fn).flatMap(([name, type]) => {
    if (type.kind === "tuple" && model.passing(type) === "members") {
      return type.members.map((member) => `${cType(type.element)} ${prefix}${name}_${member}`);
    }
    const pointer = model.passing(type) === "pointer";
    return `${pointer ? `const ${cType(type)}*` : cType(type)} ${prefix}${name}`;
  });
  if (fn.returns) params.push(`${cType(fn.returns)}* out`);
  return `retick_status retick_${model.fullName(fn)}(${params.join(", ") || "void"})`;
}

/** @type {(type: Type) => string} */
export const initSignature = (type) => `retick_status ${cName(type)}_init(${cName(type)}* out)`;

/** @param {Declaration} declaration */
export function emitHeader(declaration) {
  return lines(
    model.banner(declaration),
    "#pragma once\n",
    '#include "sim/match/abi/abi.h"',
    declaration.imports?.map(({ name }) => `#include "retick/${name}.h"`),
    '\n#ifdef __cplusplus\nextern "C" {\n#endif\n',
    model.ownTypes(declaration).map((type) => [comment(type.doc), definition(type), ""]),
    model.inputStructs(declaration).map((type) => `${initSignature(type)};`),
    "",
    model.allFunctions(declaration).map((fn) => [comment(fn.doc), `${signature(fn)};`]),
    "\n#ifdef __cplusplus\n}\n#endif\n",
  );
}
