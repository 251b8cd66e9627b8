// Marks: what a node's extras, or the suffixes of an OBJ name, say that it is.
import { roundFactor } from "./rounding.ts";

const COLLIDERS = ["mesh", "hull", "box", "sphere", "capsule", "cylinder", "none"] as const;
const BODIES = ["static", "kinematic", "dynamic"] as const;
const FLAGS = ["sensor", "spawn"] as const;
const AMOUNTS = ["mass", "density", "friction", "restitution"] as const;
const KEYS = ["collider", "body", ...BODIES, ...FLAGS, ...AMOUNTS];
const TRUTHS = new Map([
  ...["true", "1", "yes", "on"].map((word) => [word, true] as const),
  ...["false", "0", "no", "off"].map((word) => [word, false] as const),
]);

export type Collider = (typeof COLLIDERS)[number];
type Amount = (typeof AMOUNTS)[number];

export interface Marks extends Partial<Record<Amount, number>> {
  /** "auto" asks for a collider and leaves its kind to us. */
  collider?: Collider | "auto";
  body?: (typeof BODIES)[number];
  sensor?: boolean;
  spawn?: boolean;
  /** The extras that are not marks. */
  rest: Record<string, unknown>;
}

const isOneOf = <T extends string>(words: readonly T[], word: string): word is T =>
  (words as readonly string[]).includes(word);

/** A value as a person meant it, whatever its type, case and spaces. */
const wordOf = (value: unknown) =>
  typeof value === "object" ? "" : `${value}`.trim().toLowerCase();

/** The word that `typed` would be but for one wrong, missing, extra or swapped letter. */
function nearly(words: readonly string[], typed: string): string | undefined {
  return words.find((word) => {
    let same = 0;
    while (same < word.length && word[same] === typed[same]) same++;
    const [a, b] = [word.slice(same), typed.slice(same)];
    const swapped = a[0] === b[1] && a[1] === b[0] && a.slice(2) === b.slice(2);
    return swapped || a.slice(1) === b.slice(1) || a.slice(1) === b || a === b.slice(1);
  });
}

function refuse(key: string, expected: string, value: unknown): never {
  throw new Error(`${key} must be ${expected}, not ${JSON.stringify(value)}`);
}

function choice<T extends string>(key: string, words: readonly T[], value: unknown): T {
  const word = wordOf(value);
  if (isOneOf(words, word)) return word;
  return refuse(key, `${words.slice(0, -1).join(", ")} or ${words.at(-1)}`, value);
}

const truth = (key: string, value: unknown) =>
  TRUTHS.get(wordOf(value)) ?? refuse(key, "true or false", value);

function amount(key: Amount, value: unknown): number {
  const number = Number(wordOf(value) || Number.NaN);
  const [fits, expected] = {
    mass: [number > 0, "a number above 0"] as const,
    density: [number > 0, "a number above 0"] as const,
    friction: [number >= 0, "a number, 0 or more"] as const,
    restitution: [number >= 0 && number <= 1, "a number from 0 to 1"] as const,
  }[key];
  return fits && Number.isFinite(number) ? roundFactor(number) : refuse(key, expected, value);
}

function collider(value: unknown): Marks["collider"] {
  const wanted = TRUTHS.get(wordOf(value));
  if (wanted === undefined) return choice("collider", COLLIDERS, value);
  return wanted ? "auto" : "none";
}

/** Throws on a value that a mark cannot have, and warns of a key that is nearly a mark's. */
export function readMarks(extras: Record<string, unknown>, warn: (text: string) => void): Marks {
  const marks: Omit<Marks, "rest"> = {};
  const rest: [string, unknown][] = [];
  const setBody = (body: Marks["body"]) => {
    if (marks.body && marks.body !== body) throw new Error(`it is both ${marks.body} and ${body}`);
    marks.body = body;
  };
  for (const [typed, value] of Object.entries(extras)) {
    const key = wordOf(typed);
    if (key === "collider") marks.collider = collider(value);
    else if (key === "body") setBody(choice(key, BODIES, value));
    else if (isOneOf(FLAGS, key)) marks[key] = truth(key, value);
    else if (isOneOf(AMOUNTS, key)) marks[key] = amount(key, value);
    else if (isOneOf(BODIES, key)) {
      if (truth(key, value)) setBody(key);
    } else {
      // Short words have too many honest neighbours, such as "pass" and "pawn".
      const meant = key.length >= 5 ? nearly(KEYS, key) : undefined;
      if (meant) warn(`${JSON.stringify(typed)} is not a mark; did you mean "${meant}"?`);
      rest.push([typed, value]);
    }
  }
  if (marks.spawn && (marks.sensor || (marks.body ?? "static") !== "static")) {
    throw new Error(`it is both a spawn point and ${marks.sensor ? "a sensor" : marks.body}`);
  }
  return { ...marks, rest: Object.fromEntries(rest) };
}

function suffixValue(text: string): string | number | boolean {
  if (text === "true" || text === "false") return text === "true";
  return /^-?\d+(\.\d+)?$/.test(text) ? Number(text) : text;
}

/** "Crate@dynamic@mass=5" is "Crate" with two extras. A suffix that means nothing stays put. */
export function splitSuffixes(text: string): { name: string; extras: Record<string, unknown> } {
  // Blender numbers a copy after its whole name. In "friction=0.125" the digits are a value's.
  const copy = /=-?\d*\.\d{3}$/.test(text) ? "" : (/\.\d{3}$/.exec(text)?.[0] ?? "");
  const [stem, ...suffixes] = text.slice(0, text.length - copy.length).split("@");
  const kept = [stem];
  const extras: [string, unknown][] = [];
  for (const suffix of suffixes) {
    const word = wordOf(suffix);
    const pair = /^([^=]+)=(.*)$/s.exec(suffix);
    if (pair) extras.push([pair[1].trim(), suffixValue(pair[2].trim())]);
    else if (isOneOf(COLLIDERS, word)) extras.push(["collider", word]);
    else if (KEYS.includes(word) && !isOneOf(AMOUNTS, word)) extras.push([word, true]);
    else {
      const meant = nearly([...COLLIDERS, ...KEYS], word);
      const spelt = meant && isOneOf(AMOUNTS, meant) ? `${meant}=NUMBER` : meant;
      if (spelt) throw new Error(`"@${suffix}" is not a mark; did you mean "@${spelt}"?`);
      kept.push(suffix);
    }
  }
  return { name: kept.join("@") + copy, extras: Object.fromEntries(extras) };
}
