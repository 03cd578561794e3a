import {
  Injectable,
  type CallHandler,
  type ExecutionContext,
  type NestInterceptor,
} from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { from, lastValueFrom, type Observable } from 'rxjs';
import { Deadlines, within } from '../http/deadline';

/** Gives a route one deadline for all its hops, those of its guards included. */
@Injectable()
export class DeadlineInterceptor implements NestInterceptor {
  constructor(private readonly deadlines: Deadlines) {}

  intercept(context: ExecutionContext, next: CallHandler): Observable<unknown> {
    const request = context.switchToHttp().getRequest<FastifyRequest>();
    return from(this.inTime(request, lastValueFrom(next.handle())));
  }

  private async inTime(request: FastifyRequest, answer: Promise<unknown>): Promise<unknown> {
    if (!request.raw.complete) {
      // The time counts from the body's last byte.
      await Promise.race([answer, new Promise((resolve) => request.raw.once('end', resolve))]);
      request.waitingSince = performance.now();
    }
    const spentMs = performance.now() - request.waitingSince;
    return within(this.deadlines.start(undefined, spentMs), answer);
  }
}
