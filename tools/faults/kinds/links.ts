/** Silent partitions and delays, on every link that the system has. */
import { setTimeout as sleep } from 'node:timers/promises';
import { SERVICES, type Part, type ServiceName } from '#contracts';
import type { Server } from '../lab/lab';
import type { Need } from '../lab/needs';
import { BOTH_WAYS, type Link } from '../lab/network';
import { briefly, outOfReach, silenceMs, victims, type Fault, type Scene } from './fault';

interface Pair {
  name: string;
  /** The end that a partition leaves without the other. */
  part: Part;
  server: Server;
  needs: Need[];
  links(scene: Scene): Link[];
}

/** Each way. They pass the time-outs of a direct ask, a ping and one try of a request in turn. */
const DELAYS_MS = [20, 60, 150, 400, 900];

function pair(service: ServiceName, server: Server): Pair {
  return {
    name: `${service}-${server}`,
    part: service,
    server,
    needs: ['network'],
    links: (scene) =>
      victims(scene, service).map((replica) => scene.lab!.wiring.get(replica)!.links[server]!),
  };
}

/** Services talk to each other only through NATS. */
const PAIRS: Pair[] = [
  ...SERVICES.map((service) => pair(service, 'nats')),
  pair('run-ticket', 'postgres'),
  pair('leaderboard', 'postgres'),
  {
    name: 'postgres-standby',
    part: 'postgres',
    server: 'postgres',
    needs: ['network', 'cluster'],
    links: ({ lab }) => lab!.cluster!.nodes.map(({ addresses }) => addresses.links.postgres),
  },
];

/** Half of them are one-way. */
async function partition({ lab, random }: Scene, links: { port: number }[]): Promise<void> {
  const directions = random.pick(2) === 0 ? BOTH_WAYS : [BOTH_WAYS[random.pick(2)]];
  const heal = lab!.network.cut(links, directions);
  await sleep(silenceMs(random));
  heal();
}

async function delay({ lab, random }: Scene, links: Link[]): Promise<void> {
  lab!.network.delay(links, DELAYS_MS[random.pick(DELAYS_MS.length)]);
  await sleep(2 * briefly(random));
  lab!.network.delay(links, 0);
}

export const LINK_FAULTS: readonly Fault[] = [
  ...PAIRS.flatMap(({ name, part, server, needs, links }): Fault[] => [
    {
      name: `partition-${name}`,
      parts: [part],
      needs,
      inflict: (scene) => partition(scene, links(scene)),
    },
    {
      name: `delay-${name}`,
      parts: [`delay to ${server}`],
      times: 3,
      hidesNothing: true,
      needs,
      inflict: (scene) => delay(scene, links(scene)),
    },
  ]),
  {
    name: 'partition-players-gateway',
    parts: ['gateway'],
    needs: ['network'],
    inflict(scene: Scene): Promise<void> {
      const gateways = victims(scene, 'gateway');
      const ports = gateways.map(({ url }) => ({ port: Number(new URL(url!).port) }));
      return outOfReach(scene, gateways, () => partition(scene, ports));
    },
  },
];
