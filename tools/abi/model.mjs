// What every emitter needs to know about a declaration: its types, their names and their layout.
import { bool, u8, u32 } from "./declare.mjs";

/** @import { Declaration, Field, Fn, Struct, Tuple, Type } from "./declare.mjs" */

/** @type {(name: string) => string} */
export const snake = (name) => name.replace(/(?<=[a-z0-9])(?=[A-Z])/g, "_").toLowerCase();
/** @type {(name: string) => string} */
export const camel = (name) => snake(name).replace(/_(.)/g, (_, next) => next.toUpperCase());

/** @type {(type: Type) => string} */
export const cName = (type) => `retick_${snake(type.name)}`;
/** @type {(fn: Fn) => string} */
export const fullName = (fn) => (fn.owner ? `${snake(fn.owner.name)}_${fn.name}` : fn.name);

/** @type {(type: Type) => string} */
export function cType(type) {
  if (type.kind === "scalar" && !type.base) return type.c;
  return type.kind === "handle" ? `${cName(type)}*` : cName(type);
}

/** How a parameter reaches C. @type {(type: Type) => "value" | "members" | "pointer"} */
export function passing(type) {
  if (type.kind === "scalar" || type.kind === "enum" || type.kind === "handle") return "value";
  return type.kind === "tuple" && type.element.kind === "scalar" ? "members" : "pointer";
}

/** A function's parameters, its handle first. @type {(fn: Fn) => [string, Type][]} */
export function parameters(fn) {
  const own = Object.entries(fn.params ?? {});
  return fn.owner && !fn.static ? [[snake(fn.owner.name), fn.owner], ...own] : own;
}

/** @type {(type: Struct | Tuple) => Field[]} */
export const fieldsOf = (type) =>
  type.kind === "struct" ? type.fields : type.members.map((name) => ({ name, type: type.element }));

/** @type {(type: Type) => Type[]} */
function parts(type) {
  if (type.kind === "struct") return type.fields.map((field) => field.type);
  if (type.kind === "union") return type.cases;
  return "element" in type ? [type.element] : [];
}

/** The declaration after all that it imports. @type {(declaration: Declaration) => Declaration[]} */
export const withImports = (declaration) => [
  ...new Set([...(declaration.imports ?? []).flatMap(withImports), declaration]),
];

/** The types that a declaration uses, each after its parts. @param {Declaration} declaration */
export function usedTypes(declaration) {
  /** @type {Map<string, Type>} */
  const found = new Map();
  /** @param {Type | undefined} type */
  const visit = (type) => {
    if (!type || found.has(type.name) || (type.kind === "scalar" && !type.base)) return;
    parts(type).forEach(visit);
    found.set(type.name, type);
  };
  declaration.types?.forEach(visit);
  for (const fn of declaration.functions ?? []) {
    [fn.owner, ...Object.values(fn.params ?? {}), fn.returns].forEach(visit);
  }
  return [...found.values()];
}

/** A type belongs to the first declaration that uses it. @param {Declaration} declaration */
export function ownTypes(declaration) {
  const imported = withImports(declaration).slice(0, -1).flatMap(usedTypes);
  const taken = new Set(imported.map((type) => type.name));
  return usedTypes(declaration).filter((type) => !taken.has(type.name));
}

/** The declared functions, and a `destroy` for each handle. @type {(of: Declaration) => Fn[]} */
export function allFunctions(declaration) {
  const destroyers = ownTypes(declaration).flatMap((owner) =>
    owner.kind === "handle" && owner.owned ? [{ name: "destroy", owner, cpp: "delete &self" }] : [],
  );
  return [...(declaration.functions ?? []), ...destroyers];
}

/** The structs that have an `_init` function. @type {(of: Declaration) => Type[]} */
export const inputStructs = (declaration) =>
  ownTypes(declaration).filter((type) => type.kind === "struct" && type.input);

/** @type {(declaration: Declaration) => string[]} */
export const exportedNames = (declaration) => [
  ...inputStructs(declaration).map((type) => `${cName(type)}_init`),
  ...allFunctions(declaration).map((fn) => `retick_${fullName(fn)}`),
];

/** @typedef {{size: number, align: number, offsets: number[]}} Layout */

/** @type {(members: Layout[]) => Layout} */
function sequence(members) {
  if (members.length === 0) return layoutOf(u8); // C has no empty struct
  const align = Math.max(...members.map((member) => member.align));
  let end = 0;
  const offsets = members.map((member) => {
    const offset = Math.ceil(end / member.align) * member.align;
    end = offset + member.size;
    return offset;
  });
  return { size: Math.ceil(end / align) * align, align, offsets };
}

/** C's layout on wasm32. The glue asserts that the compiler agrees. @type {(type: Type) => Layout} */
export function layoutOf(type) {
  switch (type.kind) {
    case "scalar":
      return { size: type.size, align: type.size, offsets: [] };
    case "enum":
      return layoutOf(u8);
    case "handle":
      return layoutOf(u32);
    case "list":
      return sequence([u32, u32].map(layoutOf));
    case "callback":
      return sequence([u32, u32, u32].map(layoutOf));
    case "optional":
      return sequence([bool, type.element].map(layoutOf));
    case "union": {
      const cases = type.cases.map(layoutOf);
      const size = Math.max(...cases.map((layout) => layout.size));
      const align = Math.max(...cases.map((layout) => layout.align));
      return sequence([layoutOf(u8), { size, align, offsets: [] }]);
    }
    default:
      return sequence(fieldsOf(type).map((field) => layoutOf(field.type)));
  }
}

/** @type {(declaration: Declaration) => string} */
export const banner = ({ name, doc }) =>
  `// ${doc}\n// Generated from ${name}.abi.mjs; edit that instead.`;

/** Joins lines, leaving out those that are absent. @type {(...parts: unknown[]) => string} */
export const lines = (...parts) =>
  parts
    .flat(Number.POSITIVE_INFINITY)
    .filter((part) => typeof part === "string")
    .join("\n");

/** @type {(doc: string | undefined, indent?: string) => string | undefined} */
export const comment = (doc, indent = "") => doc && `${indent}/** ${doc} */`;
