import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { SERVICES, type ServiceName } from '#contracts';
import type { Replica, Rig } from '../../stack/rig';
import { Site } from '../../stack/site';
import { Cluster } from './cluster';
import { Disk } from './disk';
import { FakeClock } from './fake-clock';
import { isInOwnNamespaces } from './namespaces';
import type { Need } from './needs';
import { installFirewall, Network, type Link } from './network';

export type Server = 'nats' | 'postgres';

/** The levers on one replica. */
export interface Wiring {
  links: Partial<Record<Server, Link>>;
  clock?: FakeClock;
}

/** What is built round a stack for the faults that signals cannot make: only as much as they need. */
export class Lab {
  readonly network: Network;
  readonly wiring = new Map<Replica, Wiring>();
  cluster: Cluster | undefined;
  natsDisk: Disk | undefined;
  postgresClock: FakeClock | undefined;

  private constructor(
    private readonly rig: Rig,
    private readonly site: Site,
    private readonly needs: Set<Need>,
  ) {
    this.network = new Network(site.ports);
  }

  static async open(rig: Rig, needs: Set<Need>, logDir?: string): Promise<Lab> {
    if (!isInOwnNamespaces()) throw new Error('These faults need namespaces of their own');
    return new Lab(rig, await Site.open({ logDir }), needs);
  }

  /** For a rig that has no replicas yet. */
  async build(replicas: number): Promise<void> {
    const { rig, site, needs, network } = this;
    if (needs.has('network')) installFirewall();
    if (needs.has('disks')) {
      const [{ process: nats, storeDir }] = rig.nats;
      await nats.stop();
      this.natsDisk = new Disk();
      rmSync(storeDir, { recursive: true });
      symlinkSync(this.natsDisk.dir, storeDir);
      await nats.start().ready();
    }
    if (needs.has('cluster')) {
      this.postgresClock = this.newClock({ threads: false });
      const env = this.postgresClock?.env ?? {};
      this.cluster = await Cluster.replace(rig.postgres, { site, network, env });
    }
    for (const service of SERVICES) {
      for (let made = 0; made < replicas; made++) await this.addReplica(service);
    }
    await rig.ready();
  }

  async close(): Promise<void> {
    await this.site.close();
    await this.network.close();
  }

  private async addReplica(service: ServiceName): Promise<void> {
    const wiring: Wiring = { links: {}, clock: this.newClock({ threads: true }) };
    const env = { ...wiring.clock?.env };
    const divert = async (server: Server, setting: string, address: string): Promise<void> => {
      const url = new URL(address);
      wiring.links[server] = await this.network.linkTo(Number(url.port));
      url.port = String(wiring.links[server].port);
      env[setting] = url.href;
    };
    await divert('nats', 'NATS_URL', this.rig.natsUrlOf(service));
    if (service === 'run-ticket' || service === 'leaderboard') {
      await divert('postgres', 'DATABASE_URL', this.rig.databaseUrls[service]);
    }
    const replica = await this.rig.addReplica(service, { env, wait: false });
    this.wiring.set(replica, wiring);
  }

  private newClock(options: { threads: boolean }): FakeClock | undefined {
    const name = options.threads ? `clock-${this.wiring.size}` : 'clock-postgres';
    return this.needs.has('clocks') ? new FakeClock(join(this.site.dir, name), options) : undefined;
  }
}
