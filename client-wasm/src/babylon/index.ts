// The public names of "retick/babylon", which draws a match with Babylon.js.
import type { Material } from "@babylonjs/core/Materials/material.js";
import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { Color3, Color4 } from "@babylonjs/core/Maths/math.color.js";
import { Quaternion } from "@babylonjs/core/Maths/math.vector.js";
import "@babylonjs/core/Meshes/instancedMesh.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { VertexData } from "@babylonjs/core/Meshes/mesh.vertexData.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import type { Scene } from "@babylonjs/core/scene.js";
import * as check from "../abi/check.ts";
import { colliderColor, defaultColor } from "../draw/colours.ts";
import { type Drawable, type Figure, Mirror } from "../draw/mirror.ts";
import { keyOf, shapesOf, surfaceOf } from "../draw/surfaces.ts";
import type { BodyId } from "../generated/base.ts";
import type { Match } from "../match/match.ts";
import type { TypesOf } from "../match/types.ts";
import type { Replay } from "../replay/replay.ts";

export { playerColor } from "../draw/colours.ts";

/**
 * A Mesh is instanced, and hidden itself. A function makes a body's own node, or gives undefined for
 * its shapes. null draws nothing.
 */
export type BabylonLook = Mesh | ((body: BodyId) => TransformNode | null | undefined) | null;

export interface BabylonOptions<R = unknown> {
  /** How to draw each prefab. Any other body is drawn as its shapes. */
  prefabs?: Partial<Record<TypesOf<R>["prefab"], BabylonLook>>;
  /**
   * The game's level is loaded into the scene. It stands in for the level's bodies, and its props,
   * found by name, move with theirs.
   */
  level?: boolean;
  /** Of a body's shapes, or the tint of its instance, as "#rrggbb". It is asked once. */
  color?: (body: BodyId) => string | undefined;
  /** Of the bodies that are drawn as their shapes. */
  material?: Material;
  /** Hears of each node that the binding makes, as to give it a shadow. */
  onCreate?: (node: TransformNode, body: BodyId) => void;
}

export interface BabylonBinding {
  nodeOf(body: BodyId): TransformNode | undefined;
  /** Draws a body afresh, after its shapes or its colour have changed. */
  refresh(body: BodyId): void;
  /** Stops, and disposes of all that the binding made. */
  dispose(): void;
}

type NodeFigure = Figure & { node: TransformNode };

function nodeFigure(node: TransformNode, remove: () => void): NodeFigure {
  const rotation = new Quaternion();
  node.rotationQuaternion = rotation;
  return {
    node,
    remove,
    place({ positions, rotations }, index) {
      node.position.set(positions[3 * index], positions[3 * index + 1], positions[3 * index + 2]);
      Quaternion.FromArrayToRef(rotations, 4 * index, rotation);
      // A frozen node costs nothing in the frames in which its body rests.
      node.freezeWorldMatrix();
    },
  };
}

function instanceOf(source: Mesh, tint: string): TransformNode {
  if (!source.instancedBuffers?.instanceColor) {
    source.registerInstancedBuffer("instanceColor", 4);
    source.instancedBuffers.instanceColor = new Color4(1, 1, 1, 1);
    source.isVisible = false;
  }
  const instance = source.createInstance(source.name);
  instance.instancedBuffers.instanceColor = Color4.FromColor3(Color3.FromHexString(tint));
  return instance;
}

/** Draws bodies as their shapes, with one mesh for those that look alike. */
function shapeDrawer(scene: Scene, material: Material, debug: boolean) {
  const sources = new Map<string, Mesh>();
  return (body: BodyId, world: Drawable, tint: string): NodeFigure | undefined => {
    const shapes = shapesOf(world, body, debug);
    if (shapes.length === 0) return undefined;
    const key = keyOf(shapes);
    const source = sources.get(key) ?? new Mesh("shapes", scene);
    if (!sources.has(key)) {
      const surface = surfaceOf(world, shapes);
      // Babylon.js winds its triangles the other way.
      const indices = Array.from(
        { length: surface.positions.length / 3 },
        (_, i) => i + 2 - 2 * (i % 3),
      );
      Object.assign(new VertexData(), { ...surface, indices }).applyToMesh(source);
      sources.set(key, Object.assign(source, { material, receiveShadows: !debug }));
    }
    const instance = instanceOf(source, tint);
    return nodeFigure(instance, () => {
      instance.dispose();
      if (source.instances.length > 0) return;
      source.dispose();
      sources.delete(key);
    });
  };
}

function bind<R>(
  match: Match<R> | Replay<R>,
  make: (body: BodyId, world: Drawable) => NodeFigure | undefined,
  own: Material | undefined,
): BabylonBinding {
  const mirror = new Mirror(match, make);
  return {
    nodeOf: (body) => (mirror.figureOf(body) as NodeFigure | undefined)?.node,
    refresh: (body) => mirror.refresh(body),
    dispose() {
      mirror.dispose();
      own?.dispose();
    },
  };
}

function plainMaterial(scene: Scene): StandardMaterial {
  if (!scene?.useRightHandedSystem) {
    check.refuse(
      "scene.useRightHandedSystem",
      "true, as in Retick and glTF",
      scene?.useRightHandedSystem,
    );
  }
  return Object.assign(new StandardMaterial("shapes", scene), {
    specularColor: new Color3(0.1, 0.1, 0.1),
  });
}

/** Keeps meshes and instances in step with a match or a replay. Each `update()` touches only what moved. */
export function bindBabylon<R>(
  match: Match<R> | Replay<R>,
  scene: Scene,
  options: NoInfer<BabylonOptions<R>> = {},
): BabylonBinding {
  check.object(options, "options");
  const { level, color, onCreate } = options;
  const looks = new Map<unknown, BabylonLook | undefined>(Object.entries(options.prefabs ?? {}));
  const plain = plainMaterial(scene);
  const drawShapes = shapeDrawer(scene, options.material ?? plain, false);

  function levelFigure(name: string): NodeFigure | undefined {
    const node = scene.getMeshByName(name) ?? scene.getTransformNodeByName(name);
    node?.setParent(null).setEnabled(true);
    return node ? nodeFigure(node, () => node.setEnabled(false)) : undefined;
  }

  function prefabFigure(body: BodyId, world: Drawable): NodeFigure | undefined {
    const look = looks.get(world.prefabOf?.(body));
    const node =
      typeof look === "function"
        ? look(body)
        : look && instanceOf(look, color?.(body) ?? "#ffffff");
    if (node === null) return undefined;
    if (node) return nodeFigure(node, () => node.dispose());
    return drawShapes(body, world, color?.(body) ?? defaultColor(body, world));
  }

  function make(body: BodyId, world: Drawable): NodeFigure | undefined {
    const node = level ? world.nodeOf?.(body) : undefined;
    if (node) return node.role === "prop" ? levelFigure(node.name) : undefined;
    const figure = prefabFigure(body, world);
    if (figure) onCreate?.(figure.node, body);
    return figure;
  }

  return bind(match, make, plain);
}

/** Draws every collider as a wireframe: static in blue, kinematic in pink, dynamic in green, sensors in yellow. */
export function debugBabylon<R>(match: Match<R> | Replay<R>, scene: Scene): BabylonBinding {
  const material = plainMaterial(scene);
  Object.assign(material, {
    wireframe: true,
    disableLighting: true,
    emissiveColor: Color3.White(),
  });
  const drawShapes = shapeDrawer(scene, material, true);
  return bind(
    match,
    (body, world) => drawShapes(body, world, colliderColor(body, world)),
    material,
  );
}
