// Trails and bursts. They are decoration, and no part of the match.
import {
  Color,
  type ColorRepresentation,
  DynamicDrawUsage,
  IcosahedronGeometry,
  InstancedMesh,
  Matrix4,
  MeshBasicMaterial,
  Vector3,
} from "three";

const CAPACITY = 800;
/** A longer jump between two frames is a correction or a stall, and no motion to show. */
const LONGEST_TRAIL_STEP = 2;

interface Spark {
  position: Vector3;
  velocity: Vector3;
  colour: Color;
  size: number;
  lifetime: number;
  age: number;
}

export class Sparks {
  readonly mesh = new InstancedMesh(
    new IcosahedronGeometry(1, 0),
    new MeshBasicMaterial({ toneMapped: false }),
    CAPACITY,
  );
  #live: Spark[] = [];

  constructor() {
    this.mesh.instanceMatrix.setUsage(DynamicDrawUsage);
    this.mesh.setColorAt(0, new Color());
    this.mesh.frustumCulled = false;
  }

  burst(at: Vector3, colour: ColorRepresentation, count: number): void {
    for (let i = 0; i < count; i++) {
      const velocity = new Vector3().randomDirection().multiplyScalar(2 + 3 * Math.random());
      velocity.y += 4;
      this.#add(at, velocity, colour, 0.2, 0.7);
    }
  }

  /** Lays sparks by distance, so that a trail looks the same at any frame rate. */
  trail(from: Vector3, to: Vector3, colour: ColorRepresentation, size: number): void {
    const distance = from.distanceTo(to);
    if (distance > LONGEST_TRAIL_STEP) return;
    const count = Math.round(distance / 0.2);
    for (let i = 0; i < count; i++) {
      const at = to.clone().lerp(from, i / count);
      this.#add(at, new Vector3().randomDirection().multiplyScalar(0.8), colour, size, 0.25);
    }
  }

  update(seconds: number): void {
    const matrix = new Matrix4();
    this.#live = this.#live.filter((spark) => spark.age < spark.lifetime);
    this.#live.forEach((spark, i) => {
      const size = spark.size * (1 - spark.age / spark.lifetime);
      this.mesh.setMatrixAt(i, matrix.makeScale(size, size, size).setPosition(spark.position));
      this.mesh.setColorAt(i, spark.colour);
      spark.position.addScaledVector(spark.velocity, seconds);
      spark.age += seconds;
    });
    this.mesh.count = this.#live.length;
    this.mesh.instanceMatrix.needsUpdate = true;
    if (this.mesh.instanceColor) this.mesh.instanceColor.needsUpdate = true;
  }

  #add(at: Vector3, velocity: Vector3, tint: ColorRepresentation, size: number, lifetime: number) {
    if (this.#live.length === CAPACITY) return;
    const colour = new Color(tint).offsetHSL(0, 0, 0.15 * Math.random());
    this.#live.push({ position: at.clone(), velocity, colour, size, lifetime, age: 0 });
  }
}
