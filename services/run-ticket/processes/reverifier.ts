import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import {
  LOG_LIMITS,
  runIdOf,
  type GameReverificationRequested,
  type LoggedEvent,
  type Reverification,
} from '#contracts';
import { Follower } from '#event-store';
import { Database, type SnapshotQuery } from '#postgres';
import { Clock, Throttle, Log, repeat, type Running } from '#runtime';
import { Moderation } from '../commands/moderation';
import { Backlog } from '../delivery/backlog';
import { reverifierName } from '../delivery/work-owed';
import { Archive } from '../log/archive';
import { Tables } from '../log/tables';

const ADVANCE = `
  UPDATE run_ticket.reverifications SET requested = requested + $2, skipped = skipped + $4,
    ended_at = coalesce(ended_at, $3)
  WHERE position = $1`;

type Order = LoggedEvent<GameReverificationRequested>;

/**
 * Re-verifies whole games. Each follows the log up to the event that asked for it, and requests
 * its game's runs a slice at a time, so that live runs never wait long behind them. A slice may be
 * repeated: a run joins each re-verification once.
 */
@Injectable()
export class Reverifier implements OnModuleInit, OnModuleDestroy {
  private loop: Running | undefined;

  constructor(
    private readonly database: Database,
    private readonly tables: Tables,
    private readonly archive: Archive,
    private readonly backlog: Backlog,
    private readonly moderation: Moderation,
    private readonly clock: Clock,
    private readonly log: Log,
    private readonly throttle: Throttle,
  ) {}

  onModuleInit(): void {
    this.loop = repeat(this.log, 're-verifying', LOG_LIMITS.reconcileMs, () => this.step());
  }

  async onModuleDestroy(): Promise<void> {
    await this.loop?.stop();
  }

  /** And each other game's last, which may be under way. */
  latest(): Promise<Reverification[]> {
    return this.tables.query(async (client) => {
      const orderBy = { position: 'desc' } as const;
      const take = LOG_LIMITS.shownReverifications;
      const rows = await client.reverification.findMany({ orderBy, take });
      const where = { game: { notIn: rows.map(({ game }) => game) } };
      rows.push(...(await client.reverification.findMany({ where, orderBy, distinct: 'game' })));
      return Promise.all(
        rows.map(async ({ position, game, requested, skipped, startedAt, endedAt, stopped }) => {
          const [scored, failed] = ['RunVerified', { not: 'RunVerified' }].map((type) => ({
            where: { changedBy: position, type },
          }));
          const { position: cursor } = await client.follower.findUniqueOrThrow({
            where: { name: reverifierName(position) },
          });
          const failures = await client.changedVerdict.findMany({
            ...failed,
            orderBy: { position: 'asc' },
            take: LOG_LIMITS.shownFailures,
          });
          return {
            ...{ id: Number(position), game, cursor: Number(cursor), target: Number(position) },
            ...{
              requested: Number(requested),
              skipped: Number(skipped),
              done: endedAt !== null,
              stopped,
            },
            startedAt: startedAt.toISOString(),
            endedAt: endedAt?.toISOString() ?? null,
            changed: await client.changedVerdict.count(scored),
            failed: await client.changedVerdict.count(failed),
            failedRunIds: failures.map(({ stream }) => runIdOf(stream)),
            waiting: await client.pending.count({ where: { partOf: position } }),
          };
        }),
      );
    });
  }

  /** Gives each re-verification that is under way one slice, and says whether any has more. */
  private async step(): Promise<boolean> {
    if (this.backlog.reverifying.size === 0) return false;
    await this.backlog.refresh();
    let more = false;
    const orders = await this.archive.eventsAt([...this.backlog.reverifying.values()]);
    for (const order of orders as Order[]) {
      const follower = new Follower(this.database, {
        schema: 'run_ticket',
        name: reverifierName(order.position),
        pageEvents: LOG_LIMITS.sliceEvents,
        until: () => order.position,
        throttle: (startedAt) => this.throttle.restSince(startedAt),
        handle: (events, query) => this.takeSlice(order, events, query),
      });
      if (await follower.step()) more = true;
    }
    return more;
  }

  private async takeSlice(
    order: Order,
    events: LoggedEvent[],
    query: SnapshotQuery,
  ): Promise<number> {
    const runs = events.filter(
      ({ type, data, erased }) =>
        type === 'RunSubmitted' && data.game === order.data.game && !erased,
    );
    const slice = runs.slice(0, LOG_LIMITS.sliceRuns);
    const { position } = (slice.length < runs.length ? slice : events).at(-1)!;
    const pruned = await this.archive.withoutLogs(slice.map((run) => run.position));
    const replayable = slice.filter((run) => !pruned.has(run.position));
    const requested = replayable.length > 0 ? await this.request(order, replayable) : 0;
    const endedAt = position === order.position ? new Date(this.clock.now()) : null;
    await query(ADVANCE, order.position, requested, endedAt, pruned.size);
    return position;
  }

  /** Says how many runs joined. It waits for their verdicts, but not for ever: there may be no verifier. */
  private async request(order: Order, slice: LoggedEvent[]): Promise<number> {
    const { position: partOf, data, metadata } = order;
    const act = { action: 'reverify', reason: data.reason, partOf } as const;
    const cause = { actor: metadata.actor, requestId: `reverify-${partOf}` };
    const streams = slice.map(({ stream }) => stream);
    const joined = await Promise.all(
      streams.map((stream) => this.moderation.reverify({ ...act, runId: runIdOf(stream) }, cause)),
    );

    const deadline = performance.now() + LOG_LIMITS.sliceMs;
    const where = { stream: { in: streams } };
    do {
      await sleep(LOG_LIMITS.slicePauseMs);
      await this.backlog.refresh();
    } while (
      performance.now() < deadline &&
      (await this.tables.query((client) => client.pending.count({ where }))) > 0
    );
    return joined.filter(Boolean).length;
  }
}
