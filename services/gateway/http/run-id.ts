import { createParamDecorator } from '@nestjs/common';
import { quote, Refused } from './refused';

const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;

/** The id of a run or a bulk act, in lower case. */
export function requireUuid(id: string, of: string): string {
  if (UUID.test(id)) return id.toLowerCase();
  throw new Refused('not_found', `There is no ${of} ${quote(id)}; a ${of} id is a UUID`);
}

/** The `:id` of the path, which from here on is also in the request's log line. */
export function runIdInPath(request: { params: unknown; runId?: string }): string {
  return (request.runId = requireUuid((request.params as { id: string }).id, 'run'));
}

export const RunId = createParamDecorator((_, context): string =>
  runIdInPath(context.switchToHttp().getRequest()),
);

export function runLocation(runId: string): string {
  return `/api/runs/${runId}`;
}
