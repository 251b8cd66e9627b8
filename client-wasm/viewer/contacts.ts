// Draws each contact as a dot with its normal, through whatever is in front of it.
import * as THREE from "three";
import type { Queries } from "../src/index.ts";

const NORMAL_LENGTH = 0.35;
/** In a larger world, only the contacts of awake bodies are drawn. */
const MOST_BODIES = 2000;

export class Contacts {
  readonly #dots = new THREE.Points(
    new THREE.BufferGeometry(),
    new THREE.PointsMaterial({
      color: "#ff3d6e",
      size: 5,
      sizeAttenuation: false,
      depthTest: false,
    }),
  );
  readonly #normals = new THREE.LineSegments(
    new THREE.BufferGeometry(),
    new THREE.LineBasicMaterial({ color: "#ffffff", depthTest: false }),
  );

  constructor(scene: THREE.Scene) {
    for (const part of [this.#normals, this.#dots]) {
      part.renderOrder = 1;
      scene.add(part);
    }
  }

  /** With no world, it draws nothing. */
  show(world: Queries | undefined): void {
    const dots: number[] = [];
    const lines: number[] = [];
    const all = world?.bodies() ?? [];
    const bodies = new Set(all.length > MOST_BODIES ? world?.awakeBodies() : all);
    for (const body of bodies) {
      for (const { other, point, normal } of world?.contacts(body) ?? []) {
        if (other.body > body && bodies.has(other.body)) continue;
        dots.push(...point);
        lines.push(...point, ...point.map((value, axis) => value + normal[axis] * NORMAL_LENGTH));
      }
    }
    this.#fill(this.#dots, dots);
    this.#fill(this.#normals, lines);
  }

  dispose(): void {
    for (const part of [this.#dots, this.#normals]) {
      part.removeFromParent();
      part.geometry.dispose();
      part.material.dispose();
    }
  }

  #fill(part: THREE.Points | THREE.LineSegments, positions: number[]): void {
    part.geometry.dispose();
    part.geometry = new THREE.BufferGeometry();
    part.geometry.setAttribute("position", new THREE.Float32BufferAttribute(positions, 3));
    part.visible = positions.length > 0;
  }
}
