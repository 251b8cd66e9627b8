// The scene, and a camera that orbits and flies. It draws only when something has changed.
import * as THREE from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import type { Position, Ray, Replay } from "../src/index.ts";
import { isTyping } from "./dom.ts";

/** The middle of the view is that of the space above the controls. */
const FOOTER_PIXELS = 130;
const FLIGHT: Record<string, Position> = {
  KeyW: [0, 0, -1],
  KeyS: [0, 0, 1],
  KeyA: [-1, 0, 0],
  KeyD: [1, 0, 0],
  KeyQ: [0, -1, 0],
  KeyE: [0, 1, 0],
};

export class Stage {
  readonly scene = new THREE.Scene();
  readonly canvas: HTMLCanvasElement;
  onFrame = (): void => {};
  readonly #camera = new THREE.PerspectiveCamera(50);
  readonly #sun = new THREE.DirectionalLight("#fff0d8", 2.4);
  readonly #renderer: THREE.WebGLRenderer;
  readonly #controls: OrbitControls;
  readonly #keys = new Set<string>();
  #stale = true;
  #drawnAt = 0;

  constructor(canvas: HTMLCanvasElement) {
    this.canvas = canvas;
    this.#renderer = new THREE.WebGLRenderer({ canvas, antialias: true, alpha: true });
    this.#renderer.shadowMap.enabled = true;
    this.#renderer.toneMapping = THREE.NeutralToneMapping;
    this.#controls = new OrbitControls(this.#camera, canvas);
    this.#controls.addEventListener("change", () => this.invalidate());
    this.#sun.castShadow = true;
    this.#sun.shadow.mapSize.set(2048, 2048);
    this.scene.add(
      this.#sun,
      this.#sun.target,
      new THREE.HemisphereLight("#d6e6ff", "#7a7078", 1.5),
    );

    addEventListener("resize", () => this.#fit());
    addEventListener("keydown", (event) => {
      if (!isTyping(event) && !event.ctrlKey && !event.metaKey) this.#keys.add(event.code);
    });
    addEventListener("keyup", ({ code }) => this.#keys.delete(code));
    addEventListener("blur", () => this.#keys.clear());
    this.#fit();
    this.#renderer.setAnimationLoop((now) => this.#draw(now));
  }

  invalidate(): void {
    this.#stale = true;
  }

  /** Looks at where most of the bodies are. */
  frame({ poses }: Replay<unknown>): void {
    const points = Array.from({ length: poses.count }, (_, index) =>
      new THREE.Vector3().fromArray(poses.positions, 3 * index),
    );
    const share = (values: number[], part: number) =>
      values.sort((a, b) => a - b)[Math.floor(values.length * part)] ?? 0;
    const middle = (axis: "x" | "y" | "z") => {
      const values = points.map((point) => point[axis]);
      return (share(values, 0.1) + share(values, 0.9)) / 2;
    };
    const centre = new THREE.Vector3(middle("x"), middle("y"), middle("z"));
    const distances = points.map((point) => point.distanceTo(centre));
    const reach = Math.max(share(distances, 0.9), 10);
    this.#controls.target.copy(centre);
    this.#camera.position.set(0.8, 1.5, 2.2).multiplyScalar(reach).add(centre);
    this.#controls.update();
  }

  /** Moves the camera so that it looks at a point from the same side as before. */
  centreOn(point: Position): void {
    this.#shift(new THREE.Vector3(...point).sub(this.#controls.target));
  }

  rayAt({ clientX, clientY }: MouseEvent): Ray {
    const caster = new THREE.Raycaster();
    const at = new THREE.Vector2((2 * clientX) / innerWidth - 1, 1 - (2 * clientY) / innerHeight);
    caster.setFromCamera(at, this.#camera);
    const { origin, direction } = caster.ray;
    return { origin: origin.toArray(), direction: direction.toArray(), maxDistance: 100_000 };
  }

  #shift(by: THREE.Vector3): void {
    if (by.lengthSq() === 0) return;
    this.#camera.position.add(by);
    this.#controls.target.add(by);
    this.#controls.update();
  }

  #fit(): void {
    this.#renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
    this.#renderer.setSize(innerWidth, innerHeight, false);
    this.#camera.setViewOffset(
      innerWidth,
      innerHeight,
      0,
      FOOTER_PIXELS / 2,
      innerWidth,
      innerHeight,
    );
    this.invalidate();
  }

  #draw(now: number): void {
    const seconds = Math.min((now - this.#drawnAt) / 1000, 0.1);
    const distance = Math.max(this.#controls.getDistance(), 1);
    this.#drawnAt = now;
    for (const way of [...this.#keys].flatMap((key) => (FLIGHT[key] ? [FLIGHT[key]] : []))) {
      const by = new THREE.Vector3(...way).multiplyScalar(seconds * distance);
      this.#shift(way[1] === 0 ? by.applyQuaternion(this.#camera.quaternion) : by);
    }
    this.onFrame();
    if (!this.#stale) return;
    this.#stale = false;
    this.#scaleTo(distance);
    this.#renderer.render(this.scene, this.#camera);
  }

  /** Depth and shadows have their precision where the camera is looking. */
  #scaleTo(distance: number): void {
    const { position, target, shadow } = this.#sun;
    const reach = Math.max(distance, 10);
    Object.assign(this.#camera, { near: distance / 200, far: reach * 200 });
    this.#camera.updateProjectionMatrix();
    target.position.copy(this.#controls.target);
    position.set(-0.6, 1, 0.45).multiplyScalar(reach).add(target.position);
    Object.assign(shadow.camera, { left: -reach, right: reach, top: reach, bottom: -reach });
    Object.assign(shadow.camera, { far: 4 * reach }).updateProjectionMatrix();
    shadow.normalBias = reach / 400;
  }
}
