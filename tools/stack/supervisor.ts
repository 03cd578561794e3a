import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { SERVICES, type ServiceName } from '#contracts';
import { createLogger } from '../../libs/runtime/logger';
import { BAD_SETTING_EXIT_CODE } from '../../libs/runtime/process';
import { SettingError } from '../../libs/runtime/setting-values';
import { explainListenError, readSettings, type Settings } from '../../libs/runtime/settings';
import { builtFile } from './built-file';
import { checkGames } from './check-games';
import { describeExit, type Child, type Env } from './child';
import { explainFullDisk } from './full-disk';
import { placeJournal } from './journal-place';
import { listenError, LOOPBACK } from './ports';
import { adminTokenFile, keptSecret } from './secrets';
import { Site } from './site';
import { externalBroker, Stack } from './stack';
import { StartError } from './start-error';

const FIRST_RESTART_PAUSE_MS = 100;
const LONGEST_RESTART_PAUSE_MS = 5000;
/** A child that lasted this long is not in a crash loop. */
const SETTLED_MS = 5000;

/** A child has printed why start-up cannot go on, so there is nothing to add but its exit code. */
export class ChildRefused extends Error {
  constructor(readonly exitCode: number) {
    super();
  }
}

/** `replayboard start`: the whole stack in the foreground, kept alive until told to stop. */
export class Supervisor {
  private readonly settings: Settings;
  private readonly say: (line: string) => void;
  private site: Site | undefined;
  private stack: Stack | undefined;
  private stopping = false;

  constructor(private readonly env: Env) {
    this.env = { ...env, LOG_FORMAT: env.LOG_FORMAT?.trim() || 'text' };
    this.settings = readSettings(this.env);
    const log = createLogger('stack', { ...this.settings, logLevel: 'info' });
    this.say = (line) => log.info(line);
  }

  async start(): Promise<void> {
    await this.startParts().catch((error: unknown) => {
      throw explainFullDisk(error, this.settings.dataDir);
    });
  }

  /** Lets every part finish its work in hand. */
  async stop(): Promise<void> {
    this.say('Stopping');
    this.stopping = true;
    this.site?.refuseStarts();
    await this.stack?.drain();
    await this.site?.close();
  }

  /** Ends every part at once. */
  async abort(): Promise<void> {
    this.stopping = true;
    await this.site?.close();
  }

  private async startParts(): Promise<void> {
    const { settings, say } = this;
    const services = SERVICES.flatMap((name) =>
      Array<ServiceName>(name === 'replay-verifier' ? settings.verifiers : 1).fill(name),
    );
    const metricsPorts = metricsPortsOf(settings, services.length);
    await checkGames(this.env);
    const site = await this.openSite(metricsPorts);
    if (this.stopping) return;
    const stack = (this.stack = await this.prepare(site));
    const dashboardUrlFile = join(site.dir, 'sql-dashboard-url');
    if (stack.postgres)
      writeFileSync(dashboardUrlFile, `${stack.databaseUrls.dashboard}\n`, { mode: 0o600 });
    const feedUrlFile = join(site.dir, 'feed-url');
    if (!settings.natsUrl)
      writeFileSync(feedUrlFile, `${stack.broker.urlFor('feed')}\n`, { mode: 0o600 });

    if (stack.servers.length > 0) {
      say(`Starting ${stack.servers.map(({ name }) => name).join(' and ')}; logs: ${site.logDir}`);
    }
    await stack.startServers();
    stack.servers.forEach((server) => this.keepAlive(server));
    const { code } = await stack.migration().start().exited;
    if (code !== 0) throw code ? new ChildRefused(code) : new StartError('migrate was interrupted');

    say('Starting the services');
    for (const [index, service] of services.entries()) {
      const METRICS_PORT = metricsPorts[index]?.toString();
      await stack.addReplica(service, { PORT: String(settings.port), METRICS_PORT });
    }
    // The gateway comes last, so that whoever finds the port open finds everything working.
    const [gateway, ...behind] = stack.replicas;
    await Promise.all(behind.map((replica) => this.bringUp(replica)));
    await this.bringUp(gateway);

    say(`Replayboard is ready at ${gateway.url}`);
    say(`The dashboard is at ${gateway.url}/admin`);
    say(`The admin token is in ${settings.adminToken ? 'ADMIN_TOKEN' : adminTokenFile(site.dir)}`);
    if (stack.postgres) say(`SQL dashboards connect with the URL in ${dashboardUrlFile}`);
    if (!settings.natsUrl) say(`Readers of the feed connect with the URL in ${feedUrlFile}`);
    for (const { name, metricsUrl } of stack.replicas) say(`Metrics of ${name}: ${metricsUrl}`);
  }

  private async openSite(metricsPorts: number[]): Promise<Site> {
    const { settings, say } = this;
    const reservedPorts = [
      settings.port,
      settings.postgresPort ?? [],
      settings.natsPort ?? [],
      metricsPorts,
    ].flat();
    try {
      return (this.site = await Site.open({ dataDir: settings.dataDir, reservedPorts, say }));
    } finally {
      // Only now, as what an earlier start left behind may have held them. A second copy with
      // the same settings is thus told of its port first.
      await checkPorts(settings, metricsPorts);
    }
  }

  private prepare(site: Site): Promise<Stack> {
    const { adminToken, databaseUrl, natsUrl, natsReplicas, receiptKeys } = this.settings;
    if (!natsUrl && natsReplicas > 1) {
      throw new SettingError('NATS_REPLICAS must be 1 unless NATS_URL names a cluster');
    }
    const RECEIPT_KEYS = receiptKeys.join() || keptSecret(join(site.dir, 'receipt-keys'));
    const JOURNAL_FILE = placeJournal(site.dir, this.settings.journalFile);
    return Stack.prepare(site, {
      env: { ...this.env, RECEIPT_KEYS, JOURNAL_FILE },
      adminToken: adminToken ?? keptSecret(adminTokenFile(site.dir)),
      entry: [builtFile('tools/cli/main.js'), 'serve'],
      inheritOutput: true,
      forTests: false,
      natsNodes: 1,
      postgresPort: this.settings.postgresPort,
      natsPort: this.settings.natsPort,
      database: databaseUrl ? { url: databaseUrl, roles: false } : undefined,
      broker: natsUrl ? externalBroker(natsUrl) : undefined,
    });
  }

  /** Without a time limit: a service says in its own log what it is waiting for. */
  private async bringUp(child: Child): Promise<void> {
    try {
      await child.start().ready(Infinity);
    } catch (error) {
      const { code } = await child.exited;
      throw code === BAD_SETTING_EXIT_CODE ? new ChildRefused(code) : error;
    }
    this.keepAlive(child);
  }

  private keepAlive(child: Child): void {
    let startedAt = -Infinity;
    let pauseMs = 0;
    child.on('exit', (exit) => {
      if (this.stopping) return;
      const looping = performance.now() - startedAt < SETTLED_MS;
      pauseMs = looping ? Math.min(2 * pauseMs, LONGEST_RESTART_PAUSE_MS) : FIRST_RESTART_PAUSE_MS;
      this.say(`${child.name} ${describeExit(exit)}; starting it again`);
      setTimeout(() => {
        startedAt = performance.now();
        if (!this.stopping) child.start();
      }, pauseMs);
    });
  }
}

/** Empty unless METRICS_PORT is set. */
function metricsPortsOf({ port, metricsPort }: Settings, processes: number): number[] {
  if (!metricsPort) return [];
  const ports = Array.from({ length: processes }, (_, index) => metricsPort + index);
  if (ports.every((each) => each !== port && each <= 65_535)) return ports;
  throw new SettingError(`METRICS_PORT must be the first of ${processes} ports, none of them PORT`);
}

async function checkPorts(settings: Settings, metricsPorts: number[]): Promise<void> {
  const check = async (prefix: '' | 'METRICS_', host: string, port: number): Promise<void> => {
    const error = await listenError(host, port);
    if (error) throw explainListenError(error, prefix, host, port);
  };
  await check('', settings.host, settings.port);
  for (const port of metricsPorts) await check('METRICS_', settings.metricsHost, port);

  const taken = [settings.port, ...metricsPorts];
  const servers = {
    POSTGRES_PORT: !settings.databaseUrl && settings.postgresPort,
    NATS_PORT: !settings.natsUrl && settings.natsPort,
  };
  for (const [name, port] of Object.entries(servers)) {
    if (!port) continue;
    if (taken.includes(port) || (await listenError(LOOPBACK, port)))
      throw new SettingError(`${name} ${port} is not free on ${LOOPBACK}`);
    taken.push(port);
  }
}
