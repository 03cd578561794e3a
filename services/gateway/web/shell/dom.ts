/** Strings become text nodes, never markup. `false`, `null` and `undefined` are left out. */
export type Child = Node | string | number | false | null | undefined;

/** `true` sets an attribute with no value; `false` and `undefined` leave it out. */
export type Attributes = Record<string, string | number | boolean | undefined>;

/** `el('a', { class: 'row', href }, name)`. The CSP refuses a `style` attribute: use `.style`. */
export function el<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value === undefined) continue;
    element.setAttribute(name, value === true ? '' : String(value));
  }
  fill(element, ...children);
  return element;
}

/** Replaces everything in `parent`. */
export function fill(parent: Element, ...children: Child[]): void {
  const shown = children.filter(
    (child) => child !== false && child !== null && child !== undefined,
  );
  parent.replaceChildren(...shown.map((child) => (child instanceof Node ? child : String(child))));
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

export function button(
  label: string,
  onClick: () => unknown,
  attributes: Attributes = {},
): HTMLButtonElement {
  const element = el('button', { type: 'button', ...attributes }, label);
  element.addEventListener('click', () => void onClick());
  return element;
}

/** Hands the visitor `content` as a file. */
export function download(fileName: string, content: BlobPart): void {
  const href = URL.createObjectURL(new Blob([content]));
  el('a', { href, download: fileName }).click();
  // Safari reads the address only after the click has returned.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
