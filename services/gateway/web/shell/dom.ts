/** `true` sets an attribute with no value; `false` and `undefined` leave it out. */
export type Attributes = Record<string, string | number | boolean | undefined>;

/** For what is drawn on every frame. Strings become text, never markup. The CSP refuses a `style` attribute: use `.style`. */
export function el<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value === undefined) continue;
    element.setAttribute(name, value === true ? '' : String(value));
  }
  element.append(...children);
  return element;
}

/** An element that the page's markup must have. */
export function byId<Found extends HTMLElement = HTMLElement>(id: string): Found {
  const element = document.getElementById(id);
  if (!element) throw new Error(`The page has no #${id}.`);
  return element as Found;
}

/** For text that is set on every frame: an unchanged value costs no layout. */
export function setText(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

/** Hands the visitor `content` as a file. */
export function download(fileName: string, content: BlobPart): void {
  const href = URL.createObjectURL(new Blob([content]));
  el('a', { href, download: fileName }).click();
  // Safari reads the address only after the click has returned.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
