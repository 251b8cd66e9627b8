// Finds what would make rules give different results in different places. It reads the bundle, so
// code that the game never reaches, such as the rest of a library, is not held against it.
import type { AnyNode, CallExpression, Node } from "acorn";
import { globalRefusal, LATER, LOCAL } from "./globals.ts";
import { moduleWrites } from "./module-state.ts";
import { EXACT, INEXACT, NO_RANDOM } from "./prelude/math.ts";
import type { Problem } from "./problems.ts";
import { keyOf, type Program } from "./program.ts";
import { isSort } from "./rewrite.ts";

const STACK = "an error's stack differs between engines; throw the error, or use its message";

function syntaxRefusal(program: Program, node: AnyNode): string | undefined {
  if ("async" in node && node.async) return `an async function ${LATER}`;
  switch (node.type) {
    case "AwaitExpression":
      return `await ${LATER}`;
    case "ForOfStatement":
      return node.await ? `await ${LATER}` : undefined;
    case "TryStatement":
      return "try can catch what only one engine throws; test for the bad case with if";
    case "ImportExpression":
      return "import() loads code outside the tick; use an import statement";
    case "MetaProperty":
      return node.meta.name === "import"
        ? "import.meta differs between the server and each browser; use a constant or an option"
        : undefined;
    case "Identifier": {
      const name = node.name === "__require" ? "require" : program.global(node);
      return name && globalRefusal(name);
    }
    case "CallExpression":
      return hasRadix(program, node)
        ? "toString with a radix other than 10 differs between engines; use decimal digits"
        : undefined;
    default:
      return undefined;
  }
}

function hasRadix(program: Program, { callee, arguments: [first] }: CallExpression): boolean {
  if (callee.type !== "MemberExpression" || keyOf(callee) !== "toString" || !first) return false;
  const radix = program.valueOf(first);
  if (radix.type === "Literal") return typeof radix.value === "number" && radix.value !== 10;
  return radix.type !== "ObjectExpression";
}

/** With no `catch`, rules hold only errors that they made. `stack` is a fine name elsewhere. */
function isError(program: Program, node: AnyNode): boolean {
  const value = program.valueOf(node);
  const made = value.type === "NewExpression" || value.type === "CallExpression";
  const named = made ? value.callee : value;
  return named.type === "Identifier" && /(^err|^error|Error)\d*$/.test(named.name);
}

function isList(program: Program, node: AnyNode): boolean {
  const value = program.valueOf(node);
  if (value.type !== "MemberExpression") return value.type === "ArrayExpression";
  return program.global(value.object)?.endsWith("Array") ?? false;
}

/** For the property `key` of `object`, whether it is read with a dot or by destructuring. */
function propertyRefusal(program: Program, key: string, object?: AnyNode): string | undefined {
  if (key === "localeCompare") return `${key} ${LOCAL}; compare with < and >`;
  if (key.startsWith("toLocale")) return `${key} ${LOCAL}; use ${key.replace("Locale", "")}`;
  if (!object) return undefined;
  if (key === "stack" && isError(program, object)) return STACK;
  if (object.type === "Super" && isSort(key)) {
    return `super.${key} is the engine's own, which differs; sort a plain array`;
  }
  switch (program.global(program.valueOf(object))) {
    case "Error":
      return /stackTrace/i.test(key) ? STACK : undefined;
    case "console":
      return ["log", "warn", "error"].includes(key)
        ? undefined
        : `console.${key} is missing on the server; use console.log, warn or error`;
    case "Math":
      if (key === "random") return NO_RANDOM;
      return EXACT.includes(key) || INEXACT.includes(key)
        ? undefined
        : `Math.${key} is missing in some engines; write it with the other Math functions`;
    default:
      return undefined;
  }
}

function* refusals(program: Program, node: AnyNode): Generator<[Node, string | undefined]> {
  yield [node, syntaxRefusal(program, node)];
  if (node.type === "MemberExpression") {
    const key = keyOf(node);
    const at = program.global(node.object) ? node : node.property;
    if (key) yield [at, propertyRefusal(program, key, node.object)];
  }
  if (node.type === "ObjectPattern") {
    const parent = program.parent(node);
    const declared = parent?.type === "VariableDeclarator" ? parent.init : undefined;
    const object = declared ?? (parent && "right" in parent ? parent.right : undefined);
    for (const each of node.properties) {
      const key = each.type === "Property" && keyOf(each);
      if (key) yield [each, propertyRefusal(program, key, object)];
      if (key && isSort(key) && object && isList(program, object)) {
        yield [each, `this ${key} is the engine's own, which differs; call list.${key}(...)`];
      }
    }
  }
  yield* moduleWrites(program, node);
}

export function lint(program: Program): Problem[] {
  const problems: Problem[] = [];
  for (const node of program.nodes) {
    for (const [at, message] of refusals(program, node)) {
      const origin = message && program.origin(at);
      if (!origin || origin.owner === "retick") continue;
      problems.push({ file: origin.name, line: origin.line, column: origin.column, message });
    }
  }
  return problems;
}
