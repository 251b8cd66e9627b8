// A world's characters, vehicles, ragdolls and air. They follow the headers in sim/controllers.
import type { Access } from "./access.ts";
import { amended } from "./amended.ts";
import type { BodyId } from "./generated/base.ts";
import * as abi from "./generated/controllers.ts";

/** Upright capsules that walk. Each is a kinematic body, with its origin at its feet. */
export class Characters {
  readonly #access: Access;

  /** @internal Use World.characters. */
  constructor(access: Access) {
    this.#access = access;
  }

  /** `World.setPose` teleports it, and `World.destroyBody` removes it. */
  create(def: abi.CharacterDef = {}): BodyId {
    return abi.worldCreateCharacter(this.#access.rt, this.#access.writer(), def);
  }

  /** Replaces any input given since the last step. The next step uses it up. */
  move(character: BodyId, input: abi.CharacterInput): void {
    abi.worldMoveCharacter(this.#access.rt, this.#access.writer(), character, input);
  }

  /** As the last step left it. */
  state(character: BodyId): abi.CharacterState {
    return abi.worldCharacterState(this.#access.rt, this.#access.reader(), character);
  }

  options(character: BodyId): Readonly<abi.CharacterOptions> {
    return abi.worldCharacterOptions(this.#access.rt, this.#access.reader(), character);
  }

  /** Changes the options given. */
  setOptions(character: BodyId, changes: abi.CharacterOptionsInit): void {
    const options = amended(this.options(character), changes, "options");
    abi.worldSetCharacterOptions(this.#access.rt, this.#access.writer(), character, options);
  }
}

/** Dynamic bodies on cast wheels. */
export class Vehicles {
  readonly #access: Access;

  /** @internal Use World.vehicles. */
  constructor(access: Access) {
    this.#access = access;
  }

  /** Returns the chassis. The default is a car, which rests with its origin 0.64 m up. */
  create(def: abi.VehicleDef = {}): BodyId {
    return abi.worldCreateVehicle(this.#access.rt, this.#access.writer(), def);
  }

  /** Replaces any input given since the last step. The next step uses it up. */
  drive(vehicle: BodyId, input: abi.VehicleInput): void {
    abi.worldDriveVehicle(this.#access.rt, this.#access.writer(), vehicle, input);
  }

  state(vehicle: BodyId): abi.VehicleState {
    return abi.worldVehicleState(this.#access.rt, this.#access.reader(), vehicle);
  }

  /** In the order given, as the last step found them. */
  wheels(vehicle: BodyId): abi.WheelState[] {
    return abi.worldVehicleWheels(this.#access.rt, this.#access.reader(), vehicle);
  }

  options(vehicle: BodyId): Readonly<abi.VehicleOptions> {
    return abi.worldVehicleOptions(this.#access.rt, this.#access.reader(), vehicle);
  }

  /** Changes the options given. */
  setOptions(vehicle: BodyId, changes: abi.VehicleOptionsInit): void {
    const options = amended(this.options(vehicle), changes, "options");
    abi.worldSetVehicleOptions(this.#access.rt, this.#access.writer(), vehicle, options);
  }
}

/** Humanoids of ordinary bodies and joints. */
export class Ragdolls {
  readonly #access: Access;

  /** @internal Use World.ragdolls. */
  constructor(access: Access) {
    this.#access = access;
  }

  /** Returns the ids of its parts. To remove it, destroy each part's body. */
  create(def: abi.RagdollDef = {}): abi.Ragdoll {
    return abi.worldCreateRagdoll(this.#access.rt, this.#access.writer(), def);
  }
}

/** Wind, and drag on the bodies that are marked as sails. */
export class Air {
  readonly #access: Access;

  /** @internal Use World.air. */
  constructor(access: Access) {
    this.#access = access;
  }

  get(): Readonly<abi.Air> {
    return abi.worldAir(this.#access.rt, this.#access.reader());
  }

  /** Changes the wind, the density or both. Any change wakes every sail. */
  set(changes: abi.AirInit): void {
    abi.worldSetAir(this.#access.rt, this.#access.writer(), amended(this.get(), changes, "air"));
  }

  /** The body's drag coefficient, or 0 if it is not a sail. */
  sail(body: BodyId): number {
    return abi.worldSail(this.#access.rt, this.#access.reader(), body);
  }

  /** About 1.2 for a sheet and 0.5 for a ball. 0 makes it an ordinary body again. */
  setSail(body: BodyId, drag: number): void {
    abi.worldSetSail(this.#access.rt, this.#access.writer(), body, drag);
  }
}
