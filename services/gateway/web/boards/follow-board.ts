import type { Board, StreamQuery } from '#client';
import { webLocks } from '../shell/locks';
import { client, explain } from '../shell/server';

/** Over HTTP/1.1 a browser has six connections to a host for all its tabs. Two stay free. */
const STREAM_SLOTS = 4;
const POLL_MS = 3000;

export interface BoardListener {
  onBoard(board: Board): void;
  onTrouble(explanation: string): void;
}

/** Follows a board until `signal` ends it: by stream if a connection can be spared, else by polls. */
export async function followBoard(
  query: StreamQuery,
  listener: BoardListener,
  signal: AbortSignal,
): Promise<void> {
  const onRetry = (error: unknown): void => listener.onTrouble(explain(error));
  const stream = async (): Promise<void> => {
    for await (const board of client.watchScores(query, { signal, onRetry }))
      listener.onBoard(board);
  };
  while (!signal.aborted) {
    try {
      if (!(await inStreamSlot(stream))) listener.onBoard(await client.scores(query, { signal }));
    } catch (error) {
      if (!signal.aborted) onRetry(error);
    }
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
}

/** Gives false, without streaming, if every slot is taken. */
async function inStreamSlot(stream: () => Promise<void>): Promise<boolean> {
  const locks = await webLocks;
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
