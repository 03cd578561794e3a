import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { Engines } from '#catalogue';
import { FINISH_SUBJECTS, rulesetName } from '#contracts';
import { Bus, JobConsumer, NatsTransport } from '#messaging';
import { Log } from '#runtime';

/** The context of jobs that came from run-ticket's queue. No gateway's message can have it. */
export const QUEUED = Symbol('queued');

/** Leads finishes and queued jobs to one handler, for the rulesets that this verifier has and no others. */
@Injectable()
export class Intake implements OnModuleInit, OnModuleDestroy {
  constructor(
    private readonly bus: Bus,
    private readonly log: Log,
    private readonly engines: Engines,
    private readonly transport: NatsTransport,
  ) {}

  async onModuleInit(): Promise<void> {
    const { bus, log, engines, transport } = this;
    await engines.start();
    transport.wildcards = engines.rulesets.map(rulesetName);
    transport.feeders = engines.rulesets.map(
      (ruleset) =>
        new JobConsumer(bus, log, ruleset, {
          room: () => engines.line(ruleset).room(),
          handle: (jobs) => transport.dispatch(FINISH_SUBJECTS.received, jobs, QUEUED),
        }),
    );
  }

  onModuleDestroy(): Promise<void> {
    return this.engines.close();
  }
}
