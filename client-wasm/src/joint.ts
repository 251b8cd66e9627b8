// Joints as TypeScript describes them: one flat object, told apart by its `type`.
import * as check from "./abi/check.ts";
import type * as abi from "./generated/world.ts";

/** A joint's type and settings, its two bodies, and where it sits. */
export type JointDef = abi.JointTypeInit & Omit<abi.JointDefInit, "type">;

/** A joint as it is now. It can be changed and given to `setJoint`. */
export type Joint = abi.JointType &
  Omit<abi.JointDef, "type" | "anchor" | "anchorB" | "axis" | "normal" | "frames"> & {
    frames: abi.JointFrames;
  };

export function nest(def: JointDef): abi.JointDefInit {
  check.object(def, "the joint");
  return { ...def, type: def };
}

export function flatten(def: abi.JointDef): Joint {
  const { a, b, type, frames, collide, breakForce, breakTorque, by } = def;
  // A joint that exists has both a type and frames.
  return { ...type, a, b, frames, collide, breakForce, breakTorque, by } as Joint;
}
