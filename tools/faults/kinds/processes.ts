/** Faults that signals and files can make, and that therefore need no privileges. */
import { execFileSync } from 'node:child_process';
import { cp, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { SERVICES, type ServiceName } from '#contracts';
import { POISONS } from '../hurdles';
import {
  briefly,
  crash,
  drain,
  frozen,
  outOfReach,
  replicasOf,
  silenceMs,
  SLOW,
  victims,
  type Fault,
  type Scene,
} from './fault';

/** Longer than the NATS client tries to reconnect by default. */
const OUTAGE_MS = 32_000;

function serviceFaults(service: ServiceName): Fault[] {
  const fault = (verb: string, inflict: Fault['inflict']): Fault => ({
    name: `${verb}-${service}`,
    parts: [service],
    inflict,
  });
  return [
    fault('kill', (scene) => crash(victims(scene, service), () => sleep(briefly(scene.random)))),
    fault('freeze', (scene) => {
      const replicas = victims(scene, service);
      const freeze = (): Promise<void> => frozen(replicas, () => sleep(silenceMs(scene.random)));
      return outOfReach(scene, replicas, freeze);
    }),
    fault('restart', async (scene) => {
      const [replica] = victims(scene, service);
      await drain(replica);
      replica.start();
    }),
  ];
}

const NATS_FAULTS: Fault[] = [
  {
    name: 'kill-nats',
    parts: ['nats'],
    inflict: ({ rig, random }) => crash([rig.nats[0].process], () => sleep(briefly(random))),
  },
  {
    name: 'freeze-nats',
    parts: ['nats'],
    inflict: ({ rig, random }) => frozen([rig.nats[0].process], () => sleep(silenceMs(random))),
  },
  { name: 'wipe-nats', parts: ['nats', 'replay-verifier'], everyRounds: 2, inflict: replaceStore },
  {
    name: 'roll-back-nats',
    parts: ['nats', 'replay-verifier'],
    everyRounds: 2,
    inflict: rollStoreBack,
  },
  {
    name: 'long-nats-outage',
    parts: ['nats'],
    ...SLOW,
    inflict: ({ rig }) => crash([rig.nats[0].process], () => sleep(OUTAGE_MS)),
  },
];

const POSTGRES_FAULTS: Fault[] = [
  {
    name: 'kill-postgres',
    parts: ['postgres'],
    everyRounds: 2,
    async inflict({ rig, lab, random }) {
      if (!lab?.cluster) return crash([rig.postgres.process], () => sleep(briefly(random)));
      await (await lab.cluster.primary()).killPostgres();
    },
  },
  {
    name: 'freeze-postgres',
    parts: ['postgres'],
    async inflict({ rig, lab, random }) {
      if (!lab?.cluster) return frozen([rig.postgres.process], () => sleep(silenceMs(random)));
      const wake = (await lab.cluster.primary()).freezePostgres();
      await sleep(silenceMs(random));
      wake();
    },
  },
];

const storeOf = ({ rig }: Scene): string => join(rig.nats[0].storeDir, 'jetstream');

/** The verifiers are held first, so that the store has jobs to lose. */
function replaceStore(scene: Scene, copy?: string): Promise<void> {
  return frozen(replicasOf(scene, 'replay-verifier'), async () => {
    await scene.load.advance(30, 3000);
    await crash([scene.rig.nats[0].process], async () => {
      await rm(storeOf(scene), { recursive: true, force: true });
      if (copy) await rename(copy, storeOf(scene));
    });
  });
}

async function rollStoreBack(scene: Scene): Promise<void> {
  const copy = `${storeOf(scene)}.old`;
  // The copy holds jobs that will have been done by the time that it returns.
  await frozen(replicasOf(scene, 'replay-verifier'), async () => {
    await scene.load.advance(30, 3000);
    await frozen([scene.rig.nats[0].process], () => cp(storeOf(scene), copy, { recursive: true }));
  });
  await sleep(briefly(scene.random));
  await replaceStore(scene, copy);
}

export const PROCESS_FAULTS: readonly Fault[] = [
  ...SERVICES.flatMap(serviceFaults),
  ...NATS_FAULTS,
  ...POSTGRES_FAULTS,
  ...POISONS.map((poison): Fault => ({
    name: `poison-${poison}`,
    parts: [],
    inflict: ({ load }) => load.poison(poison),
  })),
];

/** Postgres forgets what it has committed. No design survives that, so the checks must fail. */
export const SABOTAGE: Fault = {
  name: 'roll-back-postgres',
  parts: ['postgres', 'run-ticket', 'leaderboard'],
  async inflict(scene) {
    const { process: postgres, dataDir } = scene.rig.postgres;
    const copy = `${dataDir}.old`;
    // Unlike Node's copy, this one keeps the files' owner.
    await frozen([postgres], async () => execFileSync('cp', ['-Rp', dataDir, copy]));
    await scene.load.advance(30);
    const readers = [...replicasOf(scene, 'run-ticket'), ...replicasOf(scene, 'leaderboard')];
    await crash([postgres, ...readers], async () => {
      await rm(dataDir, { recursive: true });
      await rename(copy, dataDir);
    });
  },
};
