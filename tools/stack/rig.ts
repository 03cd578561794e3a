/**
 * The test kit with every lever: replicas, faults, and the servers behind the services. It is for
 * this project's tests, fault harness and benchmark, and is not exported from the package.
 */
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { SERVICES, type ServiceName } from '#contracts';
import { readSettings } from '../../libs/runtime/settings';
import { attach, describeStack, type Owner } from './attach';
import { builtFile } from './built-file';
import { checkGames } from './check-games';
import { answersOk } from './child';
import type { Containers } from './containers';
import { answerCalls } from './control-calls';
import { Controls } from './controls';
import type { StackOptions, TestStack } from './kit';
import type { NatsServer } from './nats-servers';
import { oneAtATime } from './one-at-a-time';
import { preparePostgres, type PostgresServer } from './postgres-server';
import { newSecret } from './secrets';
import { Site } from './site';
import { externalBroker, Stack, type DatabaseUrls, type Replica, type StackPlan } from './stack';
import { StartError } from './start-error';

export type { Child } from './child';
export type { NatsServer, PostgresServer, Replica };

export interface RigOptions extends StackOptions {
  /** One of each by default. 0 is allowed. */
  replicas?: Partial<Record<ServiceName, number>>;
  /** More than 1 makes a cluster that keeps the job queue on every node. */
  natsNodes?: number;
  /** Servers to use instead of new ones. Every service gets the URL as it is. */
  databaseUrl?: string;
  natsUrl?: string;
  /** A folder that outlives the rig. */
  dataDir?: string;
  /** Where each process's log file goes, if it is to outlive the rig. */
  logDir?: string;
  /** False leaves the database as it is. */
  migrate?: boolean;
  /** False returns once the services have been started. */
  wait?: boolean;
}

export interface Rig extends TestStack {
  /** Of every gateway. `url` is the first; with no gateway, it is where the first added will be. */
  readonly urls: string[];
  dataDir: string;
  databaseUrls: DatabaseUrls;
  /** With all rights. Comma-separated for a cluster. */
  natsUrl: string;
  natsUrlOf(service: ServiceName): string;
  /** Reading this throws if the rig was given a `databaseUrl`. */
  readonly postgres: PostgresServer;
  nats: NatsServer[];
  /** Running or not, in the order of their making. */
  replicas(service?: ServiceName): Replica[];
  addReplica(
    service: ServiceName,
    options?: { env?: Record<string, string>; wait?: boolean },
  ): Promise<Replica>;
  /** Runs `replayboard migrate` again. */
  migrate(): Promise<unknown>;
  /** Waits for every running process and, if no service is missing, for `/api/ready`. */
  ready(): Promise<void>;
}

const READY_LIMIT_MS = 60_000;

/** Uses local programs unless given `containers`, since faults need processes to signal. */
export async function startRig(options: RigOptions = {}, containers?: Containers): Promise<Rig> {
  const site = await Site.open(options);
  return closingOnFailure(site, async () => {
    const controls = Controls.create(join(site.dir, 'controls'));
    const plan = planFor(options, controls, containers);
    await checkGames(plan.env);
    const stack = await Stack.prepare(site, plan);
    await stack.startServers();

    const firstPort = options.env?.PORT ?? String(await site.ports.take());
    const rig = await assemble(site, stack, controls, plan, firstPort);
    const add = async (...services: ServiceName[]): Promise<void> => {
      for (const service of services) {
        for (let made = 0; made < (options.replicas?.[service] ?? 1); made++) {
          await rig.addReplica(service, { wait: false });
        }
      }
    };
    // These two have no use for the database, so they can load while it is migrated.
    await add('gateway', 'replay-verifier');
    if (options.migrate !== false) await stack.migration().run();
    await add('run-ticket', 'leaderboard');
    if (options.wait === false) return rig;
    await Promise.all(stack.replicas.map((replica) => replica.ready()));
    await rig.ready();
    return rig;
  });
}

/** An empty Postgres by itself, not migrated. */
export async function startPostgres(): Promise<PostgresServer & { stop(): Promise<void> }> {
  const site = await Site.open({});
  return closingOnFailure(site, async () => {
    const postgres = await preparePostgres(site);
    await postgres.process.start().ready();
    return { ...postgres, stop: () => site.close() };
  });
}

function planFor(options: RigOptions, controls: Controls, containers?: Containers): StackPlan {
  const { natsNodes = 1 } = options;
  const env = {
    PATH: process.env.PATH,
    RATE_LIMIT: 'off',
    DAILY: 'off',
    RECEIPT_KEYS: newSecret(),
    NATS_REPLICAS: String(natsNodes),
    TEST_CONTROLS_DIR: controls.dir,
    ...options.env,
    // The kit's own claim, so that `name` is as private as on a real server.
    AUTH_NAME_CLAIM: options.env?.AUTH_NAME_CLAIM || 'test_kit_name',
  };
  const settings = readSettings(env);
  const databaseUrl = options.databaseUrl ?? settings.databaseUrl;
  const natsUrl = options.natsUrl ?? settings.natsUrl;
  return {
    env,
    adminToken: settings.adminToken ?? newSecret(),
    entry: [builtFile('tools/stack/test-entry.js')],
    inheritOutput: false,
    forTests: true,
    natsNodes,
    database: databaseUrl
      ? { url: databaseUrl, roles: false }
      : containers && { url: containers.databaseUrl, roles: true },
    broker: natsUrl ? externalBroker(natsUrl) : containers?.broker,
  };
}

async function assemble(
  site: Site,
  stack: Stack,
  controls: Controls,
  plan: StackPlan,
  firstPort: string,
): Promise<Rig> {
  const url = `http://127.0.0.1:${firstPort}`;
  describeStack(controls.dir, {
    url,
    adminToken: plan.adminToken,
    env: plan.env,
    logDir: site.logDir,
    ownDatabaseUrl: plan.database?.roles === false ? undefined : stack.databaseUrls.owner,
    feedUrl: stack.broker.urlFor('feed'),
    natsUrl: stack.broker.urlFor('admin'),
    feedAdminUrl: stack.broker.urlFor('feed-admin'),
  });
  const kit = attach(controls.dir);
  const inTurn = oneAtATime();
  const owner = await answerCalls<Owner>(controls.dir, 'owner', {
    setReplicas: (service, count) => inTurn(() => setReplicas(rig, service, count)),
  });
  // A start that fails must not keep this process alive.
  owner.unref();
  const replicas: Rig['replicas'] = (service) =>
    stack.replicas.filter((each) => !service || each.service === service);
  const rig: Rig = {
    ...kit,
    async stop() {
      await kit.stop();
      owner.close();
      if (!site.temporary) await stack.drain();
      await site.close();
    },

    get urls() {
      return replicas('gateway').map((gateway) => gateway.url as string);
    },
    dataDir: site.dir,
    databaseUrls: stack.databaseUrls,
    natsUrl: stack.broker.urlFor('admin'),
    natsUrlOf: stack.broker.urlFor,
    get postgres() {
      if (!stack.postgres) throw new Error('This rig did not start its own Postgres');
      return stack.postgres;
    },
    nats: stack.broker.nodes,
    replicas,
    async addReplica(service, { env, wait = true } = {}) {
      const first = service === 'gateway' && replicas(service).length === 0;
      const replica = await stack.addReplica(service, {
        ...(first && { PORT: firstPort }),
        ...env,
      });
      replica.start();
      if (wait) await replica.ready();
      return replica;
    },
    migrate: () => stack.migration().run(),
    ready: () => allReady(stack),
  };
  return rig;
}

/** The first gateway is the last to stop, since `url` is its address. */
async function setReplicas(rig: Rig, service: ServiceName, count: number): Promise<void> {
  while (rig.replicas(service).length < count) await rig.addReplica(service, { wait: false });
  await Promise.all(
    rig.replicas(service).map(async (each, index) => (index < count ? each.start() : each.stop())),
  );
  await rig.ready();
}

async function allReady(stack: Stack): Promise<void> {
  const running = stack.replicas.filter(({ pid }) => pid);
  await Promise.all(
    [...stack.servers.filter(({ pid }) => pid), ...running].map((each) => each.ready()),
  );
  if (!SERVICES.every((name) => running.some(({ service }) => service === name))) return;
  const deadline = performance.now() + READY_LIMIT_MS;
  for (const { url } of running) {
    while (url && !(await answersOk(`${url}/api/ready`))) {
      if (performance.now() > deadline) throw new StartError(`${url}/api/ready never answered 200`);
      await sleep(25);
    }
  }
}

async function closingOnFailure<T>(site: Site, start: () => Promise<T>): Promise<T> {
  try {
    return await start();
  } catch (error) {
    await site.close();
    throw error;
  }
}
