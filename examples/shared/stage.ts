// A three.js renderer with a sky, a sun and a camera.
import type { Match } from "retick";
import { debugThree } from "retick/three";
import * as THREE from "three";
import { lowQuality, query } from "./join.ts";

export class Stage {
  readonly scene = new THREE.Scene();
  readonly camera = new THREE.PerspectiveCamera(70, 1, 0.1, 400);
  readonly renderer = new THREE.WebGLRenderer({ antialias: !lowQuality, alpha: true });

  /** Shadows fall within `reach` metres of the origin. The sky is the page's background. */
  constructor(haze: string, reach: number) {
    const sun = new THREE.DirectionalLight("#fff0d8", 2.6);
    sun.position.set(-0.6, 1, 0.45).multiplyScalar(reach * 1.2);
    sun.castShadow = true;
    sun.shadow.mapSize.set(2048, 2048);
    sun.shadow.normalBias = reach / 400;
    Object.assign(sun.shadow.camera, {
      left: -reach,
      right: reach,
      top: reach,
      bottom: -reach,
      far: 4 * reach,
    });
    this.scene.add(sun, new THREE.HemisphereLight("#d6e6ff", "#9a8478", 1.6));
    this.scene.fog = new THREE.Fog(haze, reach, 6 * reach);
    this.renderer.shadowMap.enabled = !lowQuality;
    this.renderer.toneMapping = THREE.NeutralToneMapping;
    document.body.prepend(this.renderer.domElement);
    addEventListener("resize", () => this.#fit());
    this.#fit();
  }

  /** `frame` runs after each update of the match, and before it is drawn. */
  play<R>(match: Match<R>, frame: (seconds: number) => void): void {
    if (query.has("debug")) debugThree(match, this.scene);
    let last = performance.now();
    this.renderer.setAnimationLoop(() => {
      const now = performance.now();
      match.update();
      frame(Math.min((now - last) / 1000, 0.1));
      last = now;
      this.renderer.render(this.scene, this.camera);
    });
  }

  #fit(): void {
    this.renderer.setPixelRatio(lowQuality ? 0.5 : Math.min(devicePixelRatio, 2));
    this.renderer.setSize(innerWidth, innerHeight);
    this.camera.aspect = innerWidth / innerHeight;
    this.camera.updateProjectionMatrix();
  }
}

/** A mesh that casts and takes shadows. */
export function part(
  geometry: THREE.BufferGeometry,
  color: string,
  x = 0,
  y = 0,
  z = 0,
): THREE.Mesh {
  const mesh = new THREE.Mesh(geometry, new THREE.MeshStandardMaterial({ color, roughness: 0.55 }));
  mesh.position.set(x, y, z);
  mesh.castShadow = mesh.receiveShadow = true;
  return mesh;
}
