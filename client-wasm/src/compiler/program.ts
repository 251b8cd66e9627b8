// A bundle as a syntax tree, with what its names refer to and where each part came from.
import { type EncodedSourceMap, originalPositionFor, TraceMap } from "@jridgewell/trace-mapping";
import type {
  AnyNode,
  AssignmentProperty,
  Comment,
  Identifier,
  MemberExpression,
  Node,
  Property,
} from "acorn";
import { parse } from "acorn";
import { fullAncestor } from "acorn-walk";
import { analyze, type Reference, type Variable } from "eslint-scope";
import type { Source, Sources } from "./sources.ts";

export interface Origin extends Source {
  line: number;
  column: number;
  /** An identifier as it was written, if the bundler renamed it. */
  written: string | null;
}

/** The name in `a.name`, `a["name"]` or `{ name: a }`. Undefined if it takes running to know. */
export function keyOf(node: MemberExpression | Property | AssignmentProperty): string | undefined {
  const key = node.type === "Property" ? node.key : node.property;
  if (key.type === "Literal") return String(key.value);
  if (key.type === "Identifier") return node.computed ? undefined : key.name;
  const plain = key.type === "TemplateLiteral" && key.expressions.length === 0;
  return plain ? (key.quasis[0].value.cooked ?? undefined) : undefined;
}

export class Program {
  readonly code: string;
  readonly statements: AnyNode[];
  readonly comments: Comment[] = [];
  /** Every node, children first, but for the names of properties. */
  readonly nodes: AnyNode[] = [];
  readonly #parents = new Map<Node, AnyNode>();
  readonly #references = new Map<object, Reference>();
  readonly #map: TraceMap;
  readonly #files: Source[];

  constructor(code: string, map: EncodedSourceMap, sources: Sources) {
    const tree = parse(code, {
      ecmaVersion: "latest",
      sourceType: "module",
      locations: true,
      ranges: true,
      onComment: this.comments,
    });
    fullAncestor(tree, (node, _, ancestors) => {
      this.nodes.push(node as AnyNode);
      this.#parents.set(node, ancestors.at(-2) as AnyNode);
    });
    const options = { ecmaVersion: 2023, sourceType: "module", ignoreEval: true } as const;
    for (const scope of analyze(tree as Parameters<typeof analyze>[0], options).scopes) {
      for (const reference of scope.references)
        this.#references.set(reference.identifier, reference);
    }
    this.code = code;
    this.statements = tree.body;
    // Numbered, since the map's reader would take the names for URLs.
    this.#map = new TraceMap({ ...map, sources: map.sources.map((_, i) => `${i}`) });
    this.#files = map.sources.map((source) => sources.mapped(source ?? ""));
  }

  parent(node: Node): AnyNode | undefined {
    return this.#parents.get(node);
  }

  /** Undefined in the bundler's own helpers. */
  origin(node: Node): Origin | undefined {
    const found = node.loc && originalPositionFor(this.#map, node.loc.start);
    if (!found || found.source === null) return undefined;
    const { line, column, name } = found;
    return { ...this.#files[Number(found.source)], line, column: column + 1, written: name };
  }

  /** Whether the lint applies: it does to the game and its dependencies. */
  isForeign(node: Node): boolean {
    return (this.origin(node)?.owner ?? "retick") !== "retick";
  }

  variable(node: Node): Variable | undefined {
    return this.#references.get(node)?.resolved ?? undefined;
  }

  /** The identifier that declares the variable `node`. */
  nameInDeclaration(node: Node): Node | undefined {
    return this.variable(node)?.identifiers[0] as Node | undefined;
  }

  /** A variable's name before the bundler changed it. */
  writtenName(node: Identifier): string {
    const name = this.origin(node)?.written ?? node.name;
    // Inside its own body, the bundler calls a class `_Name`.
    return this.variable(node)?.scope.type === "class" ? name.replace(/^_/, "") : name;
  }

  /** The name of the global that `node` is, if it is one. */
  global(node: Node): string | undefined {
    const reference = this.#references.get(node);
    return reference && !reference.resolved ? reference.identifier.name : undefined;
  }

  /** Whether `node` is the function in `__commonJS({ "path"() {...} })`, which is a module's body. */
  isModuleWrapper(node: Node): boolean {
    const property = this.parent(node);
    const object = property?.type === "Property" ? this.parent(property) : undefined;
    const call = object && this.parent(object);
    if (call?.type !== "CallExpression" || call.callee.type !== "Identifier") return false;
    return /^__(commonJS|esm)$/.test(call.callee.name);
  }

  /** What a variable was declared as, if it is never assigned again. */
  declared(node: Node): AnyNode | undefined {
    const variable = this.variable(node);
    if (variable?.defs.length !== 1) return undefined;
    if (variable.references.some((each) => each.isWrite() && !each.init)) return undefined;
    const [{ type, node: declaration }] = variable.defs;
    return type === "Parameter" ? undefined : (declaration as AnyNode);
  }

  /** The expression that made `node`'s value, as far as names and literals tell. */
  valueOf(node: AnyNode, depth = 0): AnyNode {
    const next = depth < 32 ? this.#stepBack(node, depth + 1) : undefined;
    return next ? this.valueOf(next, depth + 1) : node;
  }

  #stepBack(node: AnyNode, depth: number): AnyNode | null | undefined {
    if (node.type === "ChainExpression") return node.expression;
    if (node.type === "Identifier") {
      const declaration = this.declared(node);
      if (declaration?.type !== "VariableDeclarator") return declaration;
      return declaration.id.type === "Identifier" ? declaration.init : undefined;
    }
    if (node.type !== "MemberExpression") return undefined;
    const holder = this.valueOf(node.object, depth);
    const key = keyOf(node);
    if (holder.type === "ArrayExpression") return holder.elements[Number(key ?? 0)];
    if (holder.type !== "ObjectExpression") return undefined;
    const properties = holder.properties.filter((each) => each.type === "Property");
    return properties.find((each) => key === undefined || keyOf(each) === key)?.value;
  }
}
