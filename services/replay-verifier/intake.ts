import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { Engines } from '#catalogue';
import { askSubject, type Job } from '#contracts';
import { Bus, JobConsumer, Responder } from '#messaging';
import { Log, Tracer } from '#runtime';
import { Verifier } from './verifier';

/** Takes jobs, directly and from the queue, for the rulesets that this verifier has and no others. */
@Injectable()
export class Intake implements OnModuleInit, OnModuleDestroy {
  private readonly asks: Responder;
  private readonly queues: JobConsumer[] = [];

  constructor(
    private readonly bus: Bus,
    private readonly log: Log,
    private readonly engines: Engines,
    private readonly verifier: Verifier,
    private readonly tracer: Tracer,
  ) {
    this.asks = new Responder(bus, log);
  }

  async onModuleInit(): Promise<void> {
    const { bus, log, verifier, tracer } = this;
    await this.engines.start();
    for (const ruleset of this.engines.rulesets) {
      this.asks.serve(askSubject(ruleset), (jobs: Job[]) =>
        tracer.each('replay-verifier.ask', jobs, 'request', () => verifier.answer(ruleset, jobs)),
      );
      this.queues.push(
        new JobConsumer(bus, log, ruleset, (jobs) =>
          tracer.each('replay-verifier.verify', jobs, 'queue', () =>
            verifier.verify(ruleset, jobs),
          ),
        ),
      );
    }
  }

  async onModuleDestroy(): Promise<void> {
    await Promise.all([this.asks, ...this.queues].map((source) => source.close()));
    await this.engines.close();
  }
}
