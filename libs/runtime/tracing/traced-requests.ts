import type { NestInterceptor } from '@nestjs/common';
import { PATTERN_METADATA } from '@nestjs/microservices/constants';
import { from, lastValueFrom } from 'rxjs';
import { requestSubject, type BodyOf, type RequestName, type Traced } from '#contracts';
import type { Tracer } from './tracer';

/** The requests that a finish travels in, and where each has its items. */
const ITEMS: { [Name in RequestName]?: (body: BodyOf<Name>) => Traced[] } = {
  'run-ticket.submit': (submissions) => submissions,
  'run-ticket.verdicts': (verdicts) => verdicts,
  'leaderboard.standings': ({ runs }) => runs,
};

/** Gives the items of those requests their spans, so that no controller need know of traces. */
export function tracedRequests(tracer: Tracer): NestInterceptor {
  const bySubject = new Map(
    Object.entries(ITEMS).map((entry) => [requestSubject(entry[0]), entry]),
  );
  return {
    intercept(context, next) {
      const [subject] = Reflect.getMetadata(PATTERN_METADATA, context.getHandler()) as string[];
      const [name, itemsOf] = bySubject.get(subject) ?? [];
      if (!name || !itemsOf) return next.handle();
      const items = itemsOf(context.switchToRpc().getData<never>());
      return from(tracer.each(name, items, 'request', () => lastValueFrom(next.handle())));
    },
  };
}
