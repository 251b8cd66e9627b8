// Turns a bundle into the script: one function of `$host`, with our sort and no trace of a path.
import type { AnyNode, CallExpression, MemberExpression } from "acorn";
import MagicString from "magic-string";
import { PRELUDE_NAMES } from "./bundle.ts";
import { keyOf, type Program } from "./program.ts";

export const isSort = (name: string | undefined) => name === "sort" || name === "toSorted";

/** Whether `?.` may cut `node` short. */
function isOptional(node: AnyNode): boolean {
  if (node.type === "MemberExpression") return node.optional || isOptional(node.object);
  return node.type === "CallExpression" && (node.optional || isOptional(node.callee));
}

/** `list.sort` becomes `($sortable(list)).sort`, which keeps its meaning even after `new`. */
function redirectSort(text: MagicString, node: MemberExpression): void {
  const { object, computed, optional } = node;
  if (object.type === "Super") return;
  const sequence = object.type === "SequenceExpression";
  text.prependRight(object.start, sequence ? "($sortable((" : "($sortable(");
  text.appendLeft(object.end, sequence ? ")))" : "))");
  if (!optional && isOptional(object)) text.appendLeft(object.end, computed ? "?." : "?");
}

/** `2 ** 32` is a constant to those who write it, and should cost no call. */
function foldPower(text: MagicString, node: CallExpression): void {
  const [base, exponent] = node.arguments.map((each) =>
    each.type === "Literal" && typeof each.value === "number" ? each.value : Number.NaN,
  );
  if (!Number.isSafeInteger(base) || !Number.isInteger(exponent) || exponent > 64) return;
  const power = BigInt(base) ** BigInt(exponent);
  if (power <= 2n ** 53n) text.overwrite(node.start, node.end, `(${power})`);
}

function rewriteCall(text: MagicString, program: Program, node: CallExpression): void {
  const [first] = node.arguments;
  if (program.global(node.callee) === "$binding" && first.type === "Literal") {
    text.overwrite(node.start, node.end, `$host.abi.${first.value}`);
  } else if (program.global(node.callee) === "$return") {
    text.overwrite(node.start, first.start, "return ").remove(first.end, node.end);
  } else if (node.callee.type === "Identifier" && node.callee.name === "__pow") {
    foldPower(text, node);
  }
}

/** The bundler heads each file with its path, and an edited comment should not change a game. */
function removeComments(text: MagicString, { code, comments }: Program): void {
  for (const { start, end } of comments) {
    const lineStart = code.lastIndexOf("\n", start) + 1;
    const alone = code[end] === "\n" && code.slice(lineStart, start).trim() === "";
    if (alone) text.remove(lineStart, end + 1);
    else text.remove(start, code[end] === " " ? end + 1 : end);
  }
}

export function rewrite(program: Program, prelude: string): MagicString {
  const text = new MagicString(program.code);
  removeComments(text, program);
  for (const node of program.nodes) {
    if (node.type === "CallExpression") rewriteCall(text, program, node);
    if (node.type === "MemberExpression" && isSort(keyOf(node))) redirectSort(text, node);
    if (node.type === "Property" && program.isModuleWrapper(node.value)) {
      text.overwrite(node.key.start, node.key.end, "load");
    }
  }
  // The block keeps the prelude's own uses of Math from the Math that it makes.
  const head = `(function($host){"use strict";var $prelude;${prelude}\n`;
  return text.prepend(`${head}{const {${PRELUDE_NAMES}} = $prelude;\n`).append("}})");
}
