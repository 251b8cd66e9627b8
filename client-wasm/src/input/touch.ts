// A stick and buttons on the screen, for devices with no keys.
import { Presses } from "./presses.ts";
import { limited, type Stick } from "./stick.ts";

export interface TouchOptions<Button extends string> {
  /** Their labels, from right to left. */
  buttons?: readonly Button[];
}

export interface Touch<Button extends string = string> {
  stick(): Stick;
  /** Whether it is down, or was tapped since the last call. */
  down(button: Button): boolean;
  dispose(): void;
}

const REACH_PX = 44;

function disc(sizePx: number, place: string, label = ""): HTMLElement {
  const element = document.createElement("div");
  element.textContent = label;
  element.style.cssText = `position:absolute;${place};width:${sizePx}px;height:${sizePx}px;
    border-radius:50%;background:#0004;box-shadow:0 0 0 2px #fff7;color:#fff;display:grid;
    place-items:center;font:600 14px system-ui;touch-action:none;pointer-events:auto`;
  return element;
}

/** Calls `moved` while a finger that began on the element is down, and then once with nothing. */
function follow(element: HTMLElement, moved: (event?: PointerEvent) => void): void {
  element.onpointerdown = (event) => {
    event.preventDefault(); // Or the browser would follow it with a mouse's click.
    element.setPointerCapture(event.pointerId);
    moved(event);
  };
  element.onpointermove = (event) => element.hasPointerCapture(event.pointerId) && moved(event);
  element.onlostpointercapture = () => moved();
}

/** They show on a touch screen, and nowhere else. Style them through the class `retick-touch`. */
export function touch<const Button extends string = never>({
  buttons = [],
}: TouchOptions<Button> = {}): Touch<Button> {
  const ending = new AbortController();
  const presses = new Presses(ending.signal);
  let stick: Stick = [0, 0];

  const base = disc(3 * REACH_PX, "left:24px;bottom:24px");
  const knob = base.appendChild(disc(56, "pointer-events:none"));
  follow(base, (event) => {
    const { x, y, width } = base.getBoundingClientRect();
    const right = event ? event.clientX - x - width / 2 : 0;
    const up = event ? y + width / 2 - event.clientY : 0;
    stick = limited(right / REACH_PX, up / REACH_PX);
    knob.style.translate = `${stick[0] * REACH_PX}px ${-stick[1] * REACH_PX}px`;
  });

  const overlay = document.body.appendChild(document.createElement("div"));
  overlay.className = "retick-touch";
  overlay.style.cssText = "position:fixed;inset:0;pointer-events:none;user-select:none";
  overlay.append(base);
  buttons.forEach((label, i) => {
    const button = overlay.appendChild(disc(72, `right:${24 + 88 * i}px;bottom:40px`, label));
    follow(button, (event) => (event ? presses.press(label) : presses.release(label)));
  });
  overlay.hidden = !matchMedia("(pointer: coarse)").matches;
  addEventListener("touchstart", () => (overlay.hidden = false), { signal: ending.signal });

  return {
    stick: () => stick,
    down: (button) => presses.down(button),
    dispose() {
      ending.abort();
      overlay.remove();
    },
  };
}
