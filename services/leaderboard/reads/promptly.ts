import { setImmediate } from 'node:timers/promises';
import { refuse, type Answer, type BoardScope } from '#contracts';
import { Unavailable } from '#messaging';

const NOT_YET = refuse('unavailable', 'This board is being built.');

function notYet(error: unknown): typeof NOT_YET {
  if (error instanceof Unavailable) return NOT_YET;
  throw error;
}

/** Those that ask to be answered `promptly` get this turn of the event loop, which a whole board needs. */
export function answerEach<Query extends BoardScope, Value>(
  queries: Query[],
  answer: (query: Query) => Promise<Answer<Value>>,
): Promise<Answer<Value>[]> {
  const late = setImmediate(NOT_YET);
  return Promise.all(
    queries.map((query) =>
      query.promptly ? Promise.race([answer(query).catch(notYet), late]) : answer(query),
    ),
  );
}
