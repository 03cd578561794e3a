import { STATUS_CODES } from 'node:http';
import { Catch, HttpException, type ArgumentsHost, type ExceptionFilter } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { ERRORS, type ErrorCode, type Problem } from '#contracts';
import { Unavailable } from '#messaging';
import type { Logger } from '#runtime';
import { quote, Refused } from './refused';

export const PROBLEM_TYPE = 'application/problem+json';

const DETAIL_LENGTH = 1000;
const RETRY_AFTER_S = '1';

export function problem(code: ErrorCode, reason: string): Problem {
  const { status, retryable } = ERRORS[code];
  const detail = reason.slice(0, DETAIL_LENGTH).toWellFormed().replace(/\.?$/, '.');
  const title = STATUS_CODES[status] ?? code;
  return { type: 'about:blank', title, status, detail, code, retryable, error: detail };
}

export function sendProblem(reply: FastifyReply, { code, message, headers }: Refused): void {
  const body = problem(code, message);
  reply.request.refusal = body;
  if (body.retryable) reply.header('retry-after', RETRY_AFTER_S);
  if (headers) reply.headers(headers);
  void reply.code(body.status).type(PROBLEM_TYPE).send(JSON.stringify(body));
}

/** Whatever a route throws leaves as a problem document. */
@Catch()
export class ProblemFilter implements ExceptionFilter {
  constructor(private readonly log: Logger) {}

  catch(error: unknown, context: ArgumentsHost): void {
    const reply = context.switchToHttp().getResponse<FastifyReply>();
    sendProblem(reply, this.explain(error, reply.request));
  }

  private explain(error: unknown, request: FastifyRequest): Refused {
    if (error instanceof Refused) return error;
    if (error instanceof Unavailable) return new Refused('unavailable', error.message);

    // Nest's router and the file server refuse with a status of their own.
    const status =
      error instanceof HttpException
        ? error.getStatus()
        : (error as { statusCode?: number } | undefined)?.statusCode;
    if (status === 404 || status === 403) {
      const path = quote(request.url.split('?')[0]);
      return new Refused('not_found', `There is no route for ${request.method} ${path}`);
    }
    if (status !== undefined && status < 500) {
      return new Refused('invalid_request', (error as Error).message);
    }

    this.log.error({ err: error, requestId: request.id }, 'a request failed');
    return new Refused('unavailable', `The gateway failed; its log has request ${request.id}`);
  }
}
