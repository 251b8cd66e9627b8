// Text that sits on things in the scene: players' names, and points as they are won.
import { type Camera, Vector3 } from "three";
import { byId, make } from "./dom.ts";
import { colourOf, nameOf } from "./players.ts";
import type { ArenaMatch } from "./schema.ts";

const POINTS_SECONDS = 1.3;

interface Tally {
  element: HTMLElement;
  slot: number;
  position: Vector3;
  /** By event, so that a cancelled one can be taken out again. */
  parts: Map<string, number>;
  /** From 0 to 1. */
  age: number;
}

function showTotal({ element, parts }: Tally): void {
  const total = [...parts.values()].reduce((sum, points) => sum + points, 0);
  element.textContent = total > 0 ? `+${total}` : "";
  element.style.fontSize = `${1.4 + Math.min(total, 12) / 12}rem`;
}

export class Labels {
  readonly #layer = byId("labels", HTMLElement);
  readonly #camera: Camera;
  readonly #tags = new Map<number, HTMLElement>();
  #tallies: Tally[] = [];

  constructor(camera: Camera) {
    this.#camera = camera;
  }

  /** Points that a player wins close together add up in one label. */
  showPoints(key: string, slot: number, points: number, position: Vector3): void {
    let tally = this.#tallies.find(
      (other) => other.slot === slot && other.age < 0.6 && other.position.distanceTo(position) < 10,
    );
    if (!tally) {
      tally = { element: this.#add("points", slot), slot, position, parts: new Map(), age: 0 };
      this.#tallies.push(tally);
    }
    tally.parts.set(key, points);
    tally.age = Math.min(tally.age, 0.2);
    showTotal(tally);
  }

  withdrawPoints(key: string): void {
    for (const tally of this.#tallies) {
      if (tally.parts.delete(key)) showTotal(tally);
    }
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
    for (const tally of this.#tallies) {
      tally.age += seconds / POINTS_SECONDS;
      tally.element.style.opacity = String(5 * (1 - tally.age));
      this.#place(tally.element, tally.position, 2 + 2 * tally.age);
      if (tally.age > 1) tally.element.remove();
    }
    this.#tallies = this.#tallies.filter(({ age }) => age <= 1);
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
