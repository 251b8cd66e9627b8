// Makes and removes the bodies of prefabs, and remembers which prefab each came from.
import * as check from "../abi/check.ts";
import { isGroup } from "../amended.ts";
import type { BodyId } from "../generated/base.ts";
import type { Ragdoll } from "../generated/controllers.ts";
import type { ShapeDefInit } from "../generated/world.ts";
import type { Physics } from "../physics.ts";
import type { Prefab } from "./prefabs.ts";
import { RAGDOLL_PARTS, type Tables } from "./tables.ts";

type Placed = Prefab & { by: number };

function withShapes(physics: Physics, body: BodyId, shapes: readonly ShapeDefInit[] = []): BodyId {
  for (const shape of shapes) physics.addShape(body, shape);
  return body;
}

/** Returns its bodies, the root first. */
function create(physics: Physics, tables: Tables, def: Placed): BodyId[] {
  switch (def.kind) {
    case undefined:
    case "body":
      return [withShapes(physics, physics.createBody(def), def.shapes)];
    case "character":
      return [physics.characters.create(def)];
    case "vehicle":
      return [withShapes(physics, physics.vehicles.create(def), def.shapes)];
    case "ragdoll": {
      const parts = physics.ragdolls.create(def);
      const bodies = RAGDOLL_PARTS.map((name) => parts[name].body);
      const joints = RAGDOLL_PARTS.map((name) => parts[name].joint);
      // Every part has the list, so that it outlives any one of them.
      const bytes = tables.ragdoll.struct.encode({ bodies, joints });
      for (const body of bodies) tables.ragdoll.putBytes(body, bytes);
      return bodies;
    }
    default:
      return check.refuse("kind", "body, character, vehicle or ragdoll", (def as Placed).kind);
  }
}

/** `name` is the prefab's, if it has one. */
export function spawn(physics: Physics, tables: Tables, def: Placed, name?: string): BodyId {
  const bodies = create(physics, tables, def);
  const [root] = bodies;
  if (name !== undefined) {
    const prefab = [...tables.prefabs.keys()].indexOf(name) + 1;
    const bytes = tables.kind.struct.encode({ prefab });
    for (const body of bodies) tables.kind.putBytes(body, bytes);
    tables.prefabs.get(name)?.put(root);
  }
  for (const [component, value] of Object.entries(def.with ?? {})) {
    check.found(tables.components, component, "component").put(root, value);
  }
  return root;
}

export function despawn(physics: Physics, tables: Tables, body: BodyId): void {
  for (const part of tables.ragdoll.copy(body)?.bodies ?? [body]) {
    if (physics.contains(part)) physics.destroyBody(part);
  }
}

export function partsOf(tables: Tables, body: BodyId): Ragdoll | undefined {
  const list = tables.ragdoll.copy(body);
  if (!list) return undefined;
  const { bodies, joints } = list;
  const parts = RAGDOLL_PARTS.map((name, i) => [name, { body: bodies[i], joint: joints[i] }]);
  return Object.fromEntries(parts);
}

/** A prefab with some of its fields replaced. Groups, such as a material, are merged. */
export function varied<Def extends object>(prefab: Def, changes: object): Def {
  const def = { ...prefab } as Record<string, unknown>;
  for (const [name, value] of Object.entries(changes)) {
    const old = def[name];
    if (value !== undefined)
      def[name] = isGroup(old) && isGroup(value) ? varied(old, value) : value;
  }
  return def as Def;
}
