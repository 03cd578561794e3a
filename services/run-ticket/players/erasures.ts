import { randomUUID } from 'node:crypto';
import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { accept, ERASURE_LIMITS, type Answer, type Metadata } from '#contracts';
import { Database } from '#postgres';
import { Clock, JobPace, Log, repeat, type Running } from '#runtime';
import { CommandHandler, type Handled } from '../commands/command-handler';
import { KeyedHash } from '../log/keyed-hash';
import { erasureDecider, partDecider, streamsOfErasure } from './erasure-decider';
import type { Player } from './player';

const COUNT_RUNS = {
  name: 'count-runs-to-erase',
  text: 'SELECT count(*) AS runs FROM run_ticket.runs_of($1, $2)',
};
const OWE = {
  name: 'owe-erasure',
  text: `
    INSERT INTO run_ticket.erasures_owed (player, reason, metadata) VALUES ($1, $2, $3)
    ON CONFLICT DO NOTHING RETURNING player`,
};
const STRIKE_OFF = {
  name: 'strike-off-erasure',
  text: 'DELETE FROM run_ticket.erasures_owed WHERE player = $1',
};
const LEASE = {
  name: 'lease-erasure',
  text: `
    UPDATE run_ticket.erasures_owed
    SET worker = $1, leased_until = clock_timestamp() + $2 * interval '1 millisecond'
    WHERE player = (SELECT player FROM run_ticket.erasures_owed ORDER BY since LIMIT 1)
      AND (worker = $1 OR leased_until < clock_timestamp())
    RETURNING player, reason, metadata`,
};

interface Order {
  player: string;
  reason: string;
  metadata: Metadata;
}

/** An erasure that has been stored, and will be carried out. */
export interface UnderWay {
  underWay: true;
  changed: boolean;
}

/**
 * An erasure blanks its runs while it holds the lock that every append needs. So a player with very
 * many is erased in parts, with rests between them. The last part is the usual erasure.
 */
@Injectable()
export class Erasures implements OnModuleInit, OnModuleDestroy {
  private readonly worker = randomUUID();
  private loop: Running | undefined;

  constructor(
    private readonly handler: CommandHandler,
    private readonly keyedHash: KeyedHash,
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly pace: JobPace,
    private readonly log: Log,
  ) {}

  onModuleInit(): void {
    this.loop = repeat(this.log, 'erasing in parts', ERASURE_LIMITS.pollMs, () => this.goOn());
  }

  async onModuleDestroy(): Promise<void> {
    await this.loop?.stop();
  }

  async erase(order: Order): Promise<Answer<Handled<Player> | UnderWay>> {
    const { player, reason, metadata } = order;
    if ((await this.excessRuns(player)) === 0) return this.eraseWhole(order);
    const added = await this.database.query(OWE, player, reason, JSON.stringify(metadata));
    return accept({ underWay: true, changed: added.length > 0 });
  }

  private async goOn(): Promise<boolean> {
    const [order] = await this.database.query<Order>(LEASE, this.worker, ERASURE_LIMITS.leaseMs);
    if (!order) return false;
    const startedAt = performance.now();
    const runs = await this.excessRuns(order.player);
    if (runs > 0) {
      await this.erasePart(order, runs);
    } else {
      await this.eraseWhole(order);
      // The commit of an erasure has done this already, but there may have been nothing to commit.
      await this.database.query(STRIKE_OFF, order.player);
    }
    await this.pace.restSince(startedAt, { weight: ERASURE_LIMITS.partWeight });
    return true;
  }

  /** Beyond what one erasure may take, and at most a part's worth. */
  private async excessRuns(player: string): Promise<number> {
    const { wholeRuns, partRuns } = ERASURE_LIMITS;
    const most = wholeRuns + partRuns;
    const [{ runs }] = await this.database.query<{ runs: number }>(COUNT_RUNS, player, most);
    return Math.max(0, runs - wholeRuns);
  }

  /** Without an actor, so that the list of moderators' acts has each erasure once. */
  private erasePart({ player, metadata }: Order, runs: number): Promise<unknown> {
    const stream = `erasure:${randomUUID()}`;
    return this.handler.handle(partDecider, {
      streams: () => [stream],
      command: () => ({ stream, player, runs }),
      metadata: { commandId: metadata.commandId, requestId: metadata.requestId },
      now: this.clock.now(),
    });
  }

  private async eraseWhole({ player, reason, metadata }: Order): Promise<Answer<Handled<Player>>> {
    const erase = { player, reason, hashSubject: await this.keyedHash.load() };
    return this.handler.handle(erasureDecider, {
      streams: (state) => streamsOfErasure(state, erase),
      command: () => erase,
      metadata,
      now: this.clock.now(),
    });
  }
}
