// Prefabs: descriptions of bodies, characters, vehicles and ragdolls that a game can spawn.
import type { CharacterDef, RagdollDef, VehicleDef } from "../generated/controllers.ts";
import type { BodyDef, ShapeDefInit } from "../generated/world.ts";

interface Extras {
  /** Components that it starts with, by name. */
  with?: Readonly<Record<string, object>>;
}

export interface BodyPrefab extends Omit<BodyDef, "by">, Extras {
  kind?: "body";
  /** More shapes, after `shape`. */
  shapes?: readonly ShapeDefInit[];
}

export interface CharacterPrefab extends Omit<CharacterDef, "by">, Extras {
  kind: "character";
}

export interface VehiclePrefab extends Omit<VehicleDef, "by">, Extras {
  kind: "vehicle";
  /** More shapes of the chassis. */
  shapes?: readonly ShapeDefInit[];
}

export interface RagdollPrefab extends Omit<RagdollDef, "by">, Extras {
  kind: "ragdoll";
}

export type Prefab = BodyPrefab | CharacterPrefab | VehiclePrefab | RagdollPrefab;

/** A plain body. It only gives the description its type, where that is not known from its place. */
export const body = (def: BodyPrefab): BodyPrefab => def;

/** An upright capsule that walks. Move it with `world.characters.move`. */
export const character = (def: Omit<CharacterPrefab, "kind"> = {}): CharacterPrefab => ({
  ...def,
  kind: "character",
});

/** A car, unless given other wheels. Drive it with `world.vehicles.drive`. */
export const vehicle = (def: Omit<VehiclePrefab, "kind"> = {}): VehiclePrefab => ({
  ...def,
  kind: "vehicle",
});

/** A jointed humanoid. `spawn` returns its pelvis, and `world.parts` the rest. */
export const ragdoll = (def: Omit<RagdollPrefab, "kind"> = {}): RagdollPrefab => ({
  ...def,
  kind: "ragdoll",
});
