import { setTimeout as sleep } from 'node:timers/promises';
import { SERVICES } from '#contracts';
import { GAMES, Random } from '#games';
import { builtFile } from '../stack/built-file';
import { startRig, type Rig, type RigOptions } from '../stack/rig';
import { checkAftermath, type Aftermath } from './aftermath';
import { audit } from './audit';
import type { Fault } from './faults';
import type { Findings } from './findings';
import type { Ledger } from './ledger';
import { Load } from './load';
import { Receiver } from './receiver';
import { checkRecords, type WrongRecords } from './records';
import { schedule, type Turn } from './schedule';
import { game as hurdles } from './hurdles';

export interface TrialOptions extends Pick<RigOptions, 'logDir' | 'env'> {
  seed: number;
  /** It goes on until it has had at least this many faults and acknowledged runs. */
  faults: number;
  runs: number;
  /** Of each service. */
  replicas: number;
  rate: number;
  kinds: readonly Fault[];
  say?: (line: string) => void;
}

export interface TrialResult {
  /** The name of each, in order. */
  faults: string[];
  ledger: Ledger;
  findings: Findings;
  records: WrongRecords;
  aftermath: Aftermath;
  receiver: Receiver;
  /** From the last heal to complete boards; undefined if they never were. */
  recoveryMs: number | undefined;
}

const MAX_AT_ONCE = 3;
const STORIES_PER_SECOND = 2;

/** Starts a stack of its own, breaks it under load, and checks what is left. */
export async function runTrial(options: TrialOptions): Promise<TrialResult> {
  const { seed, logDir, env } = options;
  const rig = await startRig({
    replicas: Object.fromEntries(SERVICES.map((service) => [service, options.replicas])),
    logDir,
    env: {
      GAME_MODULES: builtFile('tools/faults/hurdles.js'),
      WEBHOOK_ALLOW_PRIVATE: 'on',
      ...env,
    },
  });
  const receiver = new Receiver(new Random(seed));
  try {
    // Before the load, since a hook is told only of what follows.
    await receiver.subscribe(rig.client, hurdles.slug);
    return await loadAndBreak(rig, receiver, options);
  } finally {
    await rig.stop();
    receiver.close();
  }
}

async function loadAndBreak(
  rig: Rig,
  receiver: Receiver,
  options: TrialOptions,
): Promise<TrialResult> {
  const { seed, rate } = options;
  const load = new Load({
    seed,
    rate,
    games: [...GAMES, hurdles],
    stories: { perSecond: STORIES_PER_SECOND, adminToken: rig.adminToken },
    gateways: () => rig.urls,
  });
  try {
    await expectProgress(load, 1);
    const { faults, healedAt } = await inflictAll(rig, load, options);
    receiver.heal();
    const { findings, evidence, completeAt } = await audit(rig.client, load.ledger);
    return {
      faults,
      ledger: load.ledger,
      findings,
      records: await checkRecords(rig.postgres, load.ledger, evidence),
      // What follows from a lost run will never come.
      aftermath: await checkAftermath(rig.client, load.ledger, receiver, {
        waits: findings.lost.length === 0,
      }),
      receiver,
      recoveryMs: completeAt && completeAt - healedAt,
    };
  } finally {
    load.caller.close();
    await load.stop();
  }
}

async function expectProgress(load: Load, acknowledged: number): Promise<void> {
  while (load.ledger.acknowledged < acknowledged) {
    if (!(await load.advance(1))) throw new Error('No run has been acknowledged for a minute');
  }
}

async function inflictAll(
  rig: Rig,
  load: Load,
  options: TrialOptions,
): Promise<{ faults: string[]; healedAt: number }> {
  const faults: string[] = [];
  const active = new Map<Turn, Promise<void>>();
  const { ledger } = load;
  let healedAt = 0;

  const inflict = async (turn: Turn): Promise<void> => {
    const restarted = await turn.fault.inflict({ rig, load, random: new Random(turn.seed) });
    // The time that a process takes to start counts towards recovery.
    healedAt = performance.now();
    await Promise.all(restarted.map((child) => child.ready()));
    active.delete(turn);
  };
  const mustWait = ({ parts }: Fault): boolean =>
    active.size >= MAX_AT_ONCE ||
    [...active.keys()].some(({ fault }) => fault.parts.some((part) => parts.includes(part)));

  for (const turn of schedule(options.kinds, options.seed)) {
    if (faults.length >= options.faults && ledger.acknowledged >= options.runs) break;
    while (mustWait(turn.fault)) await Promise.race(active.values());
    const pause = sleep(turn.pauseMs);
    // This spreads the runs evenly over the faults.
    const due = options.runs * Math.min(1, (faults.length + 1) / options.faults);
    if (turn.letsLoadCatchUp) await expectProgress(load, due);
    await pause;
    faults.push(turn.fault.name);
    options.say?.(
      `fault ${faults.length}: ${turn.fault.name} (${ledger.acknowledged} acknowledged)`,
    );
    const work = inflict(turn);
    // A failed one stays active, and so throws where it is next awaited.
    work.catch(() => undefined);
    active.set(turn, work);
  }

  await Promise.all(active.values());
  await load.stop();
  const dead = rig.replicas().find(({ pid }) => !pid);
  if (dead) throw new Error([`${dead.name} died by itself`, ...dead.logs().slice(-20)].join('\n'));
  return { faults, healedAt };
}
