import { Gauge, type Registry } from 'prom-client';

type Dependency = 'nats' | 'postgres';

/** Whether the servers that a service needs answer. Each scrape asks them, so an idle service knows too. */
export class Dependencies {
  private readonly probes = new Map<Dependency, () => boolean | Promise<boolean>>();

  constructor(registry: Registry) {
    const up: Gauge<'dependency'> = new Gauge({
      name: 'replayboard_dependency_up',
      help: '1 if NATS or Postgres answers this process.',
      labelNames: ['dependency'],
      registers: [registry],
      collect: async (): Promise<void> => {
        for (const [dependency, isUp] of this.probes) up.set({ dependency }, Number(await isUp()));
      },
    });
  }

  watch(dependency: Dependency, isUp: () => boolean | Promise<boolean>): void {
    this.probes.set(dependency, isUp);
  }
}
