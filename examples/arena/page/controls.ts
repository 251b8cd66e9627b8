// Turns the keyboard and the mouse into the game's input.
import { type Camera, Plane, Raycaster, Vector2, Vector3 } from "three";
import type { Arena } from "./schema.ts";

// Physical keys, so that they sit in the same place on every layout.
const KEYS = {
  up: ["KeyW", "ArrowUp"],
  down: ["KeyS", "ArrowDown"],
  left: ["KeyA", "ArrowLeft"],
  right: ["KeyD", "ArrowRight"],
  dash: ["Space"],
  fire: ["KeyF"],
};
const GAME_KEYS = new Set(Object.values(KEYS).flat());
const MOUSE = "Mouse";
const BALL_HEIGHT = new Plane(new Vector3(0, 1, 0), -0.9);

export class Controls {
  readonly #camera: Camera;
  readonly #held = new Set<string>();
  /** Pressed since the last read, so that a tap between two frames counts. */
  readonly #tapped = new Set<string>();
  readonly #pointer = new Vector2();
  readonly #ray = new Raycaster();

  constructor(canvas: HTMLCanvasElement, camera: Camera) {
    this.#camera = camera;
    addEventListener("keydown", (event) => {
      if (!GAME_KEYS.has(event.code) || event.ctrlKey || event.metaKey || event.altKey) return;
      if (event.target instanceof HTMLButtonElement) return;
      event.preventDefault();
      this.#press(event.code);
    });
    addEventListener("keyup", (event) => this.#held.delete(event.code));
    addEventListener("pointermove", (event) => this.#point(event));
    canvas.addEventListener("pointerdown", (event) => {
      this.#point(event);
      if (event.button === 0) this.#press(MOUSE);
    });
    addEventListener("pointerup", () => this.#held.delete(MOUSE));
    addEventListener("pointercancel", () => this.#held.delete(MOUSE));
    // A key released in another window sends no keyup here.
    addEventListener("blur", () => this.#held.clear());
  }

  /** `ball` is where the player's own ball is drawn, which the mouse aims from. */
  read(ball: Vector3): Arena["input"] {
    const down = (codes: string[]) => codes.some((c) => this.#held.has(c) || this.#tapped.has(c));
    const right = Number(down(KEYS.right)) - Number(down(KEYS.left));
    const ahead = Number(down(KEYS.up)) - Number(down(KEYS.down));
    const view = this.#camera.getWorldDirection(new Vector3());
    const move = new Vector2(view.x * ahead - view.z * right, view.z * ahead + view.x * right);
    // The aim stays zero unless it is used: every change of input makes the others roll back.
    const aim = down([MOUSE]) ? this.#aimFrom(ball) : new Vector2();
    const input = {
      move: move.normalize().toArray(),
      aim: aim.normalize().toArray(),
      dash: down(KEYS.dash),
      fire: down([...KEYS.fire, MOUSE]),
    };
    this.#tapped.clear();
    return input;
  }

  #press(code: string): void {
    this.#held.add(code);
    this.#tapped.add(code);
  }

  #point({ clientX, clientY }: PointerEvent): void {
    this.#pointer.set((clientX / innerWidth) * 2 - 1, 1 - (clientY / innerHeight) * 2);
  }

  #aimFrom(ball: Vector3): Vector2 {
    this.#ray.setFromCamera(this.#pointer, this.#camera);
    const target = this.#ray.ray.intersectPlane(BALL_HEIGHT, new Vector3()) ?? ball;
    return new Vector2(target.x - ball.x, target.z - ball.z);
  }
}
