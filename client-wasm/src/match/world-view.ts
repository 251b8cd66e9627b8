// WorldView: a match's world as a page may see it. Only frames change a match, so it has no writes.
import type { Runtime } from "../abi/runtime.ts";
import type { BodyId, ShapeId } from "../generated/base.ts";
import * as controllers from "../generated/controllers.ts";
import * as abi from "../generated/world.ts";
import type { AnySchema, Schema } from "./game.ts";
import type { Tables } from "./tables.ts";

/** The newest predicted tick. Its methods are those of World, with components named by strings. */
export class WorldView<S extends Schema = AnySchema> {
  readonly #rt: Runtime;
  readonly #world: () => abi.WorldHandle;
  readonly #components: Tables;

  /** @internal Use Match.world. */
  constructor(runtime: Runtime, world: () => abi.WorldHandle, components: Tables) {
    this.#rt = runtime;
    this.#world = world;
    this.#components = components;
  }

  get tick(): number {
    return abi.worldTick(this.#rt, this.#world());
  }

  bodies(): BodyId[] {
    return abi.worldBodies(this.#rt, this.#world());
  }

  contains(body: BodyId): boolean {
    return abi.worldContains(this.#rt, this.#world(), body);
  }

  body(body: BodyId): abi.BodyState {
    return abi.worldBody(this.#rt, this.#world(), body);
  }

  shapes(body: BodyId): ShapeId[] {
    return abi.worldShapes(this.#rt, this.#world(), body);
  }

  shape(shape: ShapeId): abi.ShapeDef {
    return abi.worldShape(this.#rt, this.#world(), shape);
  }

  contacts(body: BodyId): abi.Contact[] {
    return abi.worldContacts(this.#rt, this.#world(), body);
  }

  castRay(ray: abi.Ray): abi.QueryHit | undefined {
    return abi.worldCastRay(this.#rt, this.#world(), ray);
  }

  castShape(cast: abi.ShapeCast): abi.QueryHit | undefined {
    return abi.worldCastShape(this.#rt, this.#world(), cast);
  }

  overlap(query: abi.Overlap): ShapeId[] {
    return abi.worldOverlap(this.#rt, this.#world(), query);
  }

  closestPoint(query: abi.PointQuery): abi.QueryHit | undefined {
    return abi.worldClosestPoint(this.#rt, this.#world(), query);
  }

  /** As `World.characters.state`. */
  character(character: BodyId): controllers.CharacterState {
    return controllers.worldCharacterState(this.#rt, this.#world(), character);
  }

  /** As `World.vehicles.state`. */
  vehicle(vehicle: BodyId): controllers.VehicleState {
    return controllers.worldVehicleState(this.#rt, this.#world(), vehicle);
  }

  /** As `World.vehicles.wheels`. */
  wheels(vehicle: BodyId): controllers.WheelState[] {
    return controllers.worldVehicleWheels(this.#rt, this.#world(), vehicle);
  }

  /** A copy of a component's value. */
  get<Name extends keyof S["components"] & string>(
    component: Name,
    key: number,
  ): S["components"][Name] | undefined {
    const { id, layout } = this.#components.find(component);
    const bytes = abi.worldComponent(this.#rt, this.#world(), id, key);
    return bytes && (layout.decode(bytes) as S["components"][Name]);
  }

  keys(component: keyof S["components"] & string): number[] {
    return abi.worldComponentKeys(this.#rt, this.#world(), this.#components.find(component).id);
  }
}
