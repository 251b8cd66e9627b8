// Pool: every body that is drawn with one mesh, as one InstancedMesh.
import {
  Color,
  DynamicDrawUsage,
  InstancedMesh,
  Matrix4,
  type Mesh,
  type Object3D,
  Quaternion,
  Vector3,
} from "three";
import type { Figure } from "../draw/mirror.ts";

const ONE = new Vector3(1, 1, 1);
const [position, rotation, matrix, colour] = [
  new Vector3(),
  new Quaternion(),
  new Matrix4(),
  new Color(),
];

export class Pool {
  readonly #template: Mesh;
  readonly #parent: Object3D;
  /** The last takes the place of one that goes, so the instances have no gaps. */
  readonly #members: { at: number }[] = [];
  #mesh: InstancedMesh;

  /** The template's own position, rotation and scale place it within its body. */
  constructor(template: Mesh, parent: Object3D) {
    template.updateMatrix();
    this.#template = template;
    this.#parent = parent;
    this.#mesh = this.#makeMesh(8);
  }

  get size(): number {
    return this.#members.length;
  }

  add(tint: string | number, removed?: () => void): Figure {
    if (this.size === this.#mesh.instanceMatrix.count) this.#grow();
    const member = { at: this.size };
    this.#mesh.count = this.#members.push(member);
    this.#paint(member.at, colour.set(tint));
    return {
      place: ({ positions, rotations }, index) => {
        matrix.compose(
          position.fromArray(positions, 3 * index),
          rotation.fromArray(rotations, 4 * index),
          ONE,
        );
        this.#place(member.at, matrix.multiply(this.#template.matrix));
      },
      remove: () => {
        this.#fill(member.at);
        removed?.();
      },
    };
  }

  dispose(): void {
    this.#mesh.removeFromParent().dispose();
  }

  #fill(gap: number): void {
    const last = this.#members.pop() as { at: number };
    this.#mesh.count = this.size;
    if (last.at === gap) return;
    this.#mesh.getMatrixAt(last.at, matrix);
    this.#mesh.getColorAt(last.at, colour);
    this.#place(gap, matrix);
    this.#paint(gap, colour);
    this.#members[gap] = Object.assign(last, { at: gap });
  }

  #place(at: number, pose: Matrix4): void {
    this.#mesh.setMatrixAt(at, pose);
    this.#mesh.instanceMatrix.needsUpdate = true;
    this.#mesh.boundingSphere = null; // A Raycaster works it out again.
  }

  #paint(at: number, tint: Color): void {
    this.#mesh.setColorAt(at, tint);
    if (this.#mesh.instanceColor) this.#mesh.instanceColor.needsUpdate = true;
  }

  #makeMesh(capacity: number): InstancedMesh {
    const { geometry, material, castShadow, receiveShadow, renderOrder, name } = this.#template;
    const mesh = new InstancedMesh(geometry, material, capacity);
    // Culling would need bounds that follow every instance.
    Object.assign(mesh, {
      castShadow,
      receiveShadow,
      renderOrder,
      name,
      frustumCulled: false,
      count: 0,
    });
    mesh.instanceMatrix.setUsage(DynamicDrawUsage);
    mesh.setColorAt(0, colour.set(0xffffff));
    this.#parent.add(mesh);
    return mesh;
  }

  #grow(): void {
    const full = this.#mesh;
    const larger = this.#makeMesh(2 * this.size);
    larger.instanceMatrix.array.set(full.instanceMatrix.array);
    larger.instanceColor?.array.set(full.instanceColor?.array ?? []);
    this.dispose();
    this.#mesh = larger;
  }
}
