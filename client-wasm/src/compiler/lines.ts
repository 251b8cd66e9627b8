// Finds the source line behind a place in a compiled script. It imports nothing, so that the script
// itself can carry it.

export interface Lines {
  /** The game's own files, from its root, with forward slashes. */
  files: string[];
  /**
   * Sorted quadruples: script line, script column, index in `files`, source line. Each holds until
   * the next. The index is -1 where the code is not the game's own.
   */
  entries: number[];
}

/** Lines and columns count from 1, as in a stack trace. Undefined outside the game's own files. */
export function locate(
  { files, entries }: Lines,
  line: number,
  column = 1,
): { file: string; line: number } | undefined {
  let low = 0;
  let high = entries.length / 4;
  while (low < high) {
    const middle = (low + high) >> 1;
    const order = entries[4 * middle] - line || entries[4 * middle + 1] - column;
    if (order > 0) high = middle;
    else low = middle + 1;
  }
  const file = files[entries[4 * low - 2]];
  return file === undefined ? undefined : { file, line: entries[4 * low - 1] };
}
