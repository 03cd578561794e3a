import { keepPreviousData, useQuery } from '@tanstack/preact-query';
import type { UseQueryOptions, UseQueryResult } from '@tanstack/preact-query';
import { useRef } from 'preact/hooks';
import { ReplayboardError } from '#client';
import { here } from '../addresses';
import { explain } from '../session';
import { Button, Problem } from './forms';
import { Note, type Children } from './layout';

export type Read<Data> = UseQueryResult<Data>;
type Options<Data> = Partial<UseQueryOptions<Data>> & { everyMs?: number | false };

/** For what never changes, or is read only for the moment. */
export const ONCE = { staleTime: 'static', gcTime: 0, everyMs: false } as const;
/** How many pages further a list is read for what it must hold. */
const EXTRA_PAGES = 10;

const isRefusal = (error: unknown): boolean =>
  !(error instanceof ReplayboardError) || (!error.retryable && error.status! < 500);

/** It is read again every few seconds while it is shown, and after each act. */
export function useRead<Data>(
  queryKey: unknown[],
  queryFn: () => Promise<Data>,
  { everyMs = 3000, ...options }: Options<Data> = {},
): Read<Data> {
  return useQuery({
    queryKey,
    queryFn,
    refetchInterval: ({ state: { error } }) => (error ? !isRefusal(error) && 3000 : everyMs),
    ...options,
  });
}

/** Shows what was read, below the reason if it could not be read again. */
export function Loaded<Data>(props: {
  read: Read<Data>;
  children: (data: Data) => Children;
}): Children {
  const { data, error, refetch } = props.read;
  // The cache forgets an error while it tries again.
  const last = useRef(error);
  if (error || data !== undefined) last.current = error;
  const failure = last.current;
  if (failure && isRefusal(failure)) return <Problem text={explain(failure)} />;
  return (
    <>
      <Problem text={failure && explain(failure)}>
        <Button label="Try again" onClick={() => void refetch()} />
      </Problem>
      {data === undefined ? !failure && <Note>Loading…</Note> : props.children(data)}
    </>
  );
}

export interface Page<Item, Cursor> {
  items: Item[];
  next: Cursor | null;
  total?: number | null;
}

export type Pages<Item> = Page<Item, unknown> & { pages: number };

/** As many pages of a list as the address asks for, and more until it has `enough`. */
export function usePages<Item, Cursor>(
  key: unknown[],
  readPage: (cursor?: Cursor) => Promise<Page<Item, Cursor>>,
  options: Options<Pages<Item>> & { enough?: (items: Item[]) => boolean } = {},
): Read<Pages<Item>> {
  const { pages: asked } = here();
  const { enough = () => true, ...rest } = options;
  async function read(): Promise<Pages<Item>> {
    const list = { ...(await readPage()), pages: 1 };
    const most = asked + EXTRA_PAGES;
    while (list.next !== null && list.pages < (enough(list.items) ? asked : most)) {
      const { items, next } = await readPage(list.next);
      Object.assign(list, { items: [...list.items, ...items], next, pages: list.pages + 1 });
    }
    return list;
  }
  return useRead([...key, asked], read, { placeholderData: keepPreviousData, ...rest });
}
