// What the compiler throws when it refuses a game's rules.

export interface Problem {
  /** From the game's root, with forward slashes. */
  file: string;
  /** From 1. */
  line: number;
  /** From 1. */
  column: number;
  /** The cause, and what to use instead. */
  message: string;
}

const place = ({ file, line, column }: Problem) => `${file}:${line}:${column}`;

function byPlace(a: Problem, b: Problem): number {
  if (a.file !== b.file) return a.file < b.file ? -1 : 1;
  return a.line - b.line || a.column - b.column;
}

/** Its message has a line for each problem: `rules.ts:12:5: ...`. */
export class RulesError extends Error {
  override readonly name = "RulesError";
  readonly problems: Problem[];
  /** The absolute paths of the files that were read, to watch for a fix. */
  readonly files: string[];

  constructor(problems: Problem[], files: string[]) {
    const sorted = problems.toSorted(byPlace);
    const byText = new Map(sorted.map((each) => [`${place(each)}: ${each.message}`, each]));
    super([...byText.keys()].join("\n"));
    this.problems = [...byText.values()];
    this.files = files;
  }
}
