// Finds writes to state that a rollback cannot undo: a module's variables and what they hold.
// It refuses only what is surely a write. `retick check` finds the rest by running the game.
import type { AnyNode, CallExpression, Identifier, Node } from "acorn";
import { keyOf, type Program } from "./program.ts";

const ARRAY_WRITER = /^(push|pop|shift|unshift|splice|sort|reverse|fill|copyWithin)$/;
/** These are as often pure, as in `UP.add(offset)`. */
const COLLECTION_WRITER = /^(add|set|delete|clear|set(Big)?(Int|Uint|Float)\d+)$/;
/** Of Object and Reflect. They write to their first argument. */
const OBJECT_WRITER = /^(assign|set|define(Property|Properties)|deleteProperty|setPrototypeOf)$/;

/** Whether `node` may run after its module has loaded. */
function isInFunction(program: Program, node: Node): boolean {
  for (let at = program.parent(node); at; at = program.parent(at)) {
    if (at.type === "PropertyDefinition" && !at.static) return true;
    if (at.type.includes("Function") && !program.isModuleWrapper(at)) return true;
  }
  return false;
}

function isModuleVariable(program: Program, node: Identifier): boolean {
  const scope = program.variable(node)?.scope;
  if (!scope) return false;
  const { type, block } = scope.variableScope;
  return type === "module" || program.isModuleWrapper(block as Node);
}

/** What a local stands for, after `const local = held.part` or `for (const local of held)`. */
function aliased(program: Program, node: Identifier): AnyNode | null | undefined {
  const declarator = program.declared(node);
  if (declarator?.type !== "VariableDeclarator") return undefined;
  const name = program.nameInDeclaration(node);
  // What `...rest` gathers is a copy.
  if (name && program.code.endsWith("...", name.start)) return undefined;
  const loop = program.parent(program.parent(declarator) as Node);
  return declarator.init ?? (loop?.type === "ForOfStatement" ? loop.right : undefined);
}

/** The module's variable or the global through which the object `node` was reached, if any. */
function holderOf(program: Program, node: AnyNode, depth = 0): Identifier | undefined {
  let next: AnyNode | null | undefined;
  if (node.type === "MemberExpression") next = node.object;
  if (node.type === "ChainExpression") next = node.expression;
  if (node.type === "AssignmentExpression") next = node.right;
  if (node.type === "Identifier") {
    if (program.global(node) || isModuleVariable(program, node)) return node;
    next = aliased(program, node);
  }
  return next && depth < 32 ? holderOf(program, next, depth + 1) : undefined;
}

/** The variables and properties that an assignment to `pattern` sets. */
function targetsOf(pattern: AnyNode | null): AnyNode[] {
  switch (pattern?.type) {
    case "Identifier":
    case "MemberExpression":
      return [pattern];
    case "ArrayPattern":
      return pattern.elements.flatMap(targetsOf);
    case "ObjectPattern":
      return pattern.properties.flatMap(targetsOf);
    case "Property":
      return targetsOf(pattern.value);
    case "AssignmentPattern":
      return targetsOf(pattern.left);
    case "RestElement":
      return targetsOf(pattern.argument);
    case "ChainExpression":
      return targetsOf(pattern.expression);
    default:
      return [];
  }
}

function assignedBy(node: AnyNode): AnyNode[] {
  switch (node.type) {
    case "AssignmentExpression":
    case "ForInStatement":
    case "ForOfStatement":
      return targetsOf(node.left);
    case "UpdateExpression":
      return targetsOf(node.argument);
    case "UnaryExpression":
      return node.operator === "delete" ? targetsOf(node.argument) : [];
    default:
      return [];
  }
}

/** Whether this package or the bundler made the variable's value, whose methods are then safe. */
function isOurs(program: Program, variable: Identifier): boolean {
  const value = program.valueOf(variable);
  const maker = value.type === "CallExpression" ? holderOf(program, value.callee) : variable;
  const declaration = maker && program.nameInDeclaration(maker);
  return declaration !== undefined && !program.isForeign(declaration);
}

/** The object that a call changes, if it surely changes one. */
function changedBy(program: Program, call: CallExpression): AnyNode | undefined {
  if (call.callee.type !== "MemberExpression") return undefined;
  const { object } = call.callee;
  const method = keyOf(call.callee) ?? "";
  if (/^(Object|Reflect)$/.test(program.global(object) ?? "")) {
    return OBJECT_WRITER.test(method) ? call.arguments[0] : undefined;
  }
  const holder = holderOf(program, object);
  if (!holder || isOurs(program, holder)) return undefined;

  const value = program.valueOf(object);
  if (value.type === "Literal" && value.regex) {
    return /[gy]/.test(value.regex.flags) && /^(exec|test)$/.test(method) ? object : undefined;
  }
  // Such a value's methods are the game's own, and their names prove nothing.
  if (/^(Object|Class|Function)/.test(value.type)) return undefined;
  if (ARRAY_WRITER.test(method)) return object;
  const builtIn = value.type === "NewExpression" && program.global(value.callee);
  const unused = program.parent(call)?.type === "ExpressionStatement";
  return COLLECTION_WRITER.test(method) && (builtIn || unused) ? object : undefined;
}

function holdersWrittenBy(program: Program, node: AnyNode): (Identifier | undefined)[] {
  const changed = node.type === "CallExpression" && changedBy(program, node);
  if (changed) return [holderOf(program, changed)];
  return assignedBy(node).map((target) => {
    if (target.type !== "Identifier") return holderOf(program, target);
    return isModuleVariable(program, target) ? target : undefined;
  });
}

export function* moduleWrites(program: Program, node: AnyNode): Generator<[Node, string]> {
  for (const holder of holdersWrittenBy(program, node)) {
    if (!holder) continue;
    const name = program.writtenName(holder);
    const global = program.global(holder);
    if (isInFunction(program, node)) {
      const cure = "keep it in the world's or a player's state, or in a local variable";
      yield [node, `this changes ${name}, which a rollback cannot undo; ${cure}`];
    } else if (global && global !== "Math") {
      // Each script has a Math of its own, and libraries like to fill gaps in it.
      yield [node, `this changes ${name}, which the page shares; write a function of your own`];
    }
  }
}
