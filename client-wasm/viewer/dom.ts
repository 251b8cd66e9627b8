// The page's elements. Whatever comes from a replay is set as text, never as markup.

export function byId<Kind extends HTMLElement = HTMLElement>(id: string): Kind {
  return document.getElementById(id) as Kind;
}

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/** Leaves a selection of the text alone while the text stays the same. */
export function setText(node: Node, text: string): void {
  if (node.textContent !== text) node.textContent = text;
}

export function showNotices(notices: string[]): void {
  const list = byId("notices");
  const lines = notices.map((notice) => notice.replace(/^./, (first) => first.toUpperCase()));
  if (list.textContent !== lines.join("")) {
    list.replaceChildren(...lines.map((line) => element("li", line)));
  }
}

export const messageOf = (error: unknown): string =>
  error instanceof Error ? error.message : String(error);

/** Whether a key is meant for the control that has the focus. */
export const isTyping = ({ target }: KeyboardEvent): boolean =>
  target instanceof HTMLSelectElement ||
  (target instanceof HTMLInputElement && target.type === "number");
