// Decides from the marks which nodes are bodies, and which meshes are the shapes of each.
import type { BakedNode } from "./baked.ts";
import { type Collider, type Marks, readMarks } from "./marks.ts";
import { label, type SceneNode } from "./scene.ts";
import { messageOf, type Source } from "./source.ts";
import type { Triangles } from "./triangles.ts";

/** A mesh that becomes one shape. */
export interface Piece {
  node: SceneNode;
  triangles: Triangles;
  /** "convex" is a box if that is exact, and a hull otherwise. */
  collider: Exclude<Collider, "none"> | "convex";
  material?: { density?: number; friction?: number; restitution?: number };
}

export interface Plan extends Pick<BakedNode, "role" | "type" | "mass"> {
  node: SceneNode;
  extras: Record<string, unknown>;
  pieces: Piece[];
  /** Static, and with nothing by which the rules would know it. */
  scenery: boolean;
}

/** What a node hands down to its children. */
interface Inherited extends Pick<Marks, "collider" | "density" | "friction" | "restitution"> {
  /** The prop or sensor that it is part of. */
  owner?: Plan;
}

/** The corners of what Blender draws for an empty: -1 to 1 along each axis. */
const EMPTY: Triangles = {
  vertices: Float64Array.from(
    { length: 24 },
    (_, i) => ((Math.floor(i / 3) >> (i % 3)) & 1) * 2 - 1,
  ),
  indices: new Uint32Array(),
  materials: [],
};

function roleOf({ spawn, sensor, body = "static" }: Marks): Plan["role"] {
  if (spawn) return "spawn";
  if (sensor) return "sensor";
  return body === "static" ? "collider" : "prop";
}

const mustBeConvex = (plan: Plan) => plan.type === "dynamic" || plan.role === "sensor";

class Planner {
  readonly plans: Plan[] = [];
  readonly #source: Source;
  readonly #inherited = new Map<number | undefined, Inherited>();
  /** The nodes that have a mesh or a collider somewhere beneath them. */
  readonly #groups = new Set<number>();
  readonly #marks = new Map<number, Marks>();

  constructor(source: Source, nodes: SceneNode[]) {
    this.#source = source;
    for (const node of nodes) {
      if (!this.#marks.has(node.index)) this.#marks.set(node.index, this.#read(node));
    }
    for (const { parent, triangles, index } of nodes.toReversed()) {
      const solid = triangles || this.#groups.has(index) || this.#marks.get(index)?.collider;
      if (parent && solid) this.#groups.add(parent.index);
    }
  }

  add(node: SceneNode): void {
    const marks = this.#marks.get(node.index) as Marks;
    const above = this.#inherited.get(node.parent?.index) ?? {};
    const own = this.#plan(node, marks);
    const standsAlone = own.role !== "collider" || marks.body !== undefined;
    if (standsAlone && above.owner && above.owner.type !== "static") {
      this.#warn(node, `it will not move with ${label(above.owner.node)}, its parent`);
    }
    // What marks a body out is not undone by a "none" or a "mesh" on the group that holds it.
    const handed =
      standsAlone && /none|mesh/.test(above.collider ?? "") ? undefined : above.collider;
    const state: Inherited = {
      collider: marks.collider ?? (marks.spawn ? "none" : handed),
      density: marks.density ?? above.density,
      friction: marks.friction ?? above.friction,
      restitution: marks.restitution ?? above.restitution,
      owner: standsAlone ? (marks.spawn ? undefined : own) : above.owner,
    };
    this.#inherited.set(node.index, state);
    this.plans.push(own);

    const body = state.owner ?? own;
    const piece = marks.spawn ? undefined : this.#piece(node, marks, state, body);
    if (piece) body.pieces.push(piece);
  }

  #plan(node: SceneNode, marks: Marks): Plan {
    const { body: type = "static", mass, rest: extras } = marks;
    const role = roleOf(marks);
    if (mass !== undefined && type !== "dynamic") {
      this.#warn(node, "its mass does nothing unless it is marked dynamic");
    }
    const scenery = role === "collider" && !marks.body && Object.keys(extras).length === 0;
    const weight = mass !== undefined && type === "dynamic" && { mass };
    return { node, role, type, ...weight, extras, pieces: [], scenery };
  }

  #piece(node: SceneNode, marks: Marks, state: Inherited, body: Plan): Piece | undefined {
    const { collider = "auto", owner, ...amounts } = state;
    if (collider === "none") return undefined;
    const given = Object.entries(amounts).filter(([, amount]) => amount !== undefined);
    const material = given.length > 0 ? Object.fromEntries(given) : undefined;

    if (!node.triangles) {
      const isVolume = marks.collider !== undefined || marks.sensor;
      if (!isVolume || this.#groups.has(node.index)) return undefined;
      if (collider === "mesh") throw this.#error(node, "its collider is mesh, but it has no mesh");
      const kind = collider === "auto" || collider === "hull" ? "box" : collider;
      return { node, triangles: EMPTY, collider: kind, material };
    }
    if (collider === "mesh" && mustBeConvex(body)) {
      const what = body.role === "sensor" ? "sensor" : "dynamic body";
      throw this.#error(
        node,
        `a ${what} cannot have a mesh collider; use hull, or convex children`,
      );
    }
    const kind = collider !== "auto" ? collider : mustBeConvex(body) ? "convex" : "mesh";
    return { node, triangles: node.triangles, collider: kind, material };
  }

  #read(node: SceneNode): Marks {
    try {
      return readMarks(node.extras, (text) => this.#warn(node, text));
    } catch (error) {
      throw this.#error(node, messageOf(error));
    }
  }

  #warn(node: SceneNode, text: string): void {
    if (!node.instance) this.#source.warn(`${label(node)}: ${text}`);
  }

  #error(node: SceneNode, text: string): Error {
    return this.#source.error("invalidArgument", `${label(node)}: ${text}`);
  }
}

/** Leaves out the nodes that have neither shapes nor anything to tell the rules. */
export function planLevel(source: Source, nodes: SceneNode[]): Plan[] {
  const planner = new Planner(source, nodes);
  for (const node of nodes) planner.add(node);
  return planner.plans.flatMap((plan): Plan[] => {
    if (plan.pieces.length > 0 || plan.role === "spawn") return [plan];
    if (plan.role !== "collider") source.warn(`${label(plan.node)}: it has no shape, so no body`);
    return plan.scenery ? [] : [{ ...plan, role: "marker", type: "static" }];
  });
}
