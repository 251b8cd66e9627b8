// The pitch's measures, which the rules and the page share. Red defends +z, and blue -z.
export const HALF_WIDTH = 26;
export const HALF_LENGTH = 40;
export const GOAL = { width: 16, height: 6, depth: 5 };
export const BALL_RADIUS = 1.5;
export const TEAMS = ["red", "blue"] as const;
