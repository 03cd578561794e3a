import { Injectable } from '@nestjs/common';
import { Gauge, Registry } from 'prom-client';
import { Catalogue } from '#catalogue';
import { runIdOf, type Backlog as Summary, type Ruleset } from '#contracts';
import { Batcher } from '#messaging';
import { Database } from '#postgres';
import { Clock } from '#runtime';
import { Tables } from '../log/tables';
import { WorkOwed } from './work-owed';

const CLAIM = {
  name: 'claim-pending',
  text: `
    UPDATE run_ticket.pending SET offered_at = clock_timestamp()
    WHERE stream = ANY (ARRAY(
      SELECT stream FROM run_ticket.pending
      WHERE game = $1 AND rules_version = $2
        AND (offered_at < clock_timestamp() - $3 * interval '1 millisecond'
          -- It was offered before Postgres's clock was put back.
          OR offered_at > clock_timestamp())
      ORDER BY offered_at, position LIMIT $4 FOR UPDATE SKIP LOCKED))
    RETURNING stream`,
};

/** Neither count has the disqualified runs. `live` also leaves out those that a re-verification of their whole game asked for. */
type Waiting = Ruleset & { runs: number; live: number };

/** The work owed, as of the last refresh. The reconciler makes one twice a second. */
@Injectable()
export class Backlog {
  waiting: Waiting[] = [];
  /** By game, the position of a re-verification that has runs yet to send, or to be judged. */
  reverifying = new Map<string, number>();
  /** Both know the log up to this position. */
  asOf = 0;
  private summary: Summary = { pending: 0, oldestPending: null };
  /** One at a time, shared by all who ask meanwhile. */
  private readonly refreshes = new Batcher(async (askers: null[]) => {
    await this.read();
    return askers;
  });

  constructor(
    private readonly database: Database,
    private readonly tables: Tables,
    private readonly owed: WorkOwed,
    private readonly clock: Clock,
    registry: Registry,
    catalogue: Catalogue,
  ) {
    const gauge = (name: string, help: string, read: () => number): Gauge =>
      new Gauge({
        name,
        help,
        registers: [registry],
        collect(): void {
          this.set(read());
        },
      });
    gauge('replayboard_backlog_runs', 'Runs that wait for a verdict.', () => this.summary.pending);
    const byGame: Gauge<'game'> = new Gauge({
      name: 'replayboard_game_backlog_runs',
      help: 'The same for each game.',
      labelNames: ['game'],
      registers: [registry],
      collect: (): void => {
        byGame.reset();
        for (const { slug } of catalogue.games) byGame.set({ game: slug }, 0);
        for (const { game, runs } of this.waiting) byGame.inc({ game }, runs);
      },
    });
    gauge(
      'replayboard_oldest_pending_age_seconds',
      'How long the oldest of them has waited.',
      () => (this.summary.oldestPending?.ageMs ?? 0) / 1000,
    );
  }

  /** What counts against a game's limits, so that one without verifiers holds up no other. */
  of(game: string): number {
    return this.waiting.reduce((sum, each) => sum + (each.game === game ? each.live : 0), 0);
  }

  async refresh(): Promise<Summary> {
    await this.refreshes.add(null);
    return this.summary;
  }

  /** The streams of runs not offered for `quietMs`, claimed so that no other replica takes them too. */
  async claim({ game, rulesVersion }: Ruleset, quietMs: number, limit: number): Promise<string[]> {
    const rows = await this.database.query<{ stream: string }>(
      CLAIM,
      game,
      rulesVersion,
      quietMs,
      limit,
    );
    return rows.map(({ stream }) => stream);
  }

  private async read(): Promise<void> {
    const asOf = await this.owed.catchUp();
    const { counts, oldest, reverifying } = await this.tables.query(async (client) => {
      const counts = await client.pending.groupBy({
        by: ['game', 'rulesVersion', 'disqualified', 'partOf'],
        _count: true,
      });
      const awaited = { in: counts.flatMap(({ partOf }) => partOf ?? []) };
      return {
        counts,
        oldest: await client.pending.findFirst({
          where: { disqualified: false },
          orderBy: { position: 'asc' },
        }),
        reverifying: await client.reverification.findMany({
          where: { stopped: false, OR: [{ endedAt: null }, { position: awaited }] },
          orderBy: { position: 'asc' },
        }),
      };
    });
    this.waiting = counts.map(({ _count, disqualified, partOf, ...ruleset }) => ({
      ...ruleset,
      runs: disqualified ? 0 : _count,
      live: disqualified || partOf ? 0 : _count,
    }));
    this.reverifying = new Map(reverifying.map(({ game, position }) => [game, Number(position)]));
    this.asOf = asOf;
    this.summary = {
      pending: this.waiting.reduce((sum, { runs }) => sum + runs, 0),
      oldestPending: oldest
        ? {
            runId: runIdOf(oldest.stream),
            since: oldest.since.toISOString(),
            ageMs: Math.max(0, this.clock.now() - oldest.since.getTime()),
          }
        : null,
    };
  }
}
