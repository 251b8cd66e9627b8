// The public names of "retick/three", which draws a match with three.js.
import {
  Group,
  type Material,
  type Mesh,
  MeshBasicMaterial,
  MeshStandardMaterial,
  type Object3D,
} from "three";
import * as check from "../abi/check.ts";
import { colliderColor, defaultColor } from "../draw/colours.ts";
import { type Drawable, type Figure, Mirror } from "../draw/mirror.ts";
import type { BodyId } from "../generated/base.ts";
import type { Match } from "../match/match.ts";
import type { TypesOf } from "../match/types.ts";
import type { Replay } from "../replay/replay.ts";
import { Pool } from "./pool.ts";
import { Shapes } from "./shapes.ts";

export { playerColor } from "../draw/colours.ts";

/**
 * A Mesh is instanced. Any other object is cloned for each body. A function makes a body's own
 * object, or gives undefined for its shapes. null draws nothing.
 */
export type ThreeLook = Object3D | ((body: BodyId) => Object3D | null | undefined) | null;

export interface ThreeOptions<R = unknown> {
  /** How to draw each prefab. Any other body is drawn as its shapes. */
  prefabs?: Partial<Record<TypesOf<R>["prefab"], ThreeLook>>;
  /**
   * What GLTFLoader made of the game's level; add its scene to yours. It stands in for the level's
   * bodies, and its props move with theirs.
   */
  level?: { parser: { associations: Map<unknown, { nodes?: number }> } };
  /** Of a body's shapes, or the tint of its instance. It is asked once. */
  color?: (body: BodyId) => string | number | undefined;
  /** Of the bodies that are drawn as their shapes. */
  material?: Material;
}

export interface ThreeBinding {
  /** Holds all that the binding draws. */
  readonly group: Group;
  /** A body's own object. An instance has none. */
  objectOf(body: BodyId): Object3D | undefined;
  /** Draws a body afresh, after its shapes or its colour have changed. */
  refresh(body: BodyId): void;
  /** Stops, and takes the group out of the scene. */
  dispose(): void;
}

type ObjectFigure = Figure & { object?: Object3D };

function objectFigure(object: Object3D, remove: () => void): ObjectFigure {
  return {
    object,
    remove,
    place({ positions, rotations }, index) {
      object.position.fromArray(positions, 3 * index);
      object.quaternion.fromArray(rotations, 4 * index);
    },
  };
}

function bind<R>(
  match: Match<R> | Replay<R>,
  group: Group,
  make: (body: BodyId, world: Drawable) => Figure | undefined,
  release: () => void,
): ThreeBinding {
  const mirror = new Mirror(match, make);
  return {
    group,
    objectOf: (body) => (mirror.figureOf(body) as ObjectFigure | undefined)?.object,
    refresh: (body) => mirror.refresh(body),
    dispose() {
      mirror.dispose();
      release();
      group.removeFromParent();
    },
  };
}

function groupIn(scene: Object3D): Group {
  if (!scene?.isObject3D) check.refuse("scene", "a three.js Scene or Object3D", scene);
  const group = new Group();
  scene.add(group);
  return group;
}

/** Keeps meshes and instances in step with a match or a replay. Each `update()` touches only what moved. */
export function bindThree<R>(
  match: Match<R> | Replay<R>,
  scene: Object3D,
  options: NoInfer<ThreeOptions<R>> = {},
): ThreeBinding {
  check.object(options, "options");
  const { level, color, material = new MeshStandardMaterial({ roughness: 0.7 }) } = options;
  const looks = new Map<unknown, ThreeLook | undefined>(Object.entries(options.prefabs ?? {}));
  const group = groupIn(scene);
  const shapes = new Shapes(group, material, false);
  const pools = new Map<Object3D, Pool>();
  const levelObjects = new Map<number | undefined, Object3D>();
  for (const [object, place] of level?.parser.associations ?? []) {
    if (place?.nodes !== undefined) levelObjects.set(place.nodes, object as Object3D);
  }

  function levelFigure(object: Object3D | undefined): Figure | undefined {
    if (!object) return undefined;
    group.attach(object);
    object.visible = true;
    return objectFigure(object, () => (object.visible = false));
  }

  function make(body: BodyId, world: Drawable): Figure | undefined {
    const node = level && world.nodeOf?.(body);
    if (node) return node.role === "prop" ? levelFigure(levelObjects.get(node.index)) : undefined;
    const look = looks.get(world.prefabOf?.(body));
    if (look && typeof look !== "function" && (look as Mesh).isMesh && look.children.length === 0) {
      const pool = pools.get(look) ?? new Pool(look as Mesh, group);
      pools.set(look, pool);
      return pool.add(color?.(body) ?? 0xffffff);
    }
    const object = typeof look === "function" ? look(body) : look?.clone();
    if (look === null || object === null) return undefined;
    if (!object) return shapes.figure(body, world, color?.(body) ?? defaultColor(body, world));
    group.add(object);
    return objectFigure(object, () => object.removeFromParent());
  }

  return bind(match, group, make, () => {
    for (const pool of pools.values()) pool.dispose();
    if (!options.material) material.dispose();
  });
}

/** Draws every collider as a wireframe: static in blue, kinematic in pink, dynamic in green, sensors in yellow. */
export function debugThree<R>(match: Match<R> | Replay<R>, scene: Object3D): ThreeBinding {
  const group = groupIn(scene);
  const material = new MeshBasicMaterial({ wireframe: true, toneMapped: false, fog: false });
  const shapes = new Shapes(group, material, true);
  const make = (body: BodyId, world: Drawable) =>
    shapes.figure(body, world, colliderColor(body, world));
  return bind(match, group, make, () => material.dispose());
}
