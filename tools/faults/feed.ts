/** The checks on the feed: that it follows from the log, and that the stream holds just that. */
import { isDeepStrictEqual } from 'node:util';
import type { FeedEvent } from '#client';
import { FIRST_REQUEST, runIdOf, type PublishedEvent } from '#contracts';
import { servedEvents, streamedEvents } from '../harness/feed';
import { poll } from '../harness/waiting';
import type { Rig } from '../stack/rig';
import { RETRYING } from './audit';

/** Room for a stream that was lost at the last moment to be filled again. */
const PATIENCE_MS = 30_000;

/** One line for each thing that is wrong. */
export async function checkFeed({ client, feedUrl }: Rig): Promise<string[]> {
  const log: PublishedEvent[] = [];
  for await (const event of client.admin.exportEvents({}, RETRYING)) log.push(event);
  const inLog = ({ position }: FeedEvent): boolean => position <= log.length;
  const served = (await servedEvents(client)).filter(inLog);

  const look = async (): Promise<string[]> => {
    const streamed = (await streamedEvents(feedUrl)).filter(inLog);
    const longer = streamed.length > served.length ? streamed : served;
    const at = longer.findIndex((_, n) => !isDeepStrictEqual(streamed[n], served[n]));
    return at < 0 ? [] : [`the stream has ${streamed[at]?.id} where ${served[at]?.id} belongs`];
  };
  const ofStream = await poll(
    () => look().catch((error: Error) => [`the stream cannot be read: ${error.message}`]),
    (wrong) => wrong.length === 0,
    { withinMs: PATIENCE_MS, everyMs: 1000 },
  );
  return [...wrongScores(log, served), ...ofStream];
}

function wrongScores(log: PublishedEvent[], served: FeedEvent[]): string[] {
  const told = new Set(
    served.flatMap(({ type, data }) =>
      type === 'run.verified' ? `${data.runId} ${data.score}` : [],
    ),
  );
  const due = new Set(
    log.flatMap(({ type, data, stream }) =>
      type === 'RunVerified' && (data.request === FIRST_REQUEST || data.recovered)
        ? `${runIdOf(stream)} ${data.score}`
        : [],
    ),
  );
  return [
    ...[...due].filter((run) => !told.has(run)).map((run) => `${run} is not told`),
    ...[...told].filter((run) => !due.has(run)).map((run) => `${run} is not in the log`),
  ];
}
