import { accept, accountKey, refuse, type Answer, type Submission, type Ticket } from '#contracts';
import type { Rules } from '#games';
import { playerKey, tidyName } from '#names';
import { parseFields } from '../http/json-body';

/** What a finish needs to know of its ticket. */
export type TicketTerms = Pick<Ticket, 'game' | 'rulesVersion' | 'mode' | 'playerId'>;

/** All that travels on of a finish body. */
export type ParsedFinish = Omit<Submission, 'runId' | 'requestId'>;

export function parseFinish(
  body: Uint8Array,
  { playerId }: TicketTerms,
  rules: Rules,
): Answer<ParsedFinish> {
  const fields = parseFields(body);
  if (!fields.ok) return fields;
  const { name: givenName, expectedScore: givenScore, ...inputs } = fields.value;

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
  return accept({ name, player, log, durationMs, expectedScore });
}
