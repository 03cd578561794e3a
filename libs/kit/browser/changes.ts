/** One signal for every change to what is stored, in any tab, and to what a page adds to that. */
const listeners = new Set<() => void>();
let due = false;

export function onChange(listener: () => void): void {
  listeners.add(listener);
  addEventListener('storage', announce);
  // A page that Back brings out of memory has heard nothing of other tabs meanwhile.
  addEventListener('pageshow', announce);
}

/** Changes that come together are told once. */
export function announce(): void {
  if (due) return;
  due = true;
  queueMicrotask(() => {
    due = false;
    listeners.forEach((listener) => listener());
  });
}
