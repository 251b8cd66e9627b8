// The renderer, the light and the camera.
import {
  DirectionalLight,
  HemisphereLight,
  NeutralToneMapping,
  PerspectiveCamera,
  Scene,
  Vector3,
  WebGLRenderer,
} from "three";
import { skyTexture } from "./textures.ts";

/** "low" is for machines with no GPU: half the resolution and no shadows. */
export type Quality = "high" | "low";

const CAMERA_OFFSET = new Vector3(26, 32, 42);
const FOCUS_HEIGHT = -3;
/** How far the camera leans from the platform's middle toward the player. */
const FOLLOW = 0.25;

function makeSun(): DirectionalLight {
  const sun = new DirectionalLight("#ffe6c4", 3.3);
  sun.position.set(-24, 30, 22);
  sun.castShadow = true;
  sun.shadow.mapSize.set(2048, 2048);
  sun.shadow.radius = 2.5;
  sun.shadow.normalBias = 0.05;
  Object.assign(sun.shadow.camera, { left: -28, right: 28, top: 24, bottom: -24, far: 90 });
  return sun;
}

export class Stage {
  readonly scene = new Scene();
  readonly camera = new PerspectiveCamera(32, 1, 5, 400);
  readonly #renderer: WebGLRenderer;
  readonly #focus = new Vector3(0, FOCUS_HEIGHT, 0);

  constructor(canvas: HTMLCanvasElement, quality: Quality) {
    const high = quality === "high";
    this.#renderer = new WebGLRenderer({ canvas, antialias: high });
    this.#renderer.shadowMap.enabled = high;
    this.#renderer.toneMapping = NeutralToneMapping;

    const afterglow = new DirectionalLight("#ff8fb8", 0.9);
    afterglow.position.set(25, 8, -20);
    this.scene.add(makeSun(), afterglow, new HemisphereLight("#d2d6ff", "#b07a9c", 1.5));
    this.scene.background = skyTexture();

    const resize = () => {
      this.#renderer.setPixelRatio(high ? Math.min(devicePixelRatio, 2) : 0.5);
      this.#renderer.setSize(innerWidth, innerHeight, false);
      this.camera.aspect = innerWidth / innerHeight;
      // A narrow window sees the same width of the platform as a wide one.
      this.camera.zoom = Math.min(1, this.camera.aspect / 1.6);
      this.camera.updateProjectionMatrix();
    };
    addEventListener("resize", resize);
    resize();
    this.follow(new Vector3(), 0);
  }

  follow(ball: Vector3, seconds: number): void {
    const wanted = new Vector3(ball.x * FOLLOW, FOCUS_HEIGHT, ball.z * FOLLOW).clampLength(0, 9);
    this.#focus.lerp(wanted, 1 - Math.exp(-3 * seconds));
    this.camera.position.copy(this.#focus).add(CAMERA_OFFSET);
    this.camera.lookAt(this.#focus);
    this.camera.updateMatrixWorld();
  }

  draw(): void {
    this.#renderer.render(this.scene, this.camera);
  }
}
