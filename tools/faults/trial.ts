import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { SERVICES } from '#contracts';
import { GAMES, Random } from '#games';
import { startReceiver } from '../harness/receiver';
import { PUPPET_GAME, writePuppetGame } from '../harness/wasm-puppet';
import { builtFile } from '../stack/built-file';
import { startRig, type Replica, type RigOptions } from '../stack/rig';
import { checkAftermath, type Aftermath } from './aftermath';
import { audit } from './audit';
import { checkFeed } from './feed';
import type { Findings } from './findings';
import type { Stage } from './kinds/fault';
import { Lab } from './lab/lab';
import type { Ledger } from './ledger';
import { Load } from './load';
import { checkRecords, type WrongRecords } from './records';
import { Siege, type Inflicted, type SiegeOptions } from './siege';
import { Subscriber, type Post } from './subscriber';
import { defineSums, wrongSums } from './sums';
import { game as hurdles } from './hurdles';

export interface TrialOptions extends SiegeOptions, Pick<RigOptions, 'logDir' | 'env'> {
  /** Of each service. */
  replicas: number;
  rate: number;
}

export interface TrialResult {
  /** In order. */
  faults: Inflicted[];
  ledger: Ledger;
  findings: Findings;
  records: WrongRecords;
  aftermath: Aftermath;
  feed: string[];
  sums: string[];
  posts: Post[];
  /** From the last heal to complete boards; undefined if they never were. */
  recoveryMs: number | undefined;
}

const STORIES_PER_SECOND = 2;

/** Starts a stack of its own, breaks it under load, and checks what is left. */
export async function runTrial(options: TrialOptions): Promise<TrialResult> {
  const { seed, logDir, env } = options;
  const needs = new Set(options.kinds.flatMap((kind) => kind.needs ?? []));
  // A lab adds the replicas itself, once it has rebuilt what lies under them.
  const atFirst = needs.size > 0 ? 0 : options.replicas;
  const folder = await mkdtemp(join(tmpdir(), 'replayboard-puppet-'));
  const rig = await startRig({
    replicas: Object.fromEntries(SERVICES.map((service) => [service, atFirst])),
    logDir,
    env: {
      GAME_MODULES: [builtFile('tools/faults/hurdles.js'), await writePuppetGame(folder)].join(),
      WEBHOOK_ALLOW_PRIVATE: 'on',
      ...env,
    },
  });
  const receiver = await startReceiver();
  const subscriber = new Subscriber(new Random(seed));
  const lab = needs.size > 0 ? await Lab.open(rig, needs, logDir) : undefined;
  try {
    await lab?.build(options.replicas);
    // Before the load, since a hook is told only of what follows.
    await subscriber.subscribe(receiver, rig.client, hurdles.slug);
    await defineSums(rig.client);
    return await loadAndBreak({ rig, lab, crew: rig.replicas() }, subscriber, options);
  } finally {
    await rig.stop();
    await lab?.close();
    receiver.stop();
    await rm(folder, { recursive: true });
  }
}

async function loadAndBreak(
  { rig, lab, crew }: Omit<Stage, 'load'>,
  subscriber: Subscriber,
  options: TrialOptions,
): Promise<TrialResult> {
  const { seed, rate } = options;
  const load = new Load({
    seed,
    rate,
    games: [...GAMES, hurdles, PUPPET_GAME],
    stories: { perSecond: STORIES_PER_SECOND, adminToken: rig.adminToken },
    gateways: () => rig.urls,
  });
  try {
    await load.reach(1);
    const siege = new Siege({ rig, lab, crew, load }, options);
    await siege.run();
    await load.stop();
    expectAlive(crew);
    subscriber.heal();
    const { findings, evidence, completeAt } = await audit(rig.client, load.ledger);
    return {
      faults: siege.inflicted,
      ledger: load.ledger,
      findings,
      sums: await wrongSums(rig.client, load.ledger, evidence),
      records: await checkRecords(rig.postgres, load.ledger, evidence),
      // What follows from a lost run will never come.
      aftermath: await checkAftermath(rig.client, load.ledger, subscriber, {
        waits: findings.lost.length === 0,
      }),
      feed: await checkFeed(rig),
      posts: subscriber.posts,
      recoveryMs: completeAt && completeAt - siege.lastHealAt,
    };
  } finally {
    load.caller.close();
    await load.stop();
  }
}

function expectAlive(crew: Replica[]): void {
  const dead = crew.find(({ pid }) => !pid);
  if (dead) throw new Error([`${dead.name} died by itself`, ...dead.logs().slice(-20)].join('\n'));
}
