import { getSchemaPath, type OpenAPIObject } from '@nestjs/swagger';
import { ERRORS, type ErrorCode } from '#contracts';
import { Problem } from '#dto';
import { problem, PROBLEM_TYPE } from '../http/problem';
import { replyHeaders, type ReplyHeader } from './reply-headers';

export type Responses = NonNullable<NonNullable<OpenAPIObject['components']>['responses']>;

/** When each error is given, and a `detail` that goes with it. */
const MEANINGS: Record<ErrorCode, [when: string, detail: string]> = {
  invalid_request: [
    'A field or parameter is unknown or has a wrong value.',
    'The body must be a JSON object',
  ],
  invalid_log: [
    'The inputs are malformed, out of order or too many. The ticket stays usable.',
    'actions[2]: tick needs hold, which must be true or false',
  ],
  invalid_state: ['The token is garbled, or the state is impossible.', 'stateToken must be text'],
  unauthorized: [
    'A token is missing, wrong or expired, or the API key is unknown.',
    'The key in X-API-Key is unknown',
  ],
  player_banned: [
    'The player is banned. Nothing was stored, and the ticket stays usable.',
    'This name is banned',
  ],
  forbidden: [
    'The server, or a token’s claims or role, do not allow this.',
    'Guest accounts are turned off',
  ],
  method_not_allowed: [
    'The path takes other methods; see `Allow`.',
    'This path takes POST, not PUT',
  ],
  client_outdated: ['The game no longer takes this rules version.', 'The oldest version is 2'],
  replay_hidden: ['Only the run’s owner may see it, for now or for good.', 'This replay is hidden'],
  competition_closed: ['No round of the competition is open.', 'Round 1 of cup has closed'],
  no_attempts_left: ['The player has spent this round’s attempts.', 'All 3 attempts are spent'],
  conflict: ['The present state does not allow this.', 'The slug cup is taken'],
  name_taken: ['A guest has this name, or one that looks like it.', 'This name is taken'],
  name_refused: ['The name filter objects to this name.', 'This name is not allowed here'],
  log_pruned: [
    'The run’s input log has been deleted. Its score stands.',
    'The log has been pruned',
  ],
  run_rejected: ['The game found the play illegal. The ticket is spent.', 'Move 3 is illegal'],
  internal_error: ['A bug in the server. Its log has the stack.', 'The server failed'],
  not_found: [
    'There is no such game, player, run or competition.',
    'There is no run "42"; a run id is a UUID',
  ],
  ticket_used: [
    'The ticket has taken a different submission.',
    'This ticket was already used for a different submission',
  ],
  run_disqualified: ['A moderator has disqualified the run.', 'This run was disqualified'],
  ticket_expired: [
    'The ticket ran out before it was used.',
    'This ticket expired at 2026-12-25T15:00:00.000Z',
  ],
  log_restored: [
    'A restore has undone the events up to `after`. Start again, from 0 or from a new snapshot.',
    'The log no longer has position 812 as it was',
  ],
  too_large: [
    'The body is over its limit.',
    'The body is over the limit of 256 KiB (262144 bytes)',
  ],
  verification_failed: [
    'The engine crashed on this run. It is kept, and an admin can have it replayed.',
    'The engine failed on this run; it is kept, and an admin can have it replayed',
  ],
  rate_limited: [
    'The client is past one of its limits, which `detail` names. By default: 600 writes, 6,000 reads, 6,000 checkpoints and 60,000 steps a minute, which a signed-in player has for themselves; 15,000 ms a minute of expensive work, such as large bodies, steps, replays and exports; 64 MiB in flight; 100 MiB stored at once, and about 2 GB a day; 1,000 open streams; and 1,000 new guests an hour.',
    'The limit is 600 writes a minute; try again in 12 s',
  ],
  unavailable: [
    'A part of the server is out of reach or overloaded. Send the same request again.',
    'NATS is out of reach',
  ],
  verification_pending: [
    'The run is stored and will be ranked. Send the same request again, or follow `Location`.',
    'The run is stored but not yet verified; send the same request again, or follow Location',
  ],
};

/** A reference for each status that the codes have. Routes share errors, so each is once in `shared`. */
export function errorResponses(codes: Set<ErrorCode>, shared: Responses): Responses {
  const inOrder = (Object.keys(ERRORS) as ErrorCode[]).filter((code) => codes.has(code));
  const references: Responses = {};
  for (const status of new Set(inOrder.map((code) => ERRORS[code].status))) {
    const group = inOrder.filter((code) => ERRORS[code].status === status);
    shared[group.join('.')] = responseOf(group);
    references[status] = { $ref: `#/components/responses/${group.join('.')}` };
  }
  return references;
}

function responseOf(group: ErrorCode[]): Responses[string] {
  const headers: ReplyHeader[] = ERRORS[group[0]].retryable ? ['Retry-After'] : [];
  if (group.includes('verification_pending')) headers.push('Location');
  const examples = group.map((code) => [code, { value: problem(code, MEANINGS[code][1]) }]);
  return {
    description: group.map((code) => `\`${code}\`: ${MEANINGS[code][0]}`).join('\n\n'),
    headers: replyHeaders(headers),
    content: {
      [PROBLEM_TYPE]: {
        schema: { $ref: getSchemaPath(Problem) },
        examples: Object.fromEntries(examples),
      },
    },
  };
}
