/** The heal is the standby's promotion. The old primary stays away until service has returned. */
import type { Node } from '../lab/cluster';
import { SLOW, type Fault, type Scene, type TidyUp } from './fault';

type Depose = (primary: Node, standby: Node, scene: Scene) => Promise<TidyUp | void>;

function failover(name: string, depose: Depose): Fault {
  return {
    name,
    parts: ['postgres'],
    needs: ['network', 'cluster'],
    ...SLOW,
    async inflict(scene) {
      const cluster = scene.lab!.cluster!;
      const { primary, standby } = await cluster.pair();
      const tidyUp = await depose(primary, standby, scene);
      await cluster.primary([standby]);
      return tidyUp;
    },
  };
}

export const FAILOVERS: readonly Fault[] = [
  failover('failover-crash', async (primary) => {
    await Promise.all([primary.patroni.kill(), primary.killPostgres()]);
    return () => primary.patroni.start();
  }),

  // The services still reach it, so it takes commits that the new primary will never have.
  failover('failover-partition', async (primary, _standby, { lab }) =>
    lab!.network.cut(Object.values(primary.addresses.links)),
  ),

  failover('failover-planned', async (primary, standby) => {
    const body = { leader: primary.addresses.name, candidate: standby.addresses.name };
    const reply = await fetch(`${primary.api}/switchover`, {
      method: 'POST',
      body: JSON.stringify(body),
    });
    const text = await reply.text();
    // It gives 503 if it has begun, and is not done by the time that it answers.
    if (!reply.ok && reply.status !== 503) throw new Error(`Patroni refused to switch: ${text}`);
  }),
];
