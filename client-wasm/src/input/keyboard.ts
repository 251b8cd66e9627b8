// Keys and mouse buttons.
import { Presses } from "./presses.ts";
import { limited, type Stick } from "./stick.ts";

export interface Keyboard {
  /**
   * Whether any of them is down, or was tapped since the last call. A key is named by its place, as
   * in `KeyboardEvent.code`: "KeyW", "Space". The mouse has "Mouse0" to "Mouse2".
   */
  down(...codes: string[]): boolean;
  /** From WASD and the arrows. */
  stick(): Stick;
  dispose(): void;
}

/** What is typed or clicked in a form is not for the game. */
const inForm = ({ target }: Event): boolean =>
  target instanceof HTMLElement &&
  (target.isContentEditable || target.closest("input, textarea, select, button, a") !== null);

/** Keys that the game asks about stop scrolling the page. */
export function keyboard(): Keyboard {
  const ending = new AbortController();
  const { signal } = ending;
  const presses = new Presses(signal);
  const used = new Set<string>();
  const onKeyDown = (event: KeyboardEvent) => {
    if (inForm(event) || event.metaKey) return;
    if (!event.repeat) presses.press(event.code);
    if (used.has(event.code) && !event.ctrlKey && !event.altKey) event.preventDefault();
  };
  const onPointerDown = (event: MouseEvent) =>
    inForm(event) || presses.press(`Mouse${event.button}`);
  addEventListener("keydown", onKeyDown, { signal });
  addEventListener("keyup", ({ code }) => presses.release(code), { signal });
  addEventListener("mousedown", onPointerDown, { signal });
  addEventListener("mouseup", ({ button }) => presses.release(`Mouse${button}`), { signal });

  function down(...codes: string[]): boolean {
    for (const code of codes) used.add(code);
    return codes.filter((code) => presses.down(code)).length > 0;
  }
  const axis = (less: string[], more: string[]) => Number(down(...more)) - Number(down(...less));
  return {
    down,
    stick: () =>
      limited(
        axis(["KeyA", "ArrowLeft"], ["KeyD", "ArrowRight"]),
        axis(["KeyS", "ArrowDown"], ["KeyW", "ArrowUp"]),
      ),
    dispose: () => ending.abort(),
  };
}
