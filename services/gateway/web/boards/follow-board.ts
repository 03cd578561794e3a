import { useQuery, type UseQueryOptions, type UseQueryResult } from '@tanstack/preact-query';
import { useEffect, useState } from 'preact/hooks';
import type { Board, StreamQuery } from '#client';
import { webLocks } from '../../../../libs/kit/browser/locks';
import { queries } from '../shell/queries';
import { client, hasCode } from '../shell/server';

/** Over HTTP/1.1 a browser has six connections to a host for all its tabs. Two stay free. */
const STREAM_SLOTS = 4;
const POLL_MS = 3000;

export interface Followed {
  top?: Board;
  /** The top as it was before its last change. */
  before?: Board;
  error?: unknown;
}

/** The first page of a board, kept current while the tab is visible. */
export function useTop(query: StreamQuery | undefined): Followed {
  const key = JSON.stringify(query);
  const [state, setState] = useState<Followed & { key?: string }>({});
  useEffect(() => {
    if (!query || document.hidden) return;
    const ending = new AbortController();
    const update = ({ top, error }: Followed): void =>
      setState((last) => {
        const before = last.key === key && !hasCode(error, 'not_found') ? last.top : undefined;
        return ending.signal.aborted ? last : { key, before, top: top ?? before, error };
      });
    void follow(query, update, ending.signal);
    return () => ending.abort();
  }, [key, document.hidden]);
  // Its stream ends when a summed board is deleted, and one that comes back may have other terms.
  useEffect(() => {
    if (query?.board) void queries.invalidateQueries({ queryKey: ['boards'] });
  }, [!state.error]);
  return state.key === key ? state : {};
}

/** Another part of the same board. It is read again when the top changes, but only so often. */
export function useBelow<T>(
  top: Board | undefined,
  gapMs: number,
  options: UseQueryOptions<T>,
): UseQueryResult<T> {
  // A change below the top may leave the top as it is.
  const read = useQuery({ ...options, refetchInterval: gapMs + POLL_MS });
  useEffect(() => {
    if (!top || !read.isEnabled || !read.dataUpdatedAt) return;
    const timer = setTimeout(() => void read.refetch(), read.dataUpdatedAt + gapMs - Date.now());
    return () => clearTimeout(timer);
  }, [top]);
  return read;
}

/** By stream if a connection can be spared, else by polls. */
async function follow(
  query: StreamQuery,
  update: (news: Followed) => void,
  signal: AbortSignal,
): Promise<void> {
  const onRetry = (error: unknown): void => update({ error });
  const stream = async (): Promise<void> => {
    for await (const top of client.watchScores(query, { signal, onRetry })) update({ top });
  };
  while (!signal.aborted) {
    try {
      if (!(await inStreamSlot(stream))) update({ top: await client.scores(query, { signal }) });
    } catch (error) {
      onRetry(error);
    }
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
}

/** Gives false, without streaming, if every slot is taken. */
async function inStreamSlot(stream: () => Promise<void>): Promise<boolean> {
  const locks = await webLocks();
  if (!locks) return stream().then(() => true);
  for (let slot = 0; slot < STREAM_SLOTS; slot++) {
    const streamed = await locks.request(
      `replayboard.stream.${slot}`,
      { ifAvailable: true },
      async (lock) => {
        if (lock) await stream();
        return lock !== null;
      },
    );
    if (streamed) return true;
  }
  return false;
}
