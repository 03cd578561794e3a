import { Catch, type DynamicModule, type RpcExceptionFilter } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { Histogram } from 'prom-client';
import { throwError, type Observable } from 'rxjs';
import { NatsTransport } from '#messaging';
import { startHosted, type Host, type Running } from './host';
import { nestLogger } from './logger';
import { tracedRequests } from './tracing/traced-requests';

/** From a cached read to a finish that waits out its five seconds. */
export const LATENCY_BUCKETS_S = [
  0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 6,
];

/** Nest would log each error and hide its message; the transport does better with it. */
@Catch()
class PassErrorsOn implements RpcExceptionFilter {
  catch(error: unknown): Observable<never> {
    return throwError(() => error);
  }
}

/** Boots a module whose controllers answer over NATS. */
export function startMicroservice(host: Host, module: DynamicModule['module']): Promise<Running> {
  const durations = new Histogram({
    name: 'replayboard_nats_request_duration_seconds',
    help: 'Time to handle a request or an event from another service. One may carry a batch.',
    labelNames: ['request', 'outcome'],
    buckets: LATENCY_BUCKETS_S,
    registers: [host.metrics],
  });
  const strategy = new NatsTransport(host.bus, host.log, (request, outcome, seconds) =>
    durations.observe({ request, outcome }, seconds),
  );

  const transport = { provide: NatsTransport, useValue: strategy };

  return startHosted(host, async () => {
    const app = await NestFactory.createMicroservice(host.around(module, transport), {
      strategy,
      logger: nestLogger(host.log),
      abortOnError: false,
    });
    app.useGlobalFilters(new PassErrorsOn());
    if (host.tracer.spans) app.useGlobalInterceptors(tracedRequests(host.tracer, host.service));
    await app.listen();
    host.substitutes.booted?.(app);
    return { stop: () => app.close() };
  });
}
