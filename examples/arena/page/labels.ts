// Text that sits on things in the scene: players' names, and points as they are won.
import { type Camera, Vector3 } from "three";
import { byId, make } from "./dom.ts";
import { colourOf, nameOf } from "./players.ts";
import type { ArenaMatch } from "./schema.ts";

const POINTS_SECONDS = 1.3;

interface Points {
  element: HTMLElement;
  position: Vector3;
  age: number;
}

export class Labels {
  readonly #layer = byId("labels", HTMLElement);
  readonly #camera: Camera;
  readonly #tags = new Map<number, HTMLElement>();
  readonly #points = new Map<string, Points>();

  constructor(camera: Camera) {
    this.#camera = camera;
  }

  showPoints(key: string, slot: number, points: number, position: Vector3): void {
    this.withdrawPoints(key);
    const element = this.#add("points", slot);
    element.textContent = `+${points}`;
    element.style.fontSize = points > 1 ? "2.2rem" : "";
    this.#points.set(key, { element, position, age: 0 });
  }

  withdrawPoints(key: string): void {
    this.#points.get(key)?.element.remove();
    this.#points.delete(key);
  }

  /** `balls` is where each player's ball is drawn, by slot. */
  update(match: ArenaMatch, balls: ReadonlyMap<number, Vector3>, seconds: number): void {
    for (const [slot, tag] of this.#tags) tag.hidden = !balls.has(slot);
    for (const [slot, ball] of balls) {
      const tag = this.#tags.get(slot) ?? this.#add("tag", slot);
      this.#tags.set(slot, tag);
      const name = nameOf(match, slot);
      if (tag.textContent !== name) tag.textContent = name;
      tag.hidden = ball.y < -1;
      this.#place(tag, ball, 1.5);
    }
    for (const [key, points] of this.#points) {
      points.age += seconds / POINTS_SECONDS;
      points.element.style.opacity = String(3 * (1 - points.age));
      this.#place(points.element, points.position, 2 + 3 * points.age);
      if (points.age > 1) this.withdrawPoints(key);
    }
  }

  #add(kind: string, slot: number): HTMLElement {
    const element = make("div", "", `label ${kind}`);
    element.style.setProperty("--colour", colourOf(slot));
    return this.#layer.appendChild(element);
  }

  #place(element: HTMLElement, at: Vector3, above: number): void {
    const { x, y } = new Vector3(at.x, at.y + above, at.z).project(this.#camera);
    element.style.transform = `translate(${(1 + x) * 50}vw, ${(1 - y) * 50}vh)`;
  }
}
