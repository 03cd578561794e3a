import { Injectable } from '@nestjs/common';
import { Gauge } from 'prom-client';
import { runIdOf, type Backlog as Summary } from '#contracts';
import { Database } from '#postgres';
import { Host } from '#runtime';

const EVENTS_PER_SWEEP = 50_000;

const SWEEP = { name: 'sweep', text: 'SELECT run_ticket.sweep($1) AS more' };
const SUMMARISE = {
  name: 'summarise-pending',
  text: `
    SELECT (SELECT count(*) FROM run_ticket.pending) AS pending, stream, since
    FROM run_ticket.pending ORDER BY position LIMIT 1`,
};
const CLAIM = {
  name: 'claim-pending',
  text: `
    UPDATE run_ticket.pending SET offered_at = clock_timestamp()
    WHERE stream = ANY (ARRAY(
      SELECT stream FROM run_ticket.pending
      WHERE offered_at < clock_timestamp() - $1 * interval '1 millisecond'
      ORDER BY offered_at, position LIMIT $2 FOR UPDATE SKIP LOCKED))
    RETURNING stream`,
};

/** The runs that the log says are owed a verdict, whatever the queue holds. */
@Injectable()
export class Backlog {
  /** As of the last refresh, which the reconciler makes twice a second. */
  latest: Summary = { pending: 0, oldestPending: null };

  constructor(
    private readonly database: Database,
    private readonly host: Host,
  ) {
    const gauge = (name: string, help: string, read: () => number): Gauge =>
      new Gauge({
        name,
        help,
        registers: [host.metrics],
        collect(): void {
          this.set(read());
        },
      });
    gauge('replayboard_backlog_runs', 'Runs that wait for a verdict.', () => this.latest.pending);
    gauge(
      'replayboard_oldest_pending_age_seconds',
      'How long the oldest of them has waited.',
      () => (this.latest.oldestPending?.ageMs ?? 0) / 1000,
    );
  }

  async refresh(): Promise<Summary> {
    while ((await this.database.query<{ more: boolean }>(SWEEP, EVENTS_PER_SWEEP))[0].more);
    const [oldest] = await this.database.query<{ pending: number; stream: string; since: Date }>(
      SUMMARISE,
    );
    this.latest = {
      pending: oldest?.pending ?? 0,
      oldestPending: oldest
        ? {
            runId: runIdOf(oldest.stream),
            since: oldest.since.toISOString(),
            ageMs: Math.max(0, this.host.now() - oldest.since.getTime()),
          }
        : null,
    };
    return this.latest;
  }

  /** The streams of runs not offered for `quietMs`, marked so that no other replica takes them too. */
  async claim(quietMs: number, limit: number): Promise<string[]> {
    const rows = await this.database.query<{ stream: string }>(CLAIM, quietMs, limit);
    return rows.map(({ stream }) => stream);
  }
}
