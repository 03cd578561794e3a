import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { Catalogue } from '#catalogue';
import { DAY_MS, PRUNE_LIMITS, type PruneAct, type PrunedStretch } from '#contracts';
import { LogReader } from '#event-store';
import { Bus, Unavailable } from '#messaging';
import { QueryDatabase } from '#postgres';
import { Clock, Log, repeat, Settings, Throttle, type Running } from '#runtime';
import { Backlog } from '../delivery/backlog';

// The old runs of a stretch that have a log, and whether their own events or their game call for it.
// $4 is the games whose boards can say which runs matter.
const OLD_LOGS = {
  // Unnamed, and so planned for the tables as they are now.
  name: '',
  text: `
    SELECT e.position, log.bytes,
      e.data ? 'competition' OR e.data ->> 'game' <> ALL ($4)
        OR latest.step NOT IN ('RunVerified', 'RunRejected')
        OR latest.ruling IS NOT DISTINCT FROM 'RunDisqualified' AS needed
    FROM run_ticket.events e,
      LATERAL (
        SELECT coalesce(pg_column_size(deflated), pg_column_size(plain)) AS bytes
        FROM run_ticket.input_logs WHERE event_id = e.id OFFSET 0) log,
      LATERAL (
        SELECT (array_agg(type ORDER BY version DESC) FILTER (WHERE type IN (
            'RunSubmitted', 'ReverificationRequested', 'RunVerified', 'RunRejected', 'RunFailed')))[1] AS step,
          (array_agg(type ORDER BY version DESC) FILTER (WHERE type IN (
            'RunDisqualified', 'RunReinstated')))[1] AS ruling
        FROM run_ticket.events WHERE stream = e.stream) latest
    WHERE e.position > $1 AND e.position <= $2 AND e.type = 'RunSubmitted' AND e.at < $3`,
};
const PRUNE = { name: 'prune-logs', text: 'SELECT run_ticket.prune_logs($1, $2) AS bytes' };

type OldLog = { position: number; bytes: number; needed: boolean };

/**
 * Deletes old input logs, when an admin asks and under `LOG_RETENTION_DAYS`. No event says so: nothing
 * follows from it, and one for each run would take back much of the room.
 */
@Injectable()
export class Pruner implements OnModuleInit, OnModuleDestroy {
  private loop: Running | undefined;

  constructor(
    private readonly database: QueryDatabase,
    private readonly reader: LogReader,
    private readonly catalogue: Catalogue,
    private readonly backlog: Backlog,
    private readonly bus: Bus,
    private readonly clock: Clock,
    private readonly settings: Settings,
    private readonly throttle: Throttle,
    private readonly log: Log,
  ) {}

  /** Each round goes through the whole log, since a run that was a best may have been beaten since. */
  onModuleInit(): void {
    const olderThanDays = this.settings.logRetentionDays;
    if (olderThanDays === undefined) return;
    let [after, dueAt] = [0, 0];
    this.loop = repeat(this.log, 'pruning input logs', PRUNE_LIMITS.restMs, async () => {
      if (performance.now() < dueAt) return false;
      const { nextAfter } = await this.prune({ olderThanDays, after }, 'LOG_RETENTION_DAYS');
      after = nextAfter ?? 0;
      if (nextAfter !== null) return true;
      dueAt = performance.now() + (await this.reader.head()) * PRUNE_LIMITS.restMsPerEvent;
      return false;
    });
  }

  async onModuleDestroy(): Promise<void> {
    await this.loop?.stop();
  }

  /** It goes on for a moment, and says how far it got. */
  async prune(act: PruneAct, actor: string): Promise<PrunedStretch> {
    const until = performance.now() + PRUNE_LIMITS.requestMs;
    const next = (after = 0): Promise<PrunedStretch> =>
      this.throttle.piece(() => this.pruneStretch(act, after));
    const done = await next(act.after);
    try {
      while (done.nextAfter !== null && performance.now() < until) {
        const stretch = await next(done.nextAfter);
        for (const count of ['pruned', 'bytes', 'kept'] as const) done[count] += stretch[count];
        done.nextAfter = stretch.nextAfter;
      }
    } catch (error) {
      // What has been deleted must be told. The next request meets the outage again.
      if (!(error instanceof Unavailable)) throw error;
    }
    if (done.pruned > 0 && !act.dryRun) this.log.info({ actor, ...done }, 'pruned input logs');
    return done;
  }

  private async pruneStretch(act: PruneAct, after: number): Promise<PrunedStretch> {
    const { olderThanDays, keepTop = PRUNE_LIMITS.usualKeepTop, dryRun } = act;
    // Read first, so that all which follows knows at least the events up to here.
    const head = await this.reader.head();
    const through = after + PRUNE_LIMITS.stretch;
    const before = new Date(this.clock.now() - olderThanDays * DAY_MS);
    const games = await this.settledGames(head);
    const old = await this.database.query<OldLog>(OLD_LOGS, after, through, before, games);

    const spare = await this.offTheBoards(
      old.filter(({ needed }) => !needed),
      keepTop,
    );
    const pruned =
      dryRun || spare.length === 0
        ? spare
        : await this.database.query<{ bytes: number }>(PRUNE, positionsOf(spare), head);
    return {
      pruned: pruned.length,
      bytes: pruned.reduce((sum, { bytes }) => sum + bytes, 0),
      kept: old.length - pruned.length,
      nextAfter: through < head ? through : null,
    };
  }

  /** A game that is not loaded has no boards, and one that is being re-verified has the old scores. */
  private async settledGames(head: number): Promise<string[]> {
    const { backlog, catalogue } = this;
    await backlog.refresh();
    if (backlog.asOf < head) throw new Unavailable('run-ticket is still catching up with the log');
    return catalogue.games.map(({ slug }) => slug).filter((game) => !backlog.reverifying.has(game));
  }

  private async offTheBoards(logs: OldLog[], keepTop: number): Promise<OldLog[]> {
    if (logs.length === 0) return [];
    const asked = { positions: positionsOf(logs), keepTop };
    const kept = new Set(await this.bus.request('leaderboard.kept-logs', asked));
    return logs.filter(({ position }) => !kept.has(position));
  }
}

const positionsOf = (logs: OldLog[]): number[] => logs.map(({ position }) => position);
