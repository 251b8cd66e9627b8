// The body that was clicked: outlined in the scene, with its records beside it.
import * as THREE from "three";
import { shapesOf, surfaceOf } from "../src/draw/surfaces.ts";
import type { BodyId, BodyRecord, Replay } from "../src/index.ts";
import { byId, element, setText } from "./dom.ts";
import type { Stage } from "./stage.ts";

/** A press that moves further than this is the camera's. */
const CLICK_PIXELS = 4;
/** The ground can have thousands of contacts. */
const MOST_RECORDS = 100;

export class Inspector {
  readonly #replay: Replay<unknown>;
  readonly #stage: Stage;
  readonly #outline = new THREE.LineSegments(
    new THREE.BufferGeometry(),
    new THREE.LineBasicMaterial({ color: "#ffffff", depthTest: false }),
  );
  /** Kept from tick to tick, so that one that is open stays open. */
  #sections = new Map<string, HTMLDetailsElement>();
  #body: BodyId | undefined;

  constructor(replay: Replay<unknown>, stage: Stage, signal: AbortSignal) {
    this.#replay = replay;
    this.#stage = stage;
    this.#outline.renderOrder = 1;
    stage.scene.add(this.#outline);
    let pressed: PointerEvent | undefined;
    stage.canvas.addEventListener("pointerdown", (event) => (pressed = event), { signal });
    const pick = (event: MouseEvent) => {
      if (pressed && Math.hypot(event.x - pressed.x, event.y - pressed.y) < CLICK_PIXELS) {
        this.#select(replay.world.castRay(stage.rayAt(event))?.shape.body);
      }
    };
    stage.canvas.addEventListener("click", pick, { signal });
    addEventListener("keydown", ({ key }) => key === "Escape" && this.#select(), { signal });
    signal.addEventListener("abort", () => {
      this.#select();
      this.#outline.removeFromParent();
    });
  }

  followBody(): void {
    const position = this.#body && this.#replay.poses.position(this.#body);
    this.#outline.visible = Boolean(position);
    if (!this.#body || !position) return;
    this.#outline.position.fromArray(position);
    this.#outline.quaternion.fromArray(this.#replay.poses.rotation(this.#body) ?? [0, 0, 0, 1]);
    if (byId<HTMLInputElement>("follow").checked) this.#stage.centreOn(position);
  }

  showRecords(): void {
    const body = this.#body;
    byId("inspector").hidden = !body;
    if (!body) return;
    const { simulated } = this.#replay;
    // The track has no engine records of its own: these would be those of its stand-in.
    const records = simulated ? this.#replay.records(body) : this.#trackRecords(body);
    const id = `${Math.floor(body / 2 ** 32)}:${body % 2 ** 32}`;
    const share =
      records.length > MOST_RECORDS ? `, ${MOST_RECORDS} of ${records.length} records` : "";
    setText(byId("body"), `Body ${id}${records.length > 0 ? share : " is not in this tick"}`);
    const isContact = ({ record }: BodyRecord) => Number(record.startsWith("$contact"));
    records.sort((a, b) => isContact(a) - isContact(b));
    const sections = records.slice(0, MOST_RECORDS).map((record) => this.#section(record));
    this.#sections = new Map(sections);
    const list = byId("records");
    const wanted = [...this.#sections.values()];
    if (list.childElementCount !== wanted.length || wanted.some((e, i) => list.children[i] !== e)) {
      list.replaceChildren(...wanted);
    }
  }

  #trackRecords(body: BodyId): BodyRecord[] {
    const { world } = this.#replay;
    if (!world.contains(body)) return [];
    const { type, position, rotation } = world.body(body);
    const fields = Object.entries({ position, rotation }).map(([name, numbers]) => {
      return { name, value: `(${numbers.map((number) => number.toFixed(3)).join(", ")})` };
    });
    const components = this.#replay.records(body).filter(({ record }) => !record.startsWith("$"));
    return [{ record: "pose", key: type, fields }, ...components];
  }

  #section({ record, key, fields }: BodyRecord): [string, HTMLDetailsElement] {
    const title = `${record} ${key}`;
    let section = this.#sections.get(title);
    if (!section) {
      const rows = fields.flatMap(({ name }) => [element("dt", name), element("dd")]);
      section = element("details", element("summary", title), element("dl", ...rows));
      section.open = record === "$motion" || !record.startsWith("$");
    }
    for (const [i, cell] of section.querySelectorAll("dd").entries())
      setText(cell, fields[i].value);
    return [title, section];
  }

  #select(body?: BodyId): void {
    const { world } = this.#replay;
    const surface = new THREE.BufferGeometry();
    const { positions } = surfaceOf(world, body ? shapesOf(world, body, true) : []);
    surface.setAttribute("position", new THREE.BufferAttribute(positions, 3));
    this.#outline.geometry.dispose();
    this.#outline.geometry = new THREE.EdgesGeometry(surface, 10);
    this.#body = body;
    this.showRecords();
    this.followBody();
    this.#stage.invalidate();
  }
}
