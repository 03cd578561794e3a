import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { Catalogue } from '#catalogue';
import { LOG_LIMITS, roundStream, type RoundRef, type RoundStandings } from '#contracts';
import { isFinal, roundIn } from '#domain';
import { cutIntoBatches } from '#messaging';
import { Database } from '#postgres';
import { Clock, Lifecycle, Log, repeat, Settings, type Running } from '#runtime';
import { Organiser } from '../commands/organiser';
import { Tables } from '../log/tables';
import { Agenda } from '../queries/agenda';
import type { Timetable } from '../queries/timetable';

// The table of pending runs has all of a round's only once its checkpoint has passed the round's close.
const IS_SETTLED = {
  name: 'round-is-settled',
  text: `
    SELECT (SELECT position FROM run_ticket.followers WHERE name = 'work-owed') >= $3 AND NOT EXISTS (
      SELECT FROM run_ticket.pending p, LATERAL (
        SELECT data FROM run_ticket.events e WHERE e.stream = p.stream AND e.version = 1 LIMIT 1) ticket
      WHERE ticket.data ->> 'competition' = $1 AND (ticket.data ->> 'round')::integer = $2) AS settled`,
};
/** Counts the erasures that took any of a round's entries, after both $3 and its last stored standings. */
const ERASURES = {
  name: 'erasures-in-round',
  text: `
    SELECT count(*) AS erasures FROM run_ticket.whole_events erasure
    WHERE type = 'PlayerErased' AND position <= $4 AND position > greatest($3, (
        SELECT max((data ->> 'asOf')::bigint) FROM run_ticket.events WHERE stream = $5))
      AND EXISTS (
        SELECT FROM jsonb_array_elements_text(erasure.data -> 'positions') taken, LATERAL (
          SELECT data FROM run_ticket.events e WHERE e.position = taken::bigint LIMIT 1) run
        WHERE run.data ->> 'competition' = $1 AND (run.data ->> 'round')::integer = $2)`,
};

/**
 * Moves rounds on as time passes: it opens them, closes them, makes them final and amends them.
 * It works from the log and the clock alone, so it makes up for any outage. Every replica does
 * it, and the decider sees to it that each thing happens once.
 */
@Injectable()
export class RoundKeeper implements OnModuleInit, OnModuleDestroy {
  private loops: Running[] = [];
  /** The final rounds have been compared with their boards as of this position. */
  private checked = -1;

  constructor(
    private readonly organiser: Organiser,
    private readonly agenda: Agenda,
    private readonly catalogue: Catalogue,
    private readonly database: Database,
    private readonly tables: Tables,
    private readonly settings: Settings,
    private readonly clock: Clock,
    private readonly log: Log,
    private readonly lifecycle: Lifecycle,
  ) {}

  async onModuleInit(): Promise<void> {
    await this.lifecycle.retryUntilDone('starting the competitions', () => this.start());
    this.loops = [
      repeat(this.log, 'keeping the rounds', LOG_LIMITS.roundTickMs, () => this.keepAll()),
      repeat(this.log, 'amending the rounds', LOG_LIMITS.roundTickMs, () => this.amend()),
    ];
  }

  async onModuleDestroy(): Promise<void> {
    await Promise.all(this.loops.map((loop) => loop.stop()));
  }

  /** At first, and when the log has gone back in time. */
  private async start(): Promise<void> {
    if (this.settings.daily) await this.organiser.createDailies();
    await this.agenda.load();
    this.checked = -1;
  }

  private async keepAll(): Promise<void> {
    if (await this.agenda.isRewound()) await this.start();
    const now = this.clock.now();
    const due = [...this.agenda.timetables.values()].filter(
      (each) => each.isDue(now) && this.catalogue.find(each.terms.game),
    );
    const kept: PromiseSettledResult<void>[] = [];
    // Thousands may be due in one second, and must leave connections for the finishes.
    for (const batch of cutIntoBatches(due, { maxItems: LOG_LIMITS.roundsPerCheck }))
      kept.push(...(await Promise.allSettled(batch.map((each) => this.keep(each, now)))));
    for (const outcome of kept) if (outcome.status === 'rejected') throw outcome.reason;
  }

  private async keep(timetable: Timetable, now: number): Promise<void> {
    const competition = timetable.slug;
    // All are opened and closed first, since that needs no leaderboard.
    const closed: (RoundRef & { closedAt: number })[] = [];
    for (const round of timetable.dueRounds(now)) {
      const state = await this.organiser.advance({ competition, round });
      const known = state && roundIn(state, round);
      if (known?.closedAt && !known.held && !isFinal(known))
        closed.push({ competition, round, closedAt: known.closedAt });
    }
    for (const { closedAt, ...ref } of closed) await this.settle(ref, closedAt);
  }

  private async settle(ref: RoundRef, closedAt: number): Promise<void> {
    const [{ settled }] = await this.database.query<{ settled: boolean }>(
      IS_SETTLED,
      ref.competition,
      ref.round,
      closedAt,
    );
    if (!settled) return;
    const [standings] = await this.organiser.standingsOf([ref]);
    if (standings) await this.organiser.handle({ action: 'settle', ...ref, standings });
  }

  private async amend(): Promise<void> {
    const { position, upsetAt, timetables } = this.agenda;
    const since = this.checked;
    if (upsetAt <= since) return;
    const final = await this.tables.query((client) =>
      client.round.findMany({ where: { digest: { not: null } } }),
    );
    for (const rounds of cutIntoBatches(final, { maxItems: LOG_LIMITS.roundsPerCheck })) {
      const current = await this.organiser.standingsOf(rounds);
      for (const [index, { digest, ...ref }] of rounds.entries()) {
        const standings = current[index];
        if (standings && standings.digest !== digest) await this.amendOne(ref, standings, since);
      }
    }
    // Unless the log has gone back meanwhile.
    if (this.agenda.timetables === timetables) this.checked = position;
  }

  private async amendOne(ref: RoundRef, standings: RoundStandings, since: number): Promise<void> {
    const values = [ref.competition, ref.round, since, standings.asOf, roundStream(ref)];
    const [{ erasures }] = await this.database.query<{ erasures: number }>(ERASURES, ...values);
    await this.organiser.handle({ action: 'amend', ...ref, standings, erasures });
  }
}
