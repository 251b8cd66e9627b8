// Looking about with a mouse or a finger. The angles change as events come, not with the ticks, so a
// camera that reads them in each frame turns at the display's rate.
import { clamp } from "../vectors.ts";

export interface MouseLookOptions {
  /** Radians for each pixel; 0.0025 unless given. */
  sensitivity?: number;
  /** How far it tilts up and down, in radians; 1.5 unless given. */
  maxPitch?: number;
}

export interface MouseLook {
  /** Radians to the left of -z. It fits a `t.angle`, and can be assigned. */
  yaw: number;
  /** Radians upwards. */
  pitch: number;
  /** Whether the pointer is captured. Escape frees it. */
  readonly locked: boolean;
  /** Adds to the angles, as for a gamepad's stick. */
  turn(left: number, up: number): void;
  dispose(): void;
}

/** A finger has less room than a mouse. */
const TOUCH_GAIN = 2;

/** A click on the element captures the pointer. On a touch screen, dragging looks about. */
export function mouseLook(element: HTMLElement, options: MouseLookOptions = {}): MouseLook {
  const { sensitivity = 0.0025, maxPitch = 1.5 } = options;
  const ending = new AbortController();
  const look: MouseLook = {
    yaw: 0,
    pitch: 0,
    get locked() {
      return document.pointerLockElement === element;
    },
    turn(left, up) {
      look.yaw += left;
      look.pitch = clamp(look.pitch + up, -maxPitch, maxPitch);
    },
    dispose() {
      if (look.locked) document.exitPointerLock();
      ending.abort();
    },
  };
  const onDown = ({ pointerType }: PointerEvent) => {
    // Browsers refuse for a moment after Escape; the next click works.
    if (pointerType === "mouse" && !look.locked) element.requestPointerLock()?.catch(() => {});
  };
  const onMove = ({ pointerType, movementX, movementY }: PointerEvent) => {
    const gain = pointerType === "mouse" ? Number(look.locked) : TOUCH_GAIN;
    look.turn(-movementX * sensitivity * gain, -movementY * sensitivity * gain);
  };
  element.style.touchAction = "none";
  element.addEventListener("pointerdown", onDown, { signal: ending.signal });
  element.addEventListener("pointermove", onMove, { signal: ending.signal });
  return look;
}
