import {
  accept,
  accountKey,
  refuse,
  type Answer,
  type Course,
  type DatedTicket,
  type Submission,
} from '#contracts';
import type { Rules } from '#games';
import { playerKey, tidyName } from '#names';
import { parseFields } from '../http/json-body';
import { judgeReceipts, type Circumstances } from '../live/judge';
import { OUT_OF_TIME } from '../live/time-limit';

/** What a finish needs to know of its ticket. */
export type TicketTerms = Pick<DatedTicket, keyof Course | 'playerId' | 'openedAt'>;

/** All that reading a finish takes, beside its body and its game. It can be sent to a thread. */
export type FinishContext = TicketTerms & Circumstances;

/** All that travels on of a finish body. */
export type ParsedFinish = Omit<Submission, 'runId' | 'requestId'> & {
  /** The receipts were not judged, since the game's clock was too slow. */
  outOfTime?: true;
};

/** `allowedMs` is for the game's clock, if there are receipts to judge by it. */
export function parseFinish(
  body: Uint8Array,
  context: FinishContext,
  rules: Rules,
  allowedMs: number,
): Answer<ParsedFinish> {
  const { playerId } = context;
  const fields = parseFields(body);
  if (!fields.ok) return fields;
  const {
    name: givenName,
    expectedScore: givenScore,
    receipts: givenReceipts,
    ...inputs
  } = fields.value;

  const spelled = playerId ? '' : (givenName ?? '');
  if (typeof spelled !== 'string' && typeof spelled !== 'number') {
    return refuse('invalid_request', 'name must be text');
  }
  const expectedScore = (givenScore ?? undefined) as number | undefined;
  if (expectedScore !== undefined && !Number.isSafeInteger(expectedScore)) {
    return refuse('invalid_request', 'expectedScore must be a whole number');
  }
  const play = rules.parse(inputs);
  if (!play.ok) return play;

  const name = tidyName(String(spelled));
  const player = playerId ? accountKey(playerId) : playerKey(name);
  const { log, durationMs } = play.value;
  const receipts = judgeReceipts(givenReceipts, play.value, rules, context, allowedMs);
  const finish = { name, player, log, durationMs, expectedScore };
  return accept(
    receipts === OUT_OF_TIME
      ? { receipts: 'unsupported', outOfTime: true, ...finish }
      : { receipts, ...finish },
  );
}
