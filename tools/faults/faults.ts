import { execFileSync } from 'node:child_process';
import { cp, rename, rm } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { SERVICES, type Part, type ServiceName } from '#contracts';
import type { Random } from '#games';
import type { Child, Replica, Rig } from '../stack/rig';
import type { Load } from './load';
import { POISONS } from './hurdles';

export interface Scene {
  rig: Rig;
  load: Load;
  /** This fault's own, so that its choices do not depend on how others interleave with it. */
  random: Random;
}

export interface Fault {
  name: string;
  /** Faults that share a part take turns. */
  parts: Part[];
  /** Comes in one round of this many. Default 1. */
  everyRounds?: number;
  /** Breaks something and undoes that. Gives the processes that it has just started again. */
  inflict(scene: Scene): Promise<Child[]>;
}

/** Longer than the NATS client tries to reconnect by default. */
const OUTAGE_MS = 32_000;
/** Longer than a job's acknowledgement time, a query's time-out and three missed pings. */
const LONG_FREEZE_MS = 9000;

const briefly = (random: Random): number => 100 + random.pick(1200);

function freezeMs(random: Random): number {
  return random.pick(6) === 0 ? LONG_FREEZE_MS : 2 * briefly(random);
}

/** Mostly one replica, and now and then all. */
function victims({ rig, random }: Scene, service: ServiceName): Replica[] {
  const replicas = rig.replicas(service);
  return random.pick(5) === 0 ? replicas : [replicas[random.pick(replicas.length)]];
}

async function crash(children: Child[], whileDown: () => Promise<unknown>): Promise<Child[]> {
  await Promise.all(children.map((child) => child.kill()));
  await whileDown();
  return children.map((child) => child.start());
}

async function frozen<T>(children: Child[], meanwhile: () => Promise<T>): Promise<T> {
  for (const child of children) child.pause();
  const result = await meanwhile();
  for (const child of children) child.resume();
  return result;
}

function serviceFaults(service: ServiceName): Fault[] {
  const fault = (verb: string, inflict: Fault['inflict']): Fault => ({
    name: `${verb}-${service}`,
    parts: [service],
    inflict,
  });
  return [
    fault('kill', (scene) => crash(victims(scene, service), () => sleep(briefly(scene.random)))),
    fault('freeze', async (scene) => {
      const replicas = victims(scene, service);
      const urls = replicas.flatMap(({ url }) => url ?? []);
      for (const url of urls) scene.load.caller.setFrozen(url, true);
      await frozen(replicas, () => sleep(freezeMs(scene.random)));
      for (const url of urls) scene.load.caller.setFrozen(url, false);
      return [];
    }),
    fault('restart', async (scene) => {
      const [replica] = victims(scene, service);
      const { code, signal } = await replica.stop();
      if (code !== 0) throw new Error(`${replica.name} did not drain: exit ${code ?? signal}`);
      return [replica.start()];
    }),
  ];
}

function serverFaults(part: 'nats' | 'postgres', of: (rig: Rig) => Child): Fault[] {
  return [
    {
      name: `kill-${part}`,
      parts: [part],
      inflict: ({ rig, random }) => crash([of(rig)], () => sleep(briefly(random))),
    },
    {
      name: `freeze-${part}`,
      parts: [part],
      inflict: ({ rig, random }) => frozen([of(rig)], () => sleep(freezeMs(random), [])),
    },
  ];
}

/** The verifiers are held first, so that the store has jobs to lose. */
function replaceStore({ rig, load }: Scene, copy?: string): Promise<Child[]> {
  const [{ process: nats, storeDir }] = rig.nats;
  return frozen(rig.replicas('replay-verifier'), async () => {
    await load.advance(30, 3000);
    return crash([nats], async () => {
      await rm(storeDir, { recursive: true });
      if (copy) await cp(copy, storeDir, { recursive: true });
    });
  });
}

async function rollStoreBack(scene: Scene): Promise<Child[]> {
  const [{ process: nats, storeDir }] = scene.rig.nats;
  const copy = `${storeDir}.old`;
  await rm(copy, { recursive: true, force: true });
  // The copy holds jobs that will have been done by the time that it returns.
  await frozen(scene.rig.replicas('replay-verifier'), async () => {
    await scene.load.advance(30, 3000);
    await frozen([nats], () => cp(storeDir, copy, { recursive: true }));
  });
  await sleep(briefly(scene.random));
  return replaceStore(scene, copy);
}

export const FAULTS: readonly Fault[] = [
  ...SERVICES.flatMap(serviceFaults),
  ...serverFaults('nats', (rig) => rig.nats[0].process),
  ...serverFaults('postgres', (rig) => rig.postgres.process),
  { name: 'wipe-nats', parts: ['nats', 'replay-verifier'], inflict: replaceStore },
  { name: 'roll-back-nats', parts: ['nats', 'replay-verifier'], inflict: rollStoreBack },
  {
    name: 'long-nats-outage',
    parts: ['nats'],
    everyRounds: 5,
    inflict: ({ rig }) => crash([rig.nats[0].process], () => sleep(OUTAGE_MS)),
  },
  ...POISONS.map((poison): Fault => ({
    name: `poison-${poison}`,
    parts: [],
    inflict: ({ load }) => load.poison(poison).then(() => []),
  })),
];

/** Postgres forgets what it has committed. No design survives that, so the checks must fail. */
export const SABOTAGE: Fault = {
  name: 'roll-back-postgres',
  parts: ['postgres', 'run-ticket', 'leaderboard'],
  async inflict({ rig, load }) {
    const { process: postgres, dataDir } = rig.postgres;
    const copy = `${dataDir}.old`;
    // Unlike Node's copy, this one keeps the files' owner.
    await frozen([postgres], async () => execFileSync('cp', ['-Rp', dataDir, copy]));
    await load.advance(30);
    const readers = [...rig.replicas('run-ticket'), ...rig.replicas('leaderboard')];
    return crash([postgres, ...readers], async () => {
      await rm(dataDir, { recursive: true });
      await rename(copy, dataDir);
    });
  },
};
