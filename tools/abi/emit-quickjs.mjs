// Writes the binding through which rules in QuickJS call the C ABI. It accepts and refuses what the
// TypeScript binding does, because a refusal fails the rules. Its helpers are in server/script/js.hpp.
import * as model from "./model.mjs";

/** @import { Declaration, Fn, Struct, Tuple, Type, Union } from "./declare.mjs" */

/**
 * @typedef {object} Offer What a script is given.
 * @property {Declaration[]} imports
 * @property {Fn[]} functions
 * @property {Type[]} results Types that the host reads from the script, with `read_NAME`.
 */

const { camel, cName, cType, lines, snake } = model;

/** Property names and enumerators, each interned once in a runtime. */
class Atoms {
  /** @type {Map<string, number>} */
  indices = new Map();

  /** @param {string} name */
  of(name) {
    if (!this.indices.has(name)) this.indices.set(name, this.indices.size);
    return `${this.indices.get(name)} /* ${name} */`;
  }
}

/** @type {(type: Type) => string} */
const reader = (type) => `read_${snake(type.name)}`;
/** @type {(type: Type) => string} */
const maker = (type) => `make_${snake(type.name)}`;

/** A statement that converts `value` over the default in `out`. @type {(type: Type, value: string, label: string, out: string) => string} */
function read(type, value, label, out) {
  if (type.kind === "handle") return `js.handle(${value}, ${label}, ${out});`;
  if (type.kind !== "scalar") return `${reader(type)}(js, ${value}, ${label}, ${out});`;
  const call = type.range
    ? `whole(${value}, ${type.range.join(", ")}, ${label})`
    : `${{ Bool: "flag", U64: "u64" }[type.store] ?? "real"}(${value}, ${label})`;
  return `${out} = static_cast<${type.c}>(js.${call});`;
}

/** The same, where `out` holds nothing yet. @type {typeof read} */
const readFresh = (type, value, label, out) =>
  (type.kind === "struct" ? `${cName(type)}_init(&${out}); ` : "") + read(type, value, label, out);

/** An expression for a new JSValue. @type {(type: Type, value: string) => string} */
function make(type, value) {
  if (type.kind === "handle") return `js.make_handle(${value})`;
  if (type.kind !== "scalar") return `${maker(type)}(js, ${value})`;
  return `js.make_${{ Bool: "flag", U64: "u64" }[type.store] ?? "number"}(${value})`;
}

/** @type {(type: Union) => {each: Struct, name: string, member: string}[]} */
const casesOf = (type) =>
  type.cases.map((each) => {
    return { each, name: each.tag ?? camel(each.name), member: `as.${snake(each.name)}` };
  });

/** @type {(atoms: Atoms, type: Type) => unknown[]} */
function readerBody(atoms, type) {
  switch (type.kind) {
    case "enum": {
      const choices = Object.entries(type.values).map(
        ([name, n]) => `{${atoms.of(camel(name))}, ${n}}`,
      );
      return [`out = js.choice(value, {${choices.join(", ")}}, label);`];
    }
    case "tuple":
      return [
        `js.tuple(value, ${type.members.length}, label);`,
        type.members.map((name, i) =>
          read(type.element, `js.at(value, ${i})`, "label", `out.${name}`),
        ),
      ];
    case "struct":
      return [
        "js.object(value, label);",
        type.fields.map(({ name, type, required }) => {
          const field = `const Value field = js.get(value, ${atoms.of(camel(name))})`;
          const convert = read(type, "field", `"${camel(name)}"`, `out.${name}`);
          return required
            ? `{ ${field}; ${convert} }`
            : `if (${field}; field.given()) { ${convert} }`;
        }),
      ];
    case "union": {
      const cases = casesOf(type);
      const tags = cases.map(({ name }, i) => `{${atoms.of(name)}, ${i + 1}}`).join(", ");
      return [
        "out.type = 0;",
        "if (JS_IsUndefined(value)) return;",
        "js.object(value, label);",
        `out.type = js.choice(js.get(value, ${atoms.of("type")}), {${tags}}, "the type of a ${camel(type.name)}");`,
        cases.map(({ each, name, member }, i) => {
          return `if (out.type == ${i + 1}) { ${readFresh(each, "value", `"${name}"`, `out.${member}`)} }`;
        }),
      ];
    }
    case "optional":
      return [
        "out.present = !JS_IsUndefined(value);",
        `if (out.present) { ${readFresh(type.element, "value", "label", "out.value")} }`,
      ];
    case "list":
      if (type.as === "text" || type.as === "bytes") {
        return [`out.data = js.${type.as}(value, label, out.size);`];
      }
      return [
        `auto* items = js.list<${cType(type.element)}>(value, label, out.size);`,
        `for (uint32_t i = 0; i < out.size; ++i) { ${readFresh(type.element, "js.at(value, i)", "label", "items[i]")} }`,
        "out.data = items;",
      ];
    default:
      throw new Error(`a script cannot give a ${type.name}`);
  }
}

/** @type {(atoms: Atoms, type: Struct, from: string) => string[]} */
const putFields = (atoms, type, from) =>
  type.fields.map(
    ({ name, type }) => `js.put(made, ${atoms.of(camel(name))}, ${make(type, `${from}.${name}`)});`,
  );

/** @type {(atoms: Atoms, type: Type) => unknown[]} */
function makerBody(atoms, type) {
  /** @type {(start: string, ...fill: unknown[]) => unknown[]} */
  const build = (start, ...fill) => [`Value made = js.${start}();`, fill, "return made.release();"];
  switch (type.kind) {
    case "enum":
      return [
        Object.entries(type.values).map(
          ([name, n]) => `if (in == ${n}) return js.make_name(${atoms.of(camel(name))});`,
        ),
        "return JS_UNDEFINED;",
      ];
    case "tuple":
      return build(
        "new_array",
        type.members.map(
          (name, i) => `js.put_at(made, ${i}, ${make(type.element, `in.${name}`)});`,
        ),
      );
    case "struct":
      return build("new_object", putFields(atoms, type, "in"));
    case "union":
      return [
        "if (in.type == 0) return JS_UNDEFINED;",
        build(
          "new_object",
          casesOf(type).map(({ each, name, member }, i) => [
            `if (in.type == ${i + 1}) {`,
            `js.put(made, ${atoms.of("type")}, js.make_name(${atoms.of(name)}));`,
            putFields(atoms, each, `in.${member}`),
            "}",
          ]),
        ),
      ];
    case "optional":
      return [`return in.present ? ${make(type.element, "in.value")} : JS_UNDEFINED;`];
    case "list":
      if (type.as !== "list") return [`return js.make_${type.as}(in.data, in.size);`];
      return build(
        "new_array",
        `for (uint32_t i = 0; i < in.size; ++i) js.put_at(made, i, ${make(type.element, "in.data[i]")});`,
      );
    default:
      throw new Error(`a script cannot be given a ${type.name}`);
  }
}

/** The types that need a conversion, each after its parts. @type {(types: Type[]) => Type[]} */
const converted = (types) =>
  model
    .usedTypes({ name: "", doc: "", typescript: "", includes: [], types })
    .filter(({ kind }) => kind !== "scalar" && kind !== "handle");

/** @param {Fn} fn */
function functionDefinition(fn) {
  const params = model.parameters(fn);
  const args = params.flatMap(([name, type]) => {
    const passing = model.passing(type);
    if (passing !== "members") return passing === "pointer" ? `&c_${name}` : `c_${name}`;
    return /** @type {Tuple} */ (type).members.map((member) => `c_${name}.${member}`);
  });
  return lines(
    `JSValue ${model.fullName(fn)}(Js& js, JSValueConst* argv) {`,
    // The script's first argument is the wasm runtime, which has no counterpart here.
    params.map(([name, type], i) => {
      return `  ${cType(type)} c_${name}{}; ${readFresh(type, `argv[${i + 1}]`, `"${camel(name)}"`, `c_${name}`)}`;
    }),
    fn.returns && `  ${cType(fn.returns)} out{};`,
    `  js.check(retick_${model.fullName(fn)}(${[...args, ...(fn.returns ? ["&out"] : [])].join(", ")}));`,
    `  return ${fn.returns ? make(fn.returns, "out") : "JS_UNDEFINED"};`,
    "}\n",
  );
}

/** @param {Offer} offer */
export function emitQuickJs({ imports, functions, results }) {
  const atoms = new Atoms();
  /** @type {(head: string, body: unknown[]) => string} */
  const definition = (head, body) =>
    `[[maybe_unused]] ${head} {\n${lines(body).replace(/^/gm, "  ")}\n}\n`;
  /** @type {(type: Type) => string} */
  const readerHead = (type) =>
    `void ${reader(type)}(Js& js, JSValueConst value, const char* label, [[maybe_unused]] ${cType(type)}& out)`;
  const given = functions.flatMap((fn) => model.parameters(fn).map(([, type]) => type));
  const returned = functions.flatMap((fn) => fn.returns ?? []);
  // A list and a view of the same numbers share their C type, and no function here returns both.
  const conversions = lines(
    converted([...given, ...results]).map((type) =>
      definition(readerHead(type), readerBody(atoms, type)),
    ),
    converted(returned).map((type) => {
      const head = `JSValue ${maker(type)}(Js& js, [[maybe_unused]] const ${cType(type)}& in)`;
      return definition(head, makerBody(atoms, type));
    }),
  );
  return lines(
    "// The functions that a script can call.\n// Generated; edit server/script/offer.mjs instead.",
    imports.map(({ name }) => `#include "retick/${name}.h"`),
    '#include "server/script/js.hpp"\n\nnamespace retick::script {\nnamespace {\n',
    conversions,
    functions.map(functionDefinition),
    "constexpr Native kNatives[] = {",
    functions.map((fn) => {
      const name = model.fullName(fn);
      return `  {"${camel(name)}", ${model.parameters(fn).length + 1}, ${name}},`;
    }),
    "};\n\nconstexpr const char* kAtoms[] = {",
    [...atoms.indices.keys()].map((name) => `  "${name}",`),
    "};\n\n}  // namespace\n",
    "std::span<const Native> natives() { return kNatives; }",
    "std::span<const char* const> atom_names() { return kAtoms; }",
    results.map((type) => {
      const body = readFresh(type, "value", `"${camel(type.name)}"`, "out");
      return `void read_result(Js& js, JSValueConst value, ${cType(type)}& out) { ${body} }`;
    }),
    "\n}  // namespace retick::script\n",
  );
}
