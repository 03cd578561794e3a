import { setTimeout as sleep } from 'node:timers/promises';
import type { Ticket } from '#contracts';
import { findGame, GAMES } from '#games';
import { Random } from '../../libs/games/random';
import { Caller, type Call, type Reply } from './caller';
import { Ledger, type Sent } from './ledger';
import { poisonedDuration, type Poison } from './poison';

export interface LoadOptions {
  seed: number;
  /** Runs begun each second. */
  rate: number;
  /** The addresses to choose from, asked before each request. */
  gateways: () => string[];
}

const TICK_MS = 20;
const MAX_IN_FLIGHT = 1000;
const PLAYERS = 500;
/** Short runs are cheap to play, and they tie often, which tests the boards' order. */
const ACTIONS = { least: 20, spread: 200 };
const SHARE = { async: 0.5, abandoned: 0.02, reading: 0.05, persistent: 0.5 };
const TRIES = 4;
const RETRY_PAUSE_MS = 300;

/** Players of every game, who arrive at a steady rate however the server fares. */
export class Load {
  readonly ledger = new Ledger();
  readonly caller = new Caller(this.ledger);
  private readonly random: Random;
  private readonly inFlight = new Set<Promise<unknown>>();
  private readonly timer: NodeJS.Timeout;
  private stopped = false;

  constructor(private readonly options: LoadOptions) {
    this.random = new Random(options.seed);
    let due = 0;
    this.timer = setInterval(() => {
      for (due += (options.rate * TICK_MS) / 1000; due >= 1; due--) {
        if (this.inFlight.size < MAX_IN_FLIGHT) this.track(this.visit());
      }
    }, TICK_MS);
  }

  /** Resolves once `runs` more have been acknowledged, or else after `limitMs`, with false. */
  async advance(runs: number, limitMs = 60_000): Promise<boolean> {
    const goal = this.ledger.acknowledged + runs;
    const deadline = performance.now() + limitMs;
    while (this.ledger.acknowledged < goal) {
      if (this.stopped || performance.now() > deadline) return false;
      await sleep(TICK_MS);
    }
    return true;
  }

  /** Gets a poisoned run acknowledged. Honest ones go with it, so that it has batch mates. */
  async poison(poison: Poison): Promise<void> {
    for (;;) {
      const url = this.pickGateway();
      const tickets = await Promise.all([0, 1, 2, 3, 4].map(() => this.open('surge', url)));
      const finishes = tickets.map(
        (ticket, index) => ticket && this.finish(ticket, url, index === 2 ? poison : undefined),
      );
      if ((await Promise.all(finishes))[2]) return;
      await sleep(RETRY_PAUSE_MS);
    }
  }

  /** Begins nothing more, and waits for the requests in flight. */
  async stop(): Promise<void> {
    this.stopped = true;
    clearInterval(this.timer);
    await Promise.all(this.inFlight);
  }

  private track(work: Promise<unknown>): void {
    this.inFlight.add(work);
    void work.then(() => this.inFlight.delete(work));
  }

  private async visit(): Promise<void> {
    const game = GAMES[this.random.pick(GAMES.length)].slug;
    if (this.chance(SHARE.reading)) {
      await this.call({ what: 'board', path: `/api/scores?game=${game}`, expected: [200] });
    }
    const ticket = await this.open(game);
    if (ticket && !this.chance(SHARE.abandoned)) await this.finish(ticket);
  }

  private async open(game: string, url?: string): Promise<Ticket | undefined> {
    const call = { what: 'open', path: '/api/runs', body: { game }, expected: [200] };
    const reply = await this.call(call, url);
    return reply?.status === 200 ? (reply.body as unknown as Ticket) : undefined;
  }

  /** Some players try again after an unknown outcome. None does after an acknowledgement. */
  private async finish(ticket: Ticket, url?: string, poison?: Poison): Promise<boolean> {
    const { runId, game, seed, rulesVersion } = ticket;
    const { bots, rules } = findGame(game)!;
    const maxActions = ACTIONS.least + this.random.pick(ACTIONS.spread);
    const play = bots[0].play(seed, { maxActions });
    const { score, tieBreak } = rules[rulesVersion].replay(seed, play);
    const name = `player ${this.random.pick(PLAYERS)}`;
    const run: Sent = { runId, game, name, score, tieBreak, poison, acknowledged: false };
    this.ledger.runs.set(runId, run);

    const call: Call = {
      what: 'finish',
      path: `/api/runs/${runId}/finish`,
      body: { name, ...play, ...(poison && { durationMs: poisonedDuration(poison) }) },
      headers: this.chance(SHARE.async) ? { prefer: 'respond-async' } : {},
      expected: [poison ? 422 : 201, 202],
    };
    for (let left = this.chance(SHARE.persistent) ? TRIES : 1; left > 0; left--) {
      const reply = await this.call(call, url);
      if (reply && (call.expected.includes(reply.status) || isPending(reply))) {
        run.answeredScore = reply.body.verifiedScore as number | undefined;
        this.ledger.acknowledge(run);
        break;
      }
      if (this.stopped) break;
      await sleep(RETRY_PAUSE_MS);
    }
    return run.acknowledged;
  }

  private call(call: Call, url = this.pickGateway()): Promise<Reply | undefined> {
    return this.caller.call(url, call);
  }

  private pickGateway(): string {
    const urls = this.options.gateways();
    return urls[this.random.pick(urls.length)];
  }

  private chance(share: number): boolean {
    return this.random.draw() < share;
  }
}

function isPending({ body }: Reply): boolean {
  return body.code === 'verification_pending';
}
