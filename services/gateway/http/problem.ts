import { STATUS_CODES } from 'node:http';
import type { FastifyReply } from 'fastify';
import { ERRORS, GATEWAY_LIMITS, type ErrorCode, type Problem } from '#contracts';
import { Unavailable } from '#messaging';
import type { Log } from '#runtime';
import { Refused } from './refused';

export const PROBLEM_TYPE = 'application/problem+json';

export function problem(code: ErrorCode, reason: string): Problem {
  const { status, retryable } = ERRORS[code];
  const detail = reason.slice(0, GATEWAY_LIMITS.detailLength).toWellFormed().replace(/\.?$/, '.');
  const title = STATUS_CODES[status] ?? code;
  return { type: 'about:blank', title, status, detail, code, retryable, error: detail };
}

/** All of the reply that a refusal makes. */
export function replyTo({ code, message, headers }: Refused): {
  headers: Record<string, string>;
  body: Problem;
} {
  const body = problem(code, message);
  return {
    body,
    headers: {
      'content-type': `${PROBLEM_TYPE}; charset=utf-8`,
      ...(body.retryable && { 'retry-after': '1' }),
      ...(code === 'unauthorized' && { 'www-authenticate': 'Bearer' }),
      ...headers,
    },
  };
}

export function sendProblem(reply: FastifyReply, refusal: Refused): void {
  const { headers, body } = replyTo(refusal);
  reply.request.refusal = body;
  void reply.code(body.status).headers(headers).send(JSON.stringify(body));
}

/** What a caller is told of an error. Any but a refusal or an outage is a bug, and is logged. */
export function refusalFor(error: unknown, requestId: string, log: Log): Refused {
  if (error instanceof Refused) return error;
  if (error instanceof Unavailable) return new Refused('unavailable', error.message);
  log.error({ err: error, requestId }, 'a request failed');
  return new Refused('internal_error', `The server failed; its log has request ${requestId}`);
}
