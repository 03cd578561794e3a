import { Catch, HttpException, type ArgumentsHost, type ExceptionFilter } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { Log } from '#runtime';
import { sendLost } from './files';
import { refusalFor, sendProblem } from './problem';
import { quote, Refused } from './refused';

const METHODS = ['GET', 'HEAD', 'POST', 'PATCH', 'DELETE'] as const;

/** Whatever a route throws leaves as a problem document, or as a page for a browser that is lost. */
@Catch()
export class ProblemFilter implements ExceptionFilter {
  constructor(private readonly log: Log) {}

  catch(error: unknown, context: ArgumentsHost): void {
    const reply = context.switchToHttp().getResponse<FastifyReply>();
    const refusal = this.explain(error, reply.request);
    if (refusal.code === 'not_found') sendLost(reply, refusal);
    else sendProblem(reply, refusal);
  }

  private explain(error: unknown, request: FastifyRequest): Refused {
    // Nest's router and the file server refuse with a status of their own.
    const status =
      error instanceof HttpException
        ? error.getStatus()
        : (error as { statusCode?: number } | undefined)?.statusCode;
    if (status === 404 || status === 403) return noRoute(request);
    if (status !== undefined && status < 500) {
      return new Refused('invalid_request', (error as Error).message);
    }
    return refusalFor(error, request.id, this.log);
  }
}

function noRoute({ url, method, server }: FastifyRequest): Refused {
  const [path] = url.split('?');
  const allowed: string[] = METHODS.filter((method) => server.findRoute({ method, url: path }));
  if (allowed.length === 0 || allowed.includes(method)) {
    return new Refused('not_found', `There is no route for ${method} ${quote(path)}`);
  }
  const allow = allowed.join(', ');
  return new Refused('method_not_allowed', `This path takes ${allow}, not ${method}`, { allow });
}
