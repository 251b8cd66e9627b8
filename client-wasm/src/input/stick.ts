// What every input helper gives for a direction.

/** x to the right and y forward, at most 1 long. It fits a `t.axis2`. */
export type Stick = [x: number, y: number];

/** @internal */
export function limited(x: number, y: number): Stick {
  const length = Math.max(Math.hypot(x, y), 1);
  return [x / length, y / length];
}

/** The stick that is pushed furthest, so that a player can use any device. */
export function strongest(...sticks: Stick[]): Stick {
  const reach = (stick: Stick) => Math.hypot(...stick);
  return sticks.reduce((best, stick) => (reach(stick) > reach(best) ? stick : best), [0, 0]);
}
