import type { FastifyRequest } from 'fastify';
import { quote, Refused } from '../http/refused';

const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;

export const RUN_PATH = { id: { description: 'The run’s id.', format: 'uuid' } };

/** The `:id` of the path, which from here on is also in the request's log line. */
export function runIdOf(request: FastifyRequest): string {
  const { id } = request.params as { id: string };
  if (UUID.test(id)) return (request.runId = id.toLowerCase());
  throw new Refused('not_found', `There is no run ${quote(id)}; a run id is a UUID`);
}

export function runLocation(runId: string): string {
  return `/api/runs/${runId}`;
}
