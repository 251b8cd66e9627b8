// A gamepad, in the browser's standard layout.
import * as check from "../abi/check.ts";
import type { Stick } from "./stick.ts";

const BUTTONS = {
  a: 0,
  b: 1,
  x: 2,
  y: 3,
  leftBumper: 4,
  rightBumper: 5,
  leftTrigger: 6,
  rightTrigger: 7,
  back: 8,
  start: 9,
  leftStick: 10,
  rightStick: 11,
  up: 12,
  down: 13,
  left: 14,
  right: 15,
};

export type GamepadButton = keyof typeof BUTTONS;

/** With no gamepad connected, everything is at rest. */
export interface Gamepad {
  stick(side?: "left" | "right"): Stick;
  down(button: GamepadButton): boolean;
  /** From 0 to 1, for a trigger. */
  pressure(button: GamepadButton): number;
}

/** A stick at rest wanders this far, which would make every guess of the others wrong. */
const DEAD_ZONE = 0.15;

/** `index` counts the gamepads that are connected. */
export function gamepad(index = 0): Gamepad {
  // Browsers offer gamepads only to pages on https or localhost.
  const pad = () => navigator.getGamepads?.().filter((each) => each?.connected)[index];
  const button = (name: GamepadButton) => pad()?.buttons[check.numberOf(BUTTONS, name, "button")];
  return {
    stick(side = "left") {
      const [x = 0, y = 0] = pad()?.axes.slice(side === "left" ? 0 : 2) ?? [];
      const length = Math.hypot(x, y);
      if (length <= DEAD_ZONE) return [0, 0];
      const scale = (Math.min(length, 1) - DEAD_ZONE) / (1 - DEAD_ZONE) / length;
      return [x * scale, -y * scale];
    },
    down: (name) => button(name)?.pressed ?? false,
    pressure: (name) => button(name)?.value ?? 0,
  };
}
