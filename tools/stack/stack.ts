import { join } from 'node:path';
import type { ServiceName } from '#contracts';
import { readSettings } from '../../libs/runtime/settings';
import { builtFile } from './built-file';
import { answersOk, Child, type Env } from './child';
import { httpUrl } from './http-url';
import { prepareNats, type Broker } from './nats-servers';
import { preparePostgres, type PostgresServer } from './postgres-server';
import { keptSecret } from './secrets';
import type { Site } from './site';

export interface StackPlan {
  /** For every service, less the secrets that are not its own. */
  env: Env;
  adminToken: string;
  /** Node's arguments ahead of a service's name. */
  entry: string[];
  inheritOutput: boolean;
  forTests: boolean;
  natsNodes: number;
  postgresPort?: number;
  natsPort?: number;
  /** Servers that run elsewhere. With `roles`, the database is ours to make roles in. */
  database?: { url: string; roles: boolean };
  broker?: Broker;
}

export interface DatabaseUrls {
  owner: string;
  'run-ticket': string;
  leaderboard: string;
  /** Reads the schema `reports`, and nothing else. */
  dashboard: string;
}

/** One process of a service. */
export type Replica = Child & {
  service: ServiceName;
  /** The address of `/metrics`, `/live` and `/ready`, without a path. */
  probeUrl: string;
  metricsUrl: string;
  /** Only a gateway has one. */
  url: string | undefined;
};

/** Each secret setting, and the only processes that it is passed on to. */
const SECRETS: [names: RegExp, holders: (ServiceName | 'migrate')[]][] = [
  [/^(ADMIN_TOKENS|API_KEYS|RECEIPT_KEYS|AUTH_(?!NAME_CLAIM)\w+)$/, ['gateway']],
  [/^ERASURE_KEY$/, ['run-ticket', 'migrate']],
  [/^PGPASSWORD$/, ['run-ticket', 'leaderboard', 'migrate']],
  [/^\w+_DB_PASSWORD$/, ['migrate']],
  // The stack gives each process its own.
  [/^(ADMIN_TOKEN|DATABASE_URL|NATS_URL)$/, []],
];
/** Recovery after a crash replays up to `max_wal_size` of log. */
const RECOVERY_LIMIT_MS = 600_000;

/** The servers and services of one Replayboard. Both `replayboard start` and tests build on it. */
export class Stack {
  readonly replicas: Replica[] = [];
  readonly databaseUrls: DatabaseUrls;
  private readonly rolePasswords: Env = {};

  private constructor(
    private readonly site: Site,
    private readonly plan: StackPlan,
    readonly postgres: PostgresServer | undefined,
    readonly broker: Broker,
  ) {
    const owner = (postgres ?? plan.database)?.url as string;
    const { dbRolePrefix } = readSettings(plan.env);
    const urlFor = (role: string, setting: string): string => {
      if (plan.database && !plan.database.roles) return owner;
      const url = new URL(owner);
      url.username = `${dbRolePrefix}_${role}`;
      url.password = keptSecret(join(site.dir, `postgres-password-${role}`));
      this.rolePasswords[setting] = url.password;
      return url.href;
    };
    this.databaseUrls = {
      owner,
      'run-ticket': urlFor('run_ticket', 'RUN_TICKET_DB_PASSWORD'),
      leaderboard: urlFor('boards', 'LEADERBOARD_DB_PASSWORD'),
      dashboard: urlFor('dashboard', 'DASHBOARD_DB_PASSWORD'),
    };
  }

  /** Finds or fetches the programs and lays out their files. No server is started yet. */
  static async prepare(site: Site, plan: StackPlan): Promise<Stack> {
    const broker =
      plan.broker ?? (await prepareNats(site, plan.natsNodes, plan.forTests, plan.natsPort));
    const postgres = plan.database
      ? undefined
      : await preparePostgres(site, { port: plan.postgresPort });
    return new Stack(site, plan, postgres, broker);
  }

  get servers(): Child[] {
    return [...(this.postgres ? [this.postgres] : []), ...this.broker.nodes].map(
      (server) => server.process,
    );
  }

  async startServers(): Promise<void> {
    const limitMs = this.plan.forTests ? undefined : RECOVERY_LIMIT_MS;
    await Promise.all(this.servers.map((server) => server.start().ready(limitMs)));
  }

  /** In a process of its own, because the migration library is an ES module that jest cannot load. */
  migration(): Child {
    return new Child(this.site, {
      name: 'migrate',
      command: process.execPath,
      args: [builtFile('tools/cli/main.js'), 'migrate'],
      env: {
        ...this.envOf('migrate'),
        ...this.rolePasswords,
        DATABASE_URL: this.databaseUrls.owner,
      },
      inheritOutput: this.plan.inheritOutput,
    });
  }

  /** Gives a replica, not yet started. Ports that `env` does not name are free ones. */
  async addReplica(service: ServiceName, env: Env = {}): Promise<Replica> {
    const own: Env = {
      ...this.envOf(service),
      ...this.credentialsOf(service),
      ...env,
      METRICS_PORT: env.METRICS_PORT ?? String(await this.site.ports.take()),
    };
    if (service === 'gateway') own.PORT = env.PORT ?? String(await this.site.ports.take());
    const probeUrl = httpUrl(own.METRICS_HOST, own.METRICS_PORT);
    const number = this.replicas.filter((each) => each.service === service).length + 1;
    const child = new Child(this.site, {
      name: number === 1 ? service : `${service}-${number}`,
      command: process.execPath,
      // With Node's four, a new process's compilers leave its event loop a fifth of a busy core.
      args: ['--v8-pool-size=1', ...this.plan.entry, service],
      env: own,
      inheritOutput: this.plan.inheritOutput,
      isReady: () => answersOk(`${probeUrl}/ready`),
    });
    const url = service === 'gateway' ? httpUrl(own.HOST, own.PORT) : undefined;
    const replica = Object.assign(child, {
      service,
      probeUrl,
      metricsUrl: `${probeUrl}/metrics`,
      url,
    });
    this.replicas.push(replica);
    return replica;
  }

  /** From the outside in, so that each part finishes its work while those behind it still answer. */
  async drain(): Promise<void> {
    const of = (...services: ServiceName[]): Child[] =>
      this.replicas.filter(({ service }) => services.includes(service));
    const tiers = [of('gateway'), of('replay-verifier', 'leaderboard'), of('run-ticket')];
    for (const tier of [...tiers, this.servers]) await Promise.all(tier.map((each) => each.stop()));
  }

  private envOf(reader: ServiceName | 'migrate'): Env {
    const mayRead = (name: string): boolean =>
      SECRETS.every(([names, holders]) => !names.test(name) || holders.includes(reader));
    return Object.fromEntries(Object.entries(this.plan.env).filter(([name]) => mayRead(name)));
  }

  private credentialsOf(service: ServiceName): Env {
    const NATS_URL = this.broker.urlFor(service);
    if (service === 'gateway') return { NATS_URL, ADMIN_TOKEN: this.plan.adminToken };
    if (service === 'replay-verifier') return { NATS_URL };
    return { NATS_URL, DATABASE_URL: this.databaseUrls[service] };
  }
}

/** A broker that somebody else runs, where every service is the same user. */
export function externalBroker(url: string): Broker {
  return { nodes: [], urlFor: () => url };
}
