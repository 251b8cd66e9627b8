// The shooter as a later version of it might be: the same state, and other rules.
import { defineGame } from "retick/rules";
import shooter from "../../examples/shooter/rules.ts";

export default defineGame({ ...shooter, level: "../../examples/shooter/yard.glb", tick() {} });
