import { randomUUID } from 'node:crypto';
import { DAY_MS, type ServiceName } from '#contracts';
import { waitFor } from '../../harness/waiting';
import { builtFile } from '../../stack/built-file';
import type { Replica } from '../../stack/rig';
import { adminCall } from '../cast';
import { game as hurdles } from '../hurdles';
import { drain, frozen, replicasOf, SLOW, type Fault, type Scene } from './fault';

/** As the operations page gives it. */
const ORDER: ServiceName[] = ['replay-verifier', 'leaderboard', 'gateway', 'run-ticket'];

/** Every replica is replaced in turn, beside one that has stopped at an event too new for it. */
async function roll(scene: Scene, oldService: ServiceName): Promise<void> {
  const preload = JSON.stringify(builtFile('tools/faults/kinds/older-release.js'));
  const old = await scene.rig.addReplica(oldService, {
    env: { NODE_OPTIONS: `--require ${preload}` },
    wait: false,
  });
  const probe = (): Promise<Response | undefined> =>
    fetch(`${old.probeUrl}/ready`).catch(() => undefined);
  const saysWhy = async (reply?: Response): Promise<boolean | undefined> =>
    (await reply?.text())?.includes('CompetitionCancelled v1, which this release does not know');
  // After an earlier roll the log already has such an event, which it may meet as it starts.
  await waitFor(`${old.name} to start`, () => probe().then((reply) => reply?.ok || saysWhy(reply)));
  await writeNewerEvent(scene, old);
  await waitFor(`${old.name} to say why it is not ready`, () => probe().then(saysWhy));
  for (const replica of ORDER.flatMap((service) => replicasOf(scene, service))) {
    await drain(replica);
    await replica.start().ready();
  }
  await drain(old);
}

async function writeNewerEvent({ rig, load }: Scene, old: Replica): Promise<void> {
  const slug = `called-off-${randomUUID().slice(0, 8)}`;
  const post = (route: string, body: object): Promise<unknown> =>
    load.visitor.insist({ ...adminCall(rig.adminToken, route, body), expected: [200, 201, 202] });
  const [opensAt, closesAt] = [7, 8].map((days) => new Date(Date.now() + days * DAY_MS));
  const course = { game: hurdles.slug, modes: hurdles.modes!.slice(0, 1), seed: 'per-run' };
  await post('competitions', { slug, ...course, opensAt, closesAt });
  // An older release would not have the command either, so it must not be the one to get it.
  await frozen([old], () => post(`competitions/${slug}/cancel`, { reason: 'an upgrade' }));
}

export const UPGRADES = (['leaderboard', 'run-ticket'] as const).map((service): Fault => ({
  name: `roll-with-old-${service}`,
  parts: ORDER,
  ...SLOW,
  inflict: (scene) => roll(scene, service),
}));
