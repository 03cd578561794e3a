import { randomUUID } from 'node:crypto';
import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { accept, ERASURE_LIMITS, type Answer, type Metadata } from '#contracts';
import { erasureDecider, type Outcome } from '#domain';
import { CommandHandler, CONTENDED, FirstAnswers, type Answered, type Asked } from '#event-store';
import { Database } from '#postgres';
import { Clock, Throttle, Log, repeat, type Running } from '#runtime';
import { KeyedHash } from '../log/keyed-hash';
import { Tables } from '../log/tables';
import { partOfPlayer, wholePlayer, type Target } from '../queries/erasure-targets';
import { PlayerRuns } from '../queries/player-runs';

/** The order and its answer share one commit. A repeat orders nothing. */
const OWE = {
  name: 'owe-erasure',
  text: `
    WITH answered AS (
      INSERT INTO run_ticket.answers (command_id, answer) VALUES ($4, $5) ON CONFLICT DO NOTHING RETURNING 1)
    INSERT INTO run_ticket.erasures_owed (player, reason, metadata) SELECT $1, $2, $3 FROM answered
    ON CONFLICT DO NOTHING`,
};
/** A lease that ends later than a new one would was given before Postgres's clock went back, and is void. */
const LEASE = {
  name: 'lease-erasure',
  text: `
    UPDATE run_ticket.erasures_owed
    SET worker = $1, leased_until = clock_timestamp() + $2 * interval '1 millisecond'
    WHERE player = (SELECT player FROM run_ticket.erasures_owed ORDER BY since LIMIT 1)
      AND (worker = $1 OR leased_until
        NOT BETWEEN clock_timestamp() AND clock_timestamp() + $2 * interval '1 millisecond')
    RETURNING player, reason, metadata`,
};

interface Order {
  player: string;
  reason: string;
  metadata: Asked['metadata'];
}

/**
 * An erasure blanks its runs while it holds the lock that every append needs. So a player with very
 * many is erased in parts, with rests between them. The last part is the usual erasure.
 */
@Injectable()
export class LargeErasures implements OnModuleInit, OnModuleDestroy {
  private readonly worker = randomUUID();
  private loop: Running | undefined;

  constructor(
    private readonly handler: CommandHandler,
    private readonly answers: FirstAnswers,
    private readonly runs: PlayerRuns,
    private readonly keyedHash: KeyedHash,
    private readonly database: Database,
    private readonly tables: Tables,
    private readonly clock: Clock,
    private readonly throttle: Throttle,
    private readonly log: Log,
  ) {}

  onModuleInit(): void {
    this.loop = repeat(this.log, 'erasing in parts', ERASURE_LIMITS.pollMs, () => this.goOn());
  }

  async onModuleDestroy(): Promise<void> {
    await this.loop?.stop();
  }

  /** Stores the order, which some replica then carries out. */
  async order(
    { player, reason, metadata }: Order,
    runs: number,
  ): Promise<Answer<Answered<Outcome>>> {
    const owed = await this.tables.query((client) =>
      client.owedErasure.count({ where: { player } }),
    );
    const changed = owed === 0;
    const outcome: Outcome = { changed, recorded: changed, runs, underWay: true };
    const [cause, answer] = [metadata, accept(outcome)].map((each) => JSON.stringify(each));
    await this.database.query(OWE, player, reason, cause, metadata.commandId, answer);
    return (await this.answers.to<Outcome>(metadata.commandId))!;
  }

  private async goOn(): Promise<boolean> {
    const [order] = await this.database.query<Order>(LEASE, this.worker, ERASURE_LIMITS.leaseMs);
    if (!order) return false;
    const startedAt = performance.now();
    await this.advance(order);
    await this.throttle.restSince(startedAt, { weight: ERASURE_LIMITS.partWeight });
    return true;
  }

  /** Erases the player if few enough of their runs are left, and otherwise a part of those. */
  private async advance({ player, reason, metadata }: Order): Promise<void> {
    const { partRuns } = ERASURE_LIMITS;
    if ((await this.runs.oldest(player, partRuns + 1)).length <= partRuns) {
      const whole = await wholePlayer(this.runs, {
        player,
        reason,
        hash: await this.keyedHash.load(),
      });
      if ((await this.erase(whole, metadata)) !== CONTENDED) {
        // The commit of an erasure has done this already, but there may have been nothing to commit.
        await this.tables.query((client) => client.owedErasure.deleteMany({ where: { player } }));
        return;
      }
    }
    // Without an actor, so that the list of moderators' acts has each erasure once.
    await this.erase(await partOfPlayer(this.runs, player), { ...metadata, actor: undefined });
  }

  private erase(target: Target, metadata: Metadata): Promise<Answer<unknown>> {
    return this.handler.handle(erasureDecider, { ...target, metadata, now: this.clock.now() });
  }
}
