/** What could not be stored, because storage is blocked or full. It lasts as long as the page. */
const unstored = new Map<string, string>();

export function load(key: string): string | undefined {
  return unstored.get(key) ?? attempt(() => localStorage.getItem(key)) ?? undefined;
}

export function loadJson<T>(key: string): T | undefined {
  return attempt(() => JSON.parse(load(key) ?? '') as T) ?? undefined;
}

/** Gives whether the value will outlast the page. */
export function store(key: string, value: string): boolean {
  try {
    localStorage.setItem(key, value);
    unstored.delete(key);
  } catch {
    unstored.set(key, value);
  }
  return !unstored.has(key);
}

export function remove(key: string): void {
  unstored.delete(key);
  attempt(() => localStorage.removeItem(key));
}

export function keysUnder(prefix: string): string[] {
  const keys = new Set([...(attempt(() => Object.keys(localStorage)) ?? []), ...unstored.keys()]);
  return [...keys].filter((key) => key.startsWith(prefix));
}

/** Hears when another tab changes a key that begins with `prefix`. */
export function onStoredElsewhere(prefix: string, listener: () => void): void {
  addEventListener('storage', ({ key }) => (key === null || key.startsWith(prefix)) && listener());
}

function attempt<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}
