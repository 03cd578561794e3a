/** The checks on what the log says of how a run was played. */
import { runStream } from '#contracts';
import { game as hurdles } from './hurdles';
import type { Ledger } from './ledger';
import { eventsIn, type Streams } from './rounds';

export function wrongPaces({ runs }: Ledger, streams: Streams): string[] {
  return [...runs.values()].flatMap(({ runId, receipts = 'no-receipts', player }) => {
    const [verdict] = eventsIn(streams, runStream(runId), 'RunVerified');
    if (!verdict || player.erased) return [];
    const { pace = 'open', paceReason = pace === 'open' ? 'no-receipts' : 'sound' } = verdict.data;
    const isRight = paceReason === receipts && (pace === 'live') === (receipts === 'sound');
    return isRight ? [] : `${runId} is ${pace} (${paceReason}), not ${receipts}`;
  });
}

/** Only Hurdles is judged, since one bot's runs of another game can really be alike. */
export function wrongCopies(
  { runs }: Ledger,
  streams: Streams,
  shown: Map<string, string | undefined>,
): string[] {
  return [...runs.values()].flatMap(({ runId, game, copiedFrom }) => {
    const stream = runStream(runId);
    if (game !== hurdles.slug || eventsIn(streams, stream, 'RunVerified').length === 0) return [];
    const sources = eventsIn(streams, stream, 'RunFlagged').map(({ data }) => data.copiedFrom);
    if (sources.join() !== (copiedFrom ?? '')) {
      return `${runId} is flagged as a copy of [${sources}], not of [${copiedFrom ?? ''}]`;
    }
    return shown.get(runId) === copiedFrom ? [] : `${runId} does not show its source`;
  });
}
