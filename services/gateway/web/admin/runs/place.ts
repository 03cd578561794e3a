/** Where a moderator is in a search, kept in its history entry so that Back returns there. */
import { useEffect, useLayoutEffect, useRef } from 'preact/hooks';
import { update } from '../state';

interface Place {
  /** Whether every match is selected, shown or not. */
  all: boolean;
  /** The runs that are ticked or, with `all`, those that are not. */
  marked: string[];
  /** The first and the last run in view, and the first one's distance from the window's top. */
  inView: string[];
  top: number;
}

export const place = (): Place => ({
  all: false,
  marked: [],
  inView: [],
  top: 0,
  ...history.state,
});

const note = (change: Partial<Place>): void => history.replaceState({ ...place(), ...change }, '');

export function select(all: boolean, marked: string[] = []): void {
  note({ all, marked });
  update();
}

const rows = (): HTMLElement[] => [...document.querySelectorAll<HTMLElement>('tr[data-id]')];
const topOf = (row: HTMLElement): number => row.getBoundingClientRect().top;

/** Scrolls back to the place as the rows come, until they are fresh, and notes each later move. */
export function useKeptPlace(shown: unknown, isFresh: boolean): void {
  const isBack = useRef(false);
  useLayoutEffect(() => {
    const { inView, top } = place();
    const first = rows().find(({ dataset }) => dataset.id === inView[0]);
    if (first && !isBack.current) scrollBy(0, topOf(first) - top);
    isBack.current = isFresh;
  }, [shown, isFresh]);

  useEffect(() => {
    const [leaving, search] = [new AbortController(), location.hash.split(/[?&]pages=/)[0]];
    function noteView(): void {
      // A scroll can end after the address has changed, and before the next view is shown.
      if (!isBack.current || location.hash.split(/[?&]pages=/)[0] !== search) return;
      const seen = rows().filter(
        (row) => scrollY > 0 && topOf(row) >= 0 && topOf(row) < innerHeight,
      );
      const ends = seen.length > 0 ? [seen[0], seen.at(-1)!] : [];
      note({ inView: ends.map(({ dataset }) => dataset.id!), top: ends[0] && topOf(ends[0]) });
    }
    for (const move of ['click', 'scrollend']) document.addEventListener(move, noteView, leaving);
    return () => leaving.abort();
  }, []);
}
