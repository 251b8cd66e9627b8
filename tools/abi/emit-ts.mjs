// Writes a declaration's TypeScript binding: its types, and one typed function for each C function.
import { posix } from "node:path";
import { Marshal, plus } from "./marshal-ts.mjs";
import * as model from "./model.mjs";

/** @import { Declaration, Fn, Struct, Tuple, Type, Union } from "./declare.mjs" */

const { camel, comment, layoutOf, lines } = model;
const RUNTIME = "client-wasm/src/abi";

/** @type {(ts: Marshal, type: Type, body: unknown[]) => string} */
const reader = (ts, type, body) =>
  lines(
    `export function read${type.name}(rt: Runtime, at: number): ${ts.typeName(type, "out")} {`,
    body,
    "}",
  );

/** @type {(ts: Marshal, type: Type, body: unknown[]) => string} */
const writer = (ts, type, body) =>
  lines(
    `export function write${type.name}(rt: Runtime, at: number, value: ${ts.typeName(type, "in")}, label: string): void {`,
    body,
    "}",
  );

/** @param {Marshal} ts @param {Tuple} type */
function tupleDefinition(ts, type) {
  const { element, members } = type;
  const places = layoutOf(type).offsets.map((offset) => plus("at", offset));
  const named = members.map((member) => `${member}: ${ts.typeName(element, "out")}`);
  return [
    comment(type.doc),
    `export type ${type.name} = [${named.join(", ")}];`,
    reader(ts, type, [`  return [${places.map((at) => ts.read(element, at)).join(", ")}];`]),
    writer(ts, type, [
      `  check.tuple(value, ${members.length}, label);`,
      places.map((at, i) => `  ${ts.write(element, at, `value[${i}]`, `${camel(type.name)}`)}`),
    ]).replaceAll(`"${camel(type.name)}"`, "label"),
  ];
}

/** @param {Marshal} ts @param {Struct} type */
function structDefinition(ts, type) {
  const { offsets } = layoutOf(type);
  const fields = type.fields.map((field, i) => {
    return { ...field, name: camel(field.name), at: plus("at", offsets[i]) };
  });
  /** @param {"in" | "out"} way */
  const shape = (way) => [
    comment(type.doc),
    `export interface ${ts.typeName(type, way)} {`,
    fields.map(({ name, type, doc, required }) => [
      comment(doc, "  "),
      `  ${name}${way === "in" && !required ? "?" : ""}: ${ts.typeName(type, way)};`,
    ]),
    "}",
  ];
  const reads = () => fields.map(({ name, type, at }) => `    ${name}: ${ts.read(type, at)},`);
  const writes = () =>
    fields.map(({ name, type, at, required }) => {
      const write = ts.write(type, at, `value.${name}`, name);
      return required ? `  ${write}` : `  if (value.${name} !== undefined) { ${write} }`;
    });
  return [
    type.output && [shape("out"), reader(ts, type, ["  return {", reads(), "  };"])],
    type.input && [shape("in"), writer(ts, type, ["  check.object(value, label);", writes()])],
  ];
}

/** @param {Marshal} ts @param {Union} type */
function unionDefinition(ts, type) {
  const at = plus("at", layoutOf(type).offsets[1]);
  const cases = type.cases.map((each, i) => ({
    each,
    name: each.tag ?? camel(each.name),
    tag: i + 1,
  }));
  /** @param {"in" | "out"} way */
  const choice = (way) =>
    cases.map(({ each, name }) => `({ type: "${name}" } & ${ts.typeName(each, way)})`).join(" | ");
  const tags = `{ ${cases.map(({ name, tag }) => `${name}: ${tag}`).join(", ")} }`;
  return [
    comment(type.doc),
    `export type ${type.name} = ${choice("out")};`,
    `export type ${type.name}Init = ${choice("in")};`,
    `const ${camel(type.name)}Tags = ${tags};`,
    reader(ts, type, [
      cases.map(({ each, name, tag }) => {
        return `  if (rt.getU8(at) === ${tag}) return { type: "${name}", ...${ts.read(each, at)} };`;
      }),
      "  return undefined;",
    ]),
    writer(ts, type, [
      "  rt.setU8(at, 0);",
      "  if (value === undefined) return;",
      "  check.object(value, label);",
      `  rt.setU8(at, check.numberOf(${camel(type.name)}Tags, value.type, "the type of a ${camel(type.name)}"));`,
      cases.map(({ each, name }) => {
        return `  if (value.type === "${name}") { ${ts.writeFresh(each, at, "value", name)} }`;
      }),
    ]),
  ];
}

/** @param {Marshal} ts @param {Type} type */
function definition(ts, type) {
  switch (type.kind) {
    case "scalar":
    case "handle": {
      const name = ts.typeName(type, "out");
      return [comment(type.doc), `export type ${name} = number & { readonly __brand: "${name}" };`];
    }
    case "enum": {
      const values = Object.entries(type.values).map(([name, n]) => `${camel(name)}: ${n}`);
      const table = `${camel(type.name)}Values`;
      return [
        `export const ${table} = { ${values.join(", ")} } as const;`,
        comment(type.doc),
        `export type ${type.name} = keyof typeof ${table};`,
      ];
    }
    case "tuple":
      return tupleDefinition(ts, type);
    case "struct":
      return structDefinition(ts, type);
    case "union":
      return unionDefinition(ts, type);
    default:
      return [];
  }
}

/**
 * What one parameter needs: statements before the call, and the arguments that it becomes.
 * @type {(ts: Marshal, name: string, type: Type) => {before: string[], args: string[]}}
 */
function argument(ts, name, type) {
  if (model.passing(type) === "value") return { before: [], args: [ts.checked(type, name, name)] };
  if (type.kind === "tuple" && model.passing(type) === "members") {
    return {
      before: [`check.tuple(${name}, ${type.members.length}, "${name}");`],
      args: type.members.map((_, i) => ts.checked(type.element, `${name}[${i}]`, name)),
    };
  }
  const at = `${name}At`;
  const before = [`const ${at} = rt.allocate(${layoutOf(type).size});`];
  return { before: [...before, ts.writeFresh(type, at, name, name)], args: [at] };
}

/** @param {Marshal} ts @param {Fn} fn */
function functionDefinition(ts, fn) {
  const params = model.parameters(fn).map(([name, type]) => ({ name: camel(name), type }));
  const parts = params.map(({ name, type }) => argument(ts, name, type));
  const args = [...parts.flatMap((part) => part.args), ...(fn.returns ? ["out"] : [])];
  const body = [
    ...parts.flatMap((part) => part.before),
    ...(fn.returns ? [`const out = rt.allocate(${layoutOf(fn.returns).size});`] : []),
    `rt.check((rt.exports as Exports).retick_${model.fullName(fn)}(${args.join(", ")}));`,
    ...(fn.returns ? [`return ${ts.read(fn.returns, "out")};`] : []),
  ];
  const allocates = fn.returns || params.some(({ type }) => model.passing(type) === "pointer");
  const typed = params.map(({ name, type }) => `, ${name}: ${ts.typeName(type, "in")}`).join("");
  const result = fn.returns ? ts.typeName(fn.returns, "out") : "void";
  return [
    comment(fn.doc),
    `export function ${camel(model.fullName(fn))}(rt: Runtime${typed}): ${result} {`,
    allocates && "  const mark = rt.mark();\n  try {",
    body.map((line) => `${allocates ? "    " : "  "}${line}`),
    allocates && "  } finally {\n    rt.release(mark);\n  }",
    "}\n",
  ];
}

/** @param {Declaration} declaration */
export function emitBinding(declaration) {
  const imports = model.withImports(declaration).slice(0, -1);
  const owners = new Map(
    imports.flatMap((from) => model.ownTypes(from).map((type) => [type.name, from])),
  );
  /** @type {Set<Declaration>} */
  const used = new Set();
  const ts = new Marshal((type, symbol) => {
    const owner = owners.get(type.name);
    if (owner) used.add(owner);
    return owner ? `${camel(owner.name)}Abi.${symbol}` : symbol;
  });
  const body = lines(
    "export interface Exports {",
    model.exportedNames(declaration).map((name) => `  ${name}: WasmFunction;`),
    "}\n",
    model.ownTypes(declaration).map((type) => `${lines(definition(ts, type))}\n`),
    model.allFunctions(declaration).map((fn) => functionDefinition(ts, fn)),
  ).replace(/\n{3,}/g, "\n\n");
  /** @param {string} path */
  const relative = (path) => {
    const from = posix.dirname(declaration.typescript);
    return posix.relative(from, path).replace(/^(?!\.)/, "./");
  };
  return lines(
    model.banner(declaration),
    body.includes("check.") && `import * as check from "${relative(`${RUNTIME}/check.ts`)}";`,
    `import type { Runtime, WasmFunction } from "${relative(`${RUNTIME}/runtime.ts`)}";`,
    [...used].map(
      (from) => `import * as ${camel(from.name)}Abi from "${relative(from.typescript)}";`,
    ),
    "",
    body,
  );
}
