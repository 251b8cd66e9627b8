// The `sort` and `toSorted` that rules see. Each engine asks a comparator different questions, so a
// comparator that contradicts itself gets a different order from each. This asks the same ones.

type Compare = (a: unknown, b: unknown) => number;

const INSERTION_RUN = 8;

function insertionSort(items: unknown[], start: number, end: number, compare: Compare): void {
  for (let i = start + 1; i < end; i++) {
    const item = items[i];
    let at = i;
    for (; at > start && compare(items[at - 1], item) > 0; at--) items[at] = items[at - 1];
    items[at] = item;
  }
}

/** Stable. It asks only whether an earlier item belongs after a later one. */
function mergeSort(items: unknown[], start: number, end: number, compare: Compare): void {
  if (end - start <= INSERTION_RUN) {
    insertionSort(items, start, end, compare);
    return;
  }
  const middle = (start + end) >>> 1;
  mergeSort(items, start, middle, compare);
  mergeSort(items, middle, end, compare);
  const left = items.slice(start, middle);
  for (let to = start, i = 0, j = middle; i < left.length; to++) {
    items[to] = j < end && compare(left[i], items[j]) > 0 ? items[j++] : left[i++];
  }
}

/** As the language has it, `undefined` goes last without being compared, and holes after that. */
function sort(list: unknown[], compare: Compare): unknown[] {
  const { length } = list;
  const items = [];
  let present = 0;
  for (let i = 0; i < length; i++) {
    const item = list[i];
    if (item !== undefined) items.push(item);
    if (item !== undefined || i in list) present++;
  }
  mergeSort(items, 0, items.length, compare);
  for (let i = 0; i < present; i++) list[i] = items[i];
  for (let i = present; i < length; i++) delete list[i];
  return list;
}

/** Stands in for a list while one of these two methods is read from it. */
class Sortable {
  readonly list: unknown[];

  constructor(list: unknown[]) {
    this.list = list;
  }

  // `this` is the list itself after `.call` or `.bind`. With no comparator, engines agree.
  sort(this: Sortable | unknown[], compare?: Compare): unknown[] {
    const list = this instanceof Sortable ? this.list : this;
    if (typeof compare === "function") return sort(list, compare);
    const kind: unknown[] = ArrayBuffer.isView(list) ? list : [];
    return kind.sort.call(list, compare);
  }

  toSorted(this: Sortable | unknown[], compare?: Compare): unknown[] {
    const list = this instanceof Sortable ? this.list : this;
    const copy = ArrayBuffer.isView(list) ? list.slice() : Array.from(list);
    return new Sortable(copy).sort(compare);
  }
}

/** The compiler turns `x.sort` into `$sortable(x).sort`. A `sort` of the game's own is kept. */
export function sortable(value: unknown): unknown {
  // Built-in lists of any realm have `sort` and `copyWithin` on one prototype.
  for (let owner = value; owner && typeof owner === "object"; ) {
    if (Object.hasOwn(owner, "sort")) {
      return Object.hasOwn(owner, "copyWithin") ? new Sortable(value as unknown[]) : value;
    }
    owner = Object.getPrototypeOf(owner);
  }
  return value;
}
