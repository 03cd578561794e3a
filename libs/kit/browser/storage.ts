import { announce } from './changes';

/** What could not be stored, because storage is blocked or full. It lasts as long as the page. */
const unstored = new Map<string, string>();

export function load(key: string): string | undefined {
  return unstored.get(key) ?? attempt(() => localStorage.getItem(key)) ?? undefined;
}

export function loadJson<T>(key: string): T | undefined {
  return attempt(() => JSON.parse(load(key) ?? '') as T) ?? undefined;
}

/** Whether the key's value will outlast the page. */
export function lasts(key: string): boolean {
  return !unstored.has(key);
}

export function store(key: string, value: string): void {
  try {
    localStorage.setItem(key, value);
    unstored.delete(key);
  } catch {
    unstored.set(key, value);
  }
  announce();
}

export function remove(key: string): void {
  unstored.delete(key);
  attempt(() => localStorage.removeItem(key));
  announce();
}

export function keysUnder(prefix: string): string[] {
  const keys = new Set([...(attempt(() => Object.keys(localStorage)) ?? []), ...unstored.keys()]);
  return [...keys].filter((key) => key.startsWith(prefix));
}

function attempt<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}
