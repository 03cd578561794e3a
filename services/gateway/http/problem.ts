import { STATUS_CODES } from 'node:http';
import type { FastifyReply } from 'fastify';
import { ERRORS, GATEWAY_LIMITS, type ErrorCode, type Problem } from '#contracts';
import type { Refused } from './refused';

export const PROBLEM_TYPE = 'application/problem+json';

export function problem(code: ErrorCode, reason: string): Problem {
  const { status, retryable } = ERRORS[code];
  const detail = reason.slice(0, GATEWAY_LIMITS.detailLength).toWellFormed().replace(/\.?$/, '.');
  const title = STATUS_CODES[status] ?? code;
  return { type: 'about:blank', title, status, detail, code, retryable, error: detail };
}

export function sendProblem(reply: FastifyReply, { code, message, headers }: Refused): void {
  const body = problem(code, message);
  reply.request.refusal = body;
  if (body.retryable) reply.header('retry-after', '1');
  if (code === 'unauthorized') reply.header('www-authenticate', 'Bearer');
  if (headers) reply.headers(headers);
  void reply.code(body.status).type(PROBLEM_TYPE).send(JSON.stringify(body));
}
