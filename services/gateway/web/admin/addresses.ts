/** An address is a section with its query, such as `#runs?name=ann`, or `#runs/<id>`. */
import { update } from './state';

export type Query = Record<string, string | undefined>;

export function here(): { path: string; query: Query; pages: number } {
  const [, path, search] = /^#?([^?]*)\??(.*)/.exec(location.hash)!;
  const { pages, ...query } = Object.fromEntries(new URLSearchParams(search));
  return { path, query, pages: Number(pages) || 1 };
}

export function addressOf(path: string, query: object = {}): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined);
  return given.length > 0 ? `#${path}?${new URLSearchParams(given)}` : `#${path}`;
}

/** Gives the present view another query. Unlike a link, it leaves the focus where it is. */
export function refine(query: object): void {
  const address = addressOf(here().path, query);
  history[address === location.hash ? 'replaceState' : 'pushState'](null, '', address);
  update();
}

export function showPages(pages: number): void {
  const { path, query } = here();
  history.replaceState(history.state, '', addressOf(path, { ...query, pages }));
  update();
}
