import { setTimeout as sleep } from 'node:timers/promises';
import { checkpointOf } from '#client';
import { LIVE_LIMITS } from '#contracts';
import { GAMES, Random, type Play } from '#games';
import { poll } from '../harness/waiting';
import { Caller, type Reply } from './caller';
import { Ledger, type Player, type Sent } from './ledger';
import { game as hurdles, type Poison } from './hurdles';
import { Stories } from './stories';
import { RETRY_PAUSE_MS, rowIn, Visitor, type Finish, type Played } from './visitor';
import { Watcher } from './watcher';

export interface LoadOptions {
  seed: number;
  /** Runs begun each second. */
  rate: number;
  /** The addresses to choose from, asked before each request. */
  gateways: () => string[];
  /** By default the built-in ones. */
  games?: readonly Played[];
  /** Stories need the admin token, and Hurdles among the games. */
  stories?: { perSecond: number; adminToken: string };
}

const TICK_MS = 20;
const MAX_IN_FLIGHT = 1000;
const WATCHES_PER_SECOND = 20;
const ANONYMOUS_PLAYERS = 500;
const SHARE = {
  signedIn: 0.25,
  abandoned: 0.02,
  reading: 0.05,
  persistent: 0.5,
  readBack: 0.2,
  /** Of Hurdles runs, and then of those. */
  checkpointed: 0.2,
  rewound: 0.25,
};
const ASYNC = { prefer: 'respond-async' };
const PREFERENCES = [ASYNC, ASYNC, { prefer: 'return=minimal' }, undefined];
const TRIES = 4;

/** Players of every game, who arrive at a steady rate however the server fares. */
export class Load {
  readonly ledger = new Ledger();
  readonly caller = new Caller(this.ledger);
  readonly visitor: Visitor;
  private readonly stories: Stories | undefined;
  private readonly inFlight = new Set<Promise<unknown>>();
  private readonly timers: NodeJS.Timeout[] = [];
  private stopped = false;

  constructor(private readonly options: LoadOptions) {
    const { seed, rate, gateways, stories } = options;
    this.visitor = new Visitor(this.ledger, new Random(seed), this.caller, gateways);
    this.repeat(rate, () => this.visit());
    this.stories = stories && new Stories(this.visitor, stories.adminToken);
    if (!stories) return;
    this.repeat(stories.perSecond, () => this.stories!.tellNext());
    const watcher = new Watcher(this.visitor);
    this.repeat(WATCHES_PER_SECOND, () => watcher.look());
  }

  /** Resolves once `runs` more have been acknowledged, or else after `limitMs`, with false. */
  advance(runs: number, limitMs = 60_000): Promise<boolean> {
    const goal = this.ledger.acknowledged + runs;
    const isThere = (): boolean => this.ledger.acknowledged >= goal;
    return poll(isThere, (there) => there || this.stopped, { withinMs: limitMs, everyMs: TICK_MS });
  }

  /** Resolves once this many have been acknowledged in all. */
  async reach(acknowledged: number): Promise<void> {
    while (this.ledger.acknowledged < acknowledged) {
      if (!(await this.advance(1))) throw new Error('No run has been acknowledged for a minute');
    }
  }

  /** Gets a poisoned run acknowledged. Honest ones go with it, so that it has batch mates. */
  async poison(poison: Poison): Promise<void> {
    const { visitor } = this;
    while (!this.stopped) {
      const url = visitor.pick(this.options.gateways());
      const player = this.pickPlayer();
      const logs = ['1', '2', poison, '3', '4'];
      const replies = await Promise.all(
        logs.map(() => visitor.call(visitor.opening(hurdles, player), url)),
      );
      const finishes = replies.map(
        (opened, index) =>
          opened?.status === 200 && this.send(visitor.play(opened, player, logs[index]), url),
      );
      if ((await Promise.all(finishes))[logs.indexOf(poison)]) return;
      await sleep(RETRY_PAUSE_MS);
    }
  }

  /** Begins nothing more, and waits for the requests and stories under way. */
  async stop(): Promise<void> {
    this.stopped = true;
    this.timers.forEach(clearInterval);
    this.stories?.stop();
    await Promise.all(this.inFlight);
  }

  private repeat(perSecond: number, begin: () => Promise<void>): void {
    let due = 0;
    const tick = (): void => {
      for (due += (perSecond * TICK_MS) / 1000; due >= 1; due--) {
        if (this.inFlight.size >= MAX_IN_FLIGHT) continue;
        const work = begin().finally(() => this.inFlight.delete(work));
        this.inFlight.add(work);
      }
    };
    this.timers.push(setInterval(tick, TICK_MS));
  }

  private pickPlayer(): Player {
    const { visitor, stories } = this;
    if (stories?.regulars.length && visitor.chance(SHARE.signedIn)) {
      return visitor.pick(stories.regulars);
    }
    return { name: `player ${visitor.random.pick(ANONYMOUS_PLAYERS)}` };
  }

  private async visit(): Promise<void> {
    const { visitor } = this;
    const game = visitor.pick<Played>(this.options.games ?? GAMES);
    if (visitor.chance(SHARE.reading)) {
      const query = new URLSearchParams({ game: game.slug, mode: game.modes?.[0] ?? '' });
      await visitor.call({ what: 'board', path: `/api/scores?${query}`, expected: [200] });
    }
    const player = this.pickPlayer();
    const askedAt = performance.now();
    const opened = await visitor.call(visitor.opening(game, player));
    if (opened?.status !== 200 || visitor.chance(SHARE.abandoned)) return;
    const finish = visitor.play(opened, player);
    if (game === hurdles && visitor.chance(SHARE.checkpointed))
      await this.addReceipt(finish, askedAt);
    if ((await this.send(finish)) && visitor.chance(SHARE.readBack)) {
      await this.readBack(finish.run, game);
    }
  }

  /** Gets a receipt for the run's log or, as one who rewinds would, for another. */
  private async addReceipt({ run, call }: Finish, askedAt: number): Promise<void> {
    const rewinds = this.visitor.chance(SHARE.rewound);
    const reply = await this.visitor.call({
      what: 'checkpoint',
      path: `/api/runs/${run.runId}/checkpoint`,
      body: checkpointOf(rewinds ? '?' : (call.body as Play).log),
      expected: [200],
    });
    // The harness could not tell what a later receipt shows.
    if (reply?.status !== 200 || performance.now() - askedAt > LIVE_LIMITS.startMs) return;
    call.body = { ...call.body, receipts: [reply.body.receipt] };
    run.receipts = rewinds ? 'rewound' : 'sound';
  }

  /** Some players try again after an unknown outcome. None does after an acknowledgement. */
  private async send({ run, call: finish }: Finish, url?: string): Promise<boolean> {
    const { visitor } = this;
    const headers = visitor.pick(PREFERENCES);
    const call = { ...finish, headers, expected: [...finish.expected, 202] };
    for (let left = visitor.chance(SHARE.persistent) ? TRIES : 1; left > 0; left--) {
      const reply = await visitor.call(call, url);
      if (reply && (call.expected.includes(reply.status) || isPending(reply))) {
        visitor.acknowledge(run, reply);
        break;
      }
      if (this.stopped) break;
      await sleep(RETRY_PAUSE_MS);
    }
    return run.acknowledged;
  }

  /** Whichever gateway and leaderboard replica answer, they must know what was acknowledged. */
  private async readBack(run: Sent, { lowerIsBetter }: Played): Promise<void> {
    const { visitor, ledger } = this;
    const isRanked = run.due === 'listed' && run.answeredScore !== undefined;
    const [shown, own] = await Promise.all([
      visitor.call({ what: 'own run', path: `/api/runs/${run.runId}`, expected: [200] }),
      isRanked ? visitor.call(visitor.lookingUp(run)) : undefined,
    ]);
    if (shown?.status === 200) {
      const { status, rank } = shown.body;
      const isFresh = isRanked ? typeof rank === 'number' : status !== 'open';
      ledger.expect(isFresh, 'stale', `${run.runId} read as ${status} with rank ${rank}`);
    }
    if (own && own.status < 500) {
      const best = rowIn(own)?.score ?? NaN;
      const isFresh = lowerIsBetter ? best <= run.score : best >= run.score;
      ledger.expect(isFresh, 'stale', `${run.runId} scored ${run.score}; the board said ${best}`);
    }
  }
}

function isPending({ body }: Reply): boolean {
  return body.code === 'verification_pending';
}
