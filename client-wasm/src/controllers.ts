// A world's characters, vehicles, ragdolls and air. They follow the headers in sim/controllers.
import type { Runtime } from "./abi/runtime.ts";
import { amended } from "./amended.ts";
import type { BodyId } from "./generated/base.ts";
import * as abi from "./generated/controllers.ts";
import type { WorldHandle } from "./generated/world.ts";

/** Throws if the world cannot be used now. */
type Handle = () => WorldHandle;

/** Upright capsules that walk. Each is a kinematic body, with its origin at its feet. */
export class Characters {
  readonly #rt: Runtime;
  readonly #world: Handle;

  /** @internal Use World.characters. */
  constructor(runtime: Runtime, world: Handle) {
    this.#rt = runtime;
    this.#world = world;
  }

  /** `World.setPose` teleports it, and `World.destroyBody` removes it. */
  create(def: abi.CharacterDef = {}): BodyId {
    return abi.worldCreateCharacter(this.#rt, this.#world(), def);
  }

  /** Replaces any input given since the last step. The next step uses it up. */
  move(character: BodyId, input: abi.CharacterInput): void {
    abi.worldMoveCharacter(this.#rt, this.#world(), character, input);
  }

  /** As the last step left it. */
  state(character: BodyId): abi.CharacterState {
    return abi.worldCharacterState(this.#rt, this.#world(), character);
  }

  options(character: BodyId): Readonly<abi.CharacterOptions> {
    return abi.worldCharacterOptions(this.#rt, this.#world(), character);
  }

  /** Changes the options given. */
  setOptions(character: BodyId, changes: abi.CharacterOptionsInit): void {
    const options = amended(this.options(character), changes, "options");
    abi.worldSetCharacterOptions(this.#rt, this.#world(), character, options);
  }
}

/** Dynamic bodies on cast wheels. */
export class Vehicles {
  readonly #rt: Runtime;
  readonly #world: Handle;

  /** @internal Use World.vehicles. */
  constructor(runtime: Runtime, world: Handle) {
    this.#rt = runtime;
    this.#world = world;
  }

  /** Returns the chassis. The default is a car, which rests with its origin 0.64 m up. */
  create(def: abi.VehicleDef = {}): BodyId {
    return abi.worldCreateVehicle(this.#rt, this.#world(), def);
  }

  /** Replaces any input given since the last step. The next step uses it up. */
  drive(vehicle: BodyId, input: abi.VehicleInput): void {
    abi.worldDriveVehicle(this.#rt, this.#world(), vehicle, input);
  }

  state(vehicle: BodyId): abi.VehicleState {
    return abi.worldVehicleState(this.#rt, this.#world(), vehicle);
  }

  /** In the order given, as the last step found them. */
  wheels(vehicle: BodyId): abi.WheelState[] {
    return abi.worldVehicleWheels(this.#rt, this.#world(), vehicle);
  }

  options(vehicle: BodyId): Readonly<abi.VehicleOptions> {
    return abi.worldVehicleOptions(this.#rt, this.#world(), vehicle);
  }

  /** Changes the options given. */
  setOptions(vehicle: BodyId, changes: abi.VehicleOptionsInit): void {
    const options = amended(this.options(vehicle), changes, "options");
    abi.worldSetVehicleOptions(this.#rt, this.#world(), vehicle, options);
  }
}

/** Humanoids of ordinary bodies and joints. */
export class Ragdolls {
  readonly #rt: Runtime;
  readonly #world: Handle;

  /** @internal Use World.ragdolls. */
  constructor(runtime: Runtime, world: Handle) {
    this.#rt = runtime;
    this.#world = world;
  }

  /** Returns the ids of its parts. To remove it, destroy each part's body. */
  create(def: abi.RagdollDef = {}): abi.Ragdoll {
    return abi.worldCreateRagdoll(this.#rt, this.#world(), def);
  }
}

/** Wind, and drag on the bodies that are marked as sails. */
export class Air {
  readonly #rt: Runtime;
  readonly #world: Handle;

  /** @internal Use World.air. */
  constructor(runtime: Runtime, world: Handle) {
    this.#rt = runtime;
    this.#world = world;
  }

  get(): Readonly<abi.Air> {
    return abi.worldAir(this.#rt, this.#world());
  }

  /** Changes the wind, the density or both. Any change wakes every sail. */
  set(changes: abi.AirInit): void {
    abi.worldSetAir(this.#rt, this.#world(), amended(this.get(), changes, "air"));
  }

  /** The body's drag coefficient, or 0 if it is not a sail. */
  sail(body: BodyId): number {
    return abi.worldSail(this.#rt, this.#world(), body);
  }

  /** About 1.2 for a sheet and 0.5 for a ball. 0 makes it an ordinary body again. */
  setSail(body: BodyId, drag: number): void {
    abi.worldSetSail(this.#rt, this.#world(), body, drag);
  }
}
