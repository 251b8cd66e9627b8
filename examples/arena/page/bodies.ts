// Draws the match's bodies: crates and shots as instances, the few others as meshes of their own.
import type { BodyId, Geometry } from "retick";
import {
  BoxGeometry,
  type BufferGeometry,
  Color,
  DynamicDrawUsage,
  Group,
  InstancedMesh,
  type Material,
  Mesh,
  MeshBasicMaterial,
  MeshLambertMaterial,
  MeshStandardMaterial,
  Object3D,
  SphereGeometry,
  type Vector3,
} from "three";
import { RoundedBoxGeometry } from "three/addons/geometries/RoundedBoxGeometry.js";
import { colourOf } from "./players.ts";
import { fixture } from "./scenery.ts";
import { type ArenaMatch, CREDIT_TICKS } from "./schema.ts";
import type { Sparks } from "./sparks.ts";
import type { Quality } from "./stage.ts";
import { ballTexture, crateTexture } from "./textures.ts";

const WOODS = ["#f3d3ab", "#ecc39a", "#f7dfc0", "#e5b48c"].map((hex) => new Color(hex));
// Brighter than white, so that it shines among lit surfaces.
const GOLD = new Color("#ffd400").multiplyScalar(1.7);
const WHITE = new Color("#ffffff");
const SOLVED_AGAIN = new Color("#3dffc0");
const LEFT_ALONE = new Color("#8b88ad");
const DASHING_SPEED = 13;

/** What is remembered about a body from one frame to the next. */
interface Actor {
  kind: "crate" | "shot" | "ball" | "fixture";
  /** Holds the pose, and is in the scene unless the body is drawn as an instance. */
  object: Object3D;
  colour: Color;
  slot: number;
  /** Where it was last drawn. */
  previous?: Vector3;
}

function instances(geometry: BufferGeometry, material: Material, capacity: number): InstancedMesh {
  const mesh = new InstancedMesh(geometry, material, capacity);
  mesh.instanceMatrix.setUsage(DynamicDrawUsage);
  mesh.setColorAt(0, new Color());
  return Object.assign(mesh, { castShadow: true, receiveShadow: true, frustumCulled: false });
}

function append(mesh: InstancedMesh, object: Object3D, colour: Color): void {
  object.updateMatrix();
  mesh.setMatrixAt(mesh.count, object.matrix);
  mesh.setColorAt(mesh.count++, colour);
  mesh.instanceMatrix.needsUpdate = true;
  if (mesh.instanceColor) mesh.instanceColor.needsUpdate = true;
}

function sized(object: Object3D, shape: Geometry): Object3D {
  if (shape.type === "box") object.scale.fromArray(shape.halfExtents).multiplyScalar(2);
  if (shape.type === "sphere") object.scale.setScalar(shape.radius);
  return object;
}

export class Bodies {
  readonly group = new Group();
  /** Where each player's ball is drawn, by slot. */
  readonly balls = new Map<number, Vector3>();
  readonly #match: ArenaMatch;
  readonly #sparks: Sparks;
  readonly #quality: Quality;
  readonly #crates: InstancedMesh;
  readonly #shots = instances(new SphereGeometry(1, 14, 10), new MeshBasicMaterial(), 64);
  readonly #ballMeshes = new Map<number, Mesh<SphereGeometry, MeshStandardMaterial>>();
  #actors = new Map<number, Actor>();

  constructor(match: ArenaMatch, sparks: Sparks, quality: Quality) {
    this.#match = match;
    this.#sparks = sparks;
    this.#quality = quality;
    this.#crates = instances(
      quality === "high" ? new RoundedBoxGeometry(1, 1, 1, 1, 0.06) : new BoxGeometry(),
      new MeshLambertMaterial({ map: crateTexture() }),
      match.world.keys("crate").length,
    );
    this.group.add(this.#crates, this.#shots);
  }

  /** With `tinting`, colour shows what the last rollback solved again and nothing else. */
  update(seconds: number, tinting: boolean): void {
    const { count, ids, positions, rotations, solvedAgain } = this.#match.poses;
    const present = new Map<number, Actor>();
    this.#crates.count = 0;
    this.#shots.count = 0;
    this.balls.clear();
    for (const mesh of this.#ballMeshes.values()) mesh.visible = false;
    for (let i = 0; i < count; i++) {
      const id = ids[i];
      const actor = this.#actors.get(id) ?? this.#cast(id);
      present.set(id, actor);
      actor.object.position.fromArray(positions, 3 * i);
      actor.object.quaternion.fromArray(rotations, 4 * i);
      const tint = tinting ? (solvedAgain[i] ? SOLVED_AGAIN : LEFT_ALONE) : undefined;
      this.#draw(id, actor, seconds, tint);
    }
    this.#actors = present;
  }

  #draw(id: BodyId, actor: Actor, seconds: number, tint: Color | undefined): void {
    const { object, colour, slot } = actor;
    if (actor.kind === "crate") {
      append(this.#crates, object, tint ?? this.#crateColour(id, colour));
    } else if (actor.kind === "shot") {
      append(this.#shots, object, tint ?? colour);
      this.#leaveTrail(actor, seconds, 0.22);
    } else if (actor.kind === "ball") {
      const { material } = Object.assign(this.#ballMesh(slot), { visible: true });
      material.emissive.copy(tint === SOLVED_AGAIN ? tint : colour);
      material.emissiveIntensity = tint === SOLVED_AGAIN ? 0.7 : 0.15;
      this.balls.set(slot, object.position);
      this.#leaveTrail(actor, seconds, 0.4);
    }
  }

  /** A wooden crate wears the colour of whoever would be paid for it, and fades with the claim. */
  #crateColour(id: BodyId, own: Color): Color {
    const touch = own === GOLD ? undefined : this.#match.world.get("touch", id);
    const fresh = touch ? 1 - (this.#match.world.tick - touch.at) / CREDIT_TICKS : 0;
    if (!touch || fresh <= 0) return own;
    // Paler than the player's ball, which has to stand out among its crates.
    const claimed = new Color(colourOf(touch.player)).lerp(WHITE, 0.22);
    return claimed.lerp(own, Math.max(0, 1 - 2 * fresh));
  }

  #leaveTrail(actor: Actor, seconds: number, size: number): void {
    const { position } = actor.object;
    if (actor.previous && position.y > 0) {
      const fast = actor.previous.distanceTo(position) > DASHING_SPEED * seconds;
      if (fast) this.#sparks.trail(actor.previous, position, actor.colour, size);
    }
    actor.previous = position.clone();
  }

  #ballMesh(slot: number): Mesh<SphereGeometry, MeshStandardMaterial> {
    let mesh = this.#ballMeshes.get(slot);
    if (!mesh) {
      const skin = new MeshStandardMaterial({ map: ballTexture(colourOf(slot)), roughness: 0.28 });
      mesh = new Mesh(new SphereGeometry(1, 28, 18), skin);
      this.group.add(Object.assign(mesh, { castShadow: true, receiveShadow: true }));
      this.#ballMeshes.set(slot, mesh);
    }
    return mesh;
  }

  /** Works out what a new body is, from its components. */
  #cast(id: BodyId): Actor {
    const { shape } = this.#match.world.shape({ body: id, index: 0 });
    if (!shape) throw new Error(`body ${id} has no shape`);
    const crate = this.#match.world.get("crate", id);
    if (crate) {
      const colour = crate.points > 1 ? GOLD : WOODS[(id + (id >> 2)) % WOODS.length];
      return { kind: "crate", object: sized(new Object3D(), shape), colour, slot: 0 };
    }
    const ball = this.#match.world.get("ball", id);
    const slot = (ball ?? this.#match.world.get("shot", id))?.player;
    if (slot !== undefined) {
      const object = sized(ball ? this.#ballMesh(slot) : new Object3D(), shape);
      return { kind: ball ? "ball" : "shot", object, colour: new Color(colourOf(slot)), slot };
    }
    const object = fixture(shape, this.#quality);
    this.group.add(object);
    return { kind: "fixture", object, colour: new Color(), slot: 0 };
  }
}
