import { getSchemaPath, type ApiResponseOptions, type OpenAPIObject } from '@nestjs/swagger';
import { ERRORS, type ErrorCode, type Problem } from '#contracts';
import { Is } from '../http/output';
import { problem, PROBLEM_TYPE } from '../http/problems';
import { replyHeaders, type ReplyHeader } from './reply-headers';

export class ProblemDto implements Problem {
  @Is('string', 'Always `about:blank`; tell errors apart by `code`.') type!: string;
  @Is('string') title!: string;
  @Is('integer') status!: number;
  @Is('string', 'Names the cause: the field, the limit or the position.') detail!: string;
  @Is('string', { enum: Object.keys(ERRORS) }) code!: ErrorCode;
  @Is('boolean', 'Whether the same request may succeed later.') retryable!: boolean;
  @Is('string', 'The same text as `detail`.') error!: string;
}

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
    'The admin token is missing or wrong, or the API key is unknown.',
    'The key in X-API-Key is unknown',
  ],
  player_banned: ['The name is banned. The ticket stays usable.', 'This name is banned'],
  forbidden: ['The server or a token’s claims do not allow this.', 'Guest accounts are turned off'],
  method_not_allowed: [
    'The path takes other methods; see `Allow`.',
    'This path takes POST, not PUT',
  ],
  client_outdated: ['The game no longer takes this rules version.', 'The oldest version is 2'],
  name_taken: ['A guest has this name, or one that looks like it.', 'This name is taken'],
  run_rejected: ['The game found the play illegal. The ticket is spent.', 'Move 3 is illegal'],
  internal_error: ['A bug in the server. Its log has the stack.', 'The server failed'],
  not_found: ['There is no such game, player or run.', 'There is no run "42"; a run id is a UUID'],
  ticket_used: [
    'The ticket has taken a different submission.',
    'This ticket was already used for a different submission',
  ],
  run_disqualified: ['A moderator has disqualified the run.', 'This run was disqualified'],
  ticket_expired: [
    'The ticket ran out before it was used.',
    'This ticket expired at 2026-12-25T15:00:00.000Z',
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
    'The budget for this minute is spent.',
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

/** One response for each status that the codes have, with an example of each code. */
export function errorResponses(codes: Set<ErrorCode>): ApiResponseOptions[] {
  const inOrder = (Object.keys(ERRORS) as ErrorCode[]).filter((code) => codes.has(code));
  return [...new Set(inOrder.map((code) => ERRORS[code].status))].map((status) => {
    const group = inOrder.filter((code) => ERRORS[code].status === status);
    const headers: ReplyHeader[] = ERRORS[group[0]].retryable ? ['Retry-After'] : [];
    if (group.includes('verification_pending')) headers.push('Location');
    const examples = group.map((code) => [code, { value: problem(code, MEANINGS[code][1]) }]);
    return {
      status,
      description: group.map((code) => `\`${code}\`: ${MEANINGS[code][0]}`).join('\n\n'),
      headers: replyHeaders(headers),
      content: {
        [PROBLEM_TYPE]: {
          schema: { $ref: getSchemaPath(ProblemDto) },
          examples: Object.fromEntries(examples),
        },
      },
    };
  });
}

type Responses = NonNullable<NonNullable<OpenAPIObject['components']>['responses']>;

/** Most routes give the same errors. Leaves references in their place, and returns each one once. */
export function shareErrorResponses({ paths }: OpenAPIObject): Responses {
  const shared: Responses = {};
  for (const { get, post } of Object.values(paths)) {
    const responses = (get ?? post)?.responses ?? {};
    for (const [status, response] of Object.entries(responses)) {
      if (!response || !('content' in response) || !response.content?.[PROBLEM_TYPE]) continue;
      const name = Object.keys(response.content[PROBLEM_TYPE].examples ?? {}).join('.');
      shared[name] = response;
      responses[status] = { $ref: `#/components/responses/${name}` };
    }
  }
  return shared;
}
