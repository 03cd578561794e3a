import { accept, refuse, type Answer, type Submission, type Ticket } from '#contracts';
import { findRules } from '#games';
import { parseFields } from '../http/json-body';
import { playerKey, tidyName } from '#names';

export type Ruleset = Pick<Ticket, 'game' | 'rulesVersion'>;

/** All that travels on of a finish body. */
export type Finish = Omit<Submission, 'runId' | 'requestId'>;

export function parseFinish(body: Uint8Array, { game, rulesVersion }: Ruleset): Answer<Finish> {
  const rules = findRules(game, rulesVersion);
  // During an upgrade, a newer replica may have issued the ticket.
  if (!rules) return refuse('unavailable', `This gateway lacks version ${rulesVersion} of ${game}`);

  const fields = parseFields(body);
  if (!fields.ok) return fields;
  const { name: given, ...inputs } = fields.value;
  const spelled = given ?? '';
  if (typeof spelled !== 'string' && typeof spelled !== 'number') {
    return refuse('invalid_request', 'name must be text');
  }
  const play = rules.parse(inputs);
  if (!play.ok) return play;

  const name = tidyName(String(spelled));
  const { log, durationMs } = play.value;
  return accept({ name, player: playerKey(name), log, durationMs });
}
