import 'reflect-metadata';
import { randomInt } from 'node:crypto';
import type { DynamicModule, INestApplicationContext, ValueProvider } from '@nestjs/common';
import { collectDefaultMetrics, Gauge, Registry } from 'prom-client';
import { inboxPrefix, type ServiceName } from '#contracts';
import { Bus } from '#messaging';
import { watchClock } from './clock-watch';
import { Throttle } from './throttle';
import { Dependencies } from './dependencies';
import { RELEASE } from './package-root';
import { Lifecycle } from './lifecycle';
import { createLogger, type Logger } from './logger';
import { serveProbes } from './probe-server';
import { required, Settings } from './settings';
import { steadyClock } from './steady-clock';
import { Clock, Log, Seeds } from './surroundings';
import { Tracer } from './tracing/tracer';

/** What the test stack's entry file may replace. No setting or route reaches these. */
export interface Substitutes {
  /** Domain time, in milliseconds since 1970. Time-outs keep to the real clock. */
  now?: () => number;
  newSeed?: Seeds['next'];
  /** Is given the service, once it is ready. */
  booted?: (app: INestApplicationContext) => void;
}

export interface Running {
  /** Finishes the work in hand, then lets go of everything. */
  stop(): Promise<void>;
}

/** What every service's index exports. It resolves once the service is ready. */
export type Start = (settings: Settings, substitutes?: Substitutes) => Promise<Running>;

let ofProcess: Registry | undefined;

/** Their timers cannot be stopped, and the test kit starts a service many times in one process. */
function processMetrics(): Registry {
  if (!ofProcess) collectDefaultMetrics({ register: (ofProcess = new Registry()) });
  return ofProcess;
}

/** Makes what a service gets from the process that it runs in. A class injects only its own part. */
export class Host {
  readonly log: Logger;
  readonly metrics = Registry.merge([processMetrics()]);
  readonly bus: Bus;
  readonly dependencies: Dependencies;
  readonly now: () => number;
  readonly newSeed: Seeds['next'];
  readonly lifecycle: Lifecycle;
  readonly throttle = new Throttle();
  readonly tracer = new Tracer();

  constructor(
    readonly service: ServiceName,
    readonly settings: Settings,
    readonly substitutes: Substitutes,
  ) {
    this.log = createLogger(service, settings);
    this.lifecycle = new Lifecycle(this.log);
    this.now = substitutes.now ?? (() => steadyClock.now());
    this.newSeed = substitutes.newSeed ?? (() => randomInt(2 ** 32));
    this.bus = new Bus(
      required(settings.natsUrl, 'NATS_URL'),
      service,
      inboxPrefix(service),
      this.log,
    );
    this.metrics.setDefaultLabels({ service });
    new Gauge({
      name: 'replayboard_release_info',
      help: 'Always 1. Its label is the release that this process runs.',
      labelNames: ['version'],
      registers: [this.metrics],
    }).set({ version: RELEASE }, 1);
    this.dependencies = new Dependencies(this.metrics);
    this.dependencies.watch('nats', () => this.bus.connected);
  }

  /** A root module that holds `module` and offers it the parts of this host. */
  around(module: DynamicModule['module'], ...more: ValueProvider[]): DynamicModule {
    const providers = [
      ...more,
      { provide: Settings, useValue: this.settings },
      { provide: Log, useValue: this.log },
      { provide: Registry, useValue: this.metrics },
      { provide: Dependencies, useValue: this.dependencies },
      { provide: Bus, useValue: this.bus },
      { provide: Clock, useValue: { now: this.now } },
      { provide: Seeds, useValue: { next: this.newSeed } },
      { provide: Lifecycle, useValue: this.lifecycle },
      { provide: Throttle, useValue: this.throttle },
      { provide: Tracer, useValue: this.tracer },
    ];
    return {
      module: Root,
      global: true,
      imports: [module],
      providers,
      exports: providers,
    };
  }
}

class Root {}

/** Opens the probe port, then boots the service, which may wait as long as it needs to. */
export async function startHosted(host: Host, boot: () => Promise<Running>): Promise<Running> {
  const { metricsHost, metricsPort, tracing } = host.settings;
  let booted = false;
  const obstacle = (): string | undefined => {
    if (!booted) return host.lifecycle.obstacle() ?? 'starting';
    if (host.lifecycle.stopping) return 'stopping';
    // A gateway without NATS still serves its pages, the step API and clear 503s.
    if (!host.bus.connected && host.service !== 'gateway') return 'NATS is out of reach';
    return host.lifecycle.obstacle();
  };
  const probes = metricsPort
    ? await serveProbes(metricsHost, metricsPort, host.metrics, obstacle)
    : undefined;

  if (tracing) {
    const { exportSpans } = await import('./tracing/otlp.js');
    host.tracer.spans = exportSpans(host.service, tracing, host.log);
  }

  const clockWatch = watchClock(steadyClock, host.bus, host.log);
  const service = await boot();
  booted = true;
  host.log.info('ready');

  return {
    async stop() {
      host.lifecycle.stopping = true;
      host.throttle.stop();
      await Promise.all([service.stop(), clockWatch.stop()]);
      await host.bus.close();
      await host.tracer.spans?.close();
      probes?.close().closeAllConnections();
      host.log.info('stopped');
    },
  };
}
