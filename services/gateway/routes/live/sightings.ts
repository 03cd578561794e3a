import { createHash } from 'node:crypto';
import { GAME_LIMITS, LIVE_LIMITS, type Submission } from '#contracts';
import type { Rules } from '#games';
import { readReceipt, type Receipt } from './receipt';

/** What the server itself knows of a run that is being finished. The times are the domain's. */
export interface Circumstances {
  runId: string;
  openedAt: string;
  finishedAt: number;
  keys: readonly string[];
}

export function canBeLive(rules: Rules, keys: readonly string[]): boolean {
  return keys.length > 0 && rules.gameTimeMs !== undefined;
}

/**
 * Checks the signatures and hashes of a finish's `receipts`. Their times are judged where the run is
 * replayed. Whatever they are, the run is not refused for them.
 */
export function checkReceipts(
  given: unknown,
  log: string,
  rules: Rules,
  { runId, keys, openedAt, finishedAt }: Circumstances,
): Pick<Submission, 'receipts' | 'sightings'> {
  if (given === undefined || given === null) return {};
  if (Array.isArray(given) && given.length === 0) return {};
  if (!canBeLive(rules, keys)) return { receipts: 'unsupported' };
  if (!Array.isArray(given) || given.length > LIVE_LIMITS.receipts)
    return { receipts: 'bad-receipt' };

  const receipts = given.flatMap((each) => readReceipt(runId, each, keys) ?? []);
  if (receipts.length < given.length) return { receipts: 'bad-receipt' };
  if (!allMatch(receipts, log)) return { receipts: 'rewound' };

  const opened = Date.parse(openedAt);
  const seen = receipts
    .toSorted((a, b) => a.at - b.at)
    .map(({ at, length }): [number, number] => [at - opened, length]);
  if (Buffer.byteLength(JSON.stringify([log, seen])) > GAME_LIMITS.sightedLogBytes)
    return { receipts: 'unsupported' };
  return { receipts: 'signed', sightings: { seen, finishedMs: finishedAt - opened } };
}

/** Whether each is of a prefix of the log. The log is hashed once, however many there are. */
function allMatch(receipts: Receipt[], log: string): boolean {
  const hash = createHash('sha256');
  let hashed = 0;
  for (const { length, sha256 } of receipts.toSorted((a, b) => a.length - b.length)) {
    hash.update(log.slice(hashed, length));
    hashed = length;
    if (length > log.length || hash.copy().digest('hex') !== sha256) return false;
  }
  return true;
}
