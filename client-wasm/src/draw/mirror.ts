// Mirror: keeps a figure for each of a match's bodies, whatever draws them.
import type { BodyId } from "../generated/base.ts";
import type { Match } from "../match/match.ts";
import type { Poses } from "../match/poses.ts";
import type { Queries } from "../queries.ts";
import type { Replay } from "../replay/replay.ts";
import type { LevelNode } from "../rules/level.ts";

/** What is drawn for one body. */
export interface Figure {
  /** `index` is the body's place in `poses`. */
  place(poses: Readonly<Poses>, index: number): void;
  remove(): void;
}

/** A game in C++ has no prefabs and no level. */
export interface Drawable extends Queries {
  prefabOf?(body: BodyId): string | undefined;
  nodeOf?(body: BodyId): LevelNode | undefined;
}

interface Entry {
  figure: Figure | undefined;
  /** A rollback can give a predicted body's id to a body of another kind. */
  kind: string;
  bornAt: number;
}

export const shapeKey = (shape: unknown): string =>
  JSON.stringify(shape, (_, value) => (typeof value === "bigint" ? String(value) : value));

export class Mirror<R> {
  readonly #match: Match<R> | Replay<R>;
  readonly #world: Drawable;
  readonly #make: (body: BodyId, world: Drawable) => Figure | undefined;
  readonly #entries = new Map<BodyId, Entry>();
  /** Those whose making the room has not confirmed. */
  readonly #unsure = new Set<BodyId>();
  readonly #stop: () => void;
  #version = -1;
  #rollbacks = 0;
  #jumps = 0;

  constructor(
    match: Match<R> | Replay<R>,
    make: (body: BodyId, world: Drawable) => Figure | undefined,
  ) {
    this.#match = match;
    this.#world = match.world;
    this.#make = make;
    this.#follow();
    this.#stop = match.onUpdate(() => this.#follow());
  }

  figureOf(body: BodyId): Figure | undefined {
    return this.#entries.get(body)?.figure;
  }

  refresh(body: BodyId): void {
    this.#remove(body);
    const index = this.#match.poses.indexOf(body);
    if (index >= 0) this.#add(body, index);
  }

  dispose(): void {
    this.#stop();
    for (const body of this.#entries.keys()) this.#remove(body);
  }

  #follow(): void {
    const { poses } = this.#match;
    if (poses.version !== this.#version) this.#followIds(poses);
    this.#checkKinds();
    for (const index of poses.moved) this.figureOf(poses.ids[index])?.place(poses, index);
  }

  #followIds(poses: Readonly<Poses>): void {
    this.#version = poses.version;
    for (const body of this.#entries.keys()) if (poses.indexOf(body) < 0) this.#remove(body);
    for (let index = 0; index < poses.count; index++) {
      if (!this.#entries.has(poses.ids[index])) this.#add(poses.ids[index], index);
    }
  }

  #checkKinds(): void {
    const { rollbacks, confirmedTick, jumps = this.#jumps } = this.#match.certainty();
    if (this.#jumps !== jumps) {
      this.#jumps = jumps;
      for (const body of [...this.#entries.keys()]) this.#checkKind(body);
    }
    for (const body of [...this.#unsure]) {
      if (rollbacks !== this.#rollbacks) this.#checkKind(body);
      if ((this.#entries.get(body)?.bornAt ?? 0) <= confirmedTick) this.#unsure.delete(body);
    }
    this.#rollbacks = rollbacks;
  }

  #checkKind(body: BodyId): void {
    if (this.#entries.get(body)?.kind !== this.#kindOf(body)) this.refresh(body);
  }

  #kindOf(body: BodyId): string {
    const [first] = this.#world.shapes(body);
    return shapeKey([this.#world.prefabOf?.(body), first && this.#world.shape(first).shape]);
  }

  #add(body: BodyId, index: number): void {
    const figure = this.#make(body, this.#world);
    this.#entries.set(body, { figure, kind: this.#kindOf(body), bornAt: this.#world.tick });
    this.#unsure.add(body);
    figure?.place(this.#match.poses, index);
  }

  #remove(body: BodyId): void {
    this.figureOf(body)?.remove();
    this.#entries.delete(body);
    this.#unsure.delete(body);
  }
}
