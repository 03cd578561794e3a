import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { FIRST_REQUEST, isVerdict, LOG_LIMITS, type LoggedEvent, type RoundRef } from '#contracts';
import { LogReader, type Subscription } from '#event-log';
import { cutIntoBatches } from '#messaging';
import { Database } from '#postgres';
import { Clock, Log, repeat, retryUntilDone, Settings, type Running } from '#runtime';
import { Followers } from '../log/followers';
import { roundIn } from './competition';
import { Organiser } from './organiser';
import { isFinal } from './round';
import { roundAt } from './schedule';

const PROGRESS = {
  name: 'competition-progress',
  text: `
    SELECT c.slug, c.daily, coalesce(max(r.round), 0) AS last,
      array_remove(array_agg(CASE WHEN r.digest IS NULL THEN r.round END ORDER BY r.round), NULL)
        AS unfinished
    FROM run_ticket.competitions c LEFT JOIN run_ticket.rounds r ON r.competition = c.slug
    WHERE NOT c.cancelled GROUP BY c.slug, c.daily`,
};
// The table of pending runs tells the truth about a round only once it has passed the round's close.
const IS_SETTLED = {
  name: 'round-is-settled',
  text: `
    SELECT (SELECT position FROM run_ticket.swept) >= $3 AND NOT EXISTS (
      SELECT FROM run_ticket.pending p, LATERAL (
        SELECT data FROM run_ticket.events e WHERE e.stream = p.stream AND e.version = 1 LIMIT 1) ticket
      WHERE ticket.data ->> 'competition' = $1 AND (ticket.data ->> 'round')::integer = $2) AS settled`,
};
const FINAL = {
  name: 'final-rounds',
  text: 'SELECT * FROM run_ticket.rounds WHERE digest IS NOT NULL',
};

interface Progress {
  slug: string;
  daily: boolean;
  /** The last round that has opened, and those that are not final. */
  last: number;
  unfinished: number[];
}

/** These can change a final round's board. A round's own finalizing may have raced with one of them. */
const UPSETS = /^(Player(Banned|Unbanned|Erased)|Run(Disqualified|Reinstated)|RoundFinalized)$/;

/**
 * Moves rounds on as time passes: it opens them, closes them, makes them final and amends them.
 * It works from the log and the clock alone, so it makes up for any outage. Every replica does
 * it, and the decider sees to it that each thing happens once.
 */
@Injectable()
export class RoundKeeper implements OnModuleInit, OnModuleDestroy {
  private loops: Running[] = [];
  /** Competitions of one round that is final. */
  private readonly over = new Set<string>();
  private subscription: Subscription | undefined;
  private mayNeedAmending = true;

  constructor(
    private readonly organiser: Organiser,
    private readonly followers: Followers,
    private readonly reader: LogReader,
    private readonly database: Database,
    private readonly settings: Settings,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {}

  async onModuleInit(): Promise<void> {
    await retryUntilDone(this.log, 'starting the competitions', () => this.start());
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
    const after = await this.reader.head();
    const handle = (events: LoggedEvent[]): void =>
      void (this.mayNeedAmending ||= events.some(upsets));
    await this.followers.remove(this.subscription);
    this.subscription = this.followers.add({ what: 'watching final rounds', after, handle });
    this.over.clear();
    this.mayNeedAmending = true;
  }

  private async keepAll(): Promise<void> {
    await this.subscription!.confirm();
    if (this.subscription!.isRewound) await this.start();
    const rows = await this.database.query<Progress>(PROGRESS);
    const kept = await Promise.allSettled(
      rows.filter(({ slug }) => !this.over.has(slug)).map((row) => this.keep(row)),
    );
    for (const outcome of kept) if (outcome.status === 'rejected') throw outcome.reason;
  }

  private async keep({ slug: competition, daily, last, unfinished }: Progress): Promise<void> {
    const terms = (await this.organiser.termsOf(competition))!;
    if (!terms.repeat && last > 0 && unfinished.length === 0)
      return void this.over.add(competition);
    const current = daily && !this.settings.daily ? last : roundAt(terms, this.clock.now());
    const rounds = [...unfinished];
    for (
      let round = Math.max(last, current - LOG_LIMITS.missedRounds) + 1;
      round <= current;
      round++
    )
      rounds.push(round);

    // All are opened and closed first, since that needs no leaderboard.
    const closed: (RoundRef & { closedAt: number })[] = [];
    for (const round of rounds) {
      const state = await this.organiser.advance({ competition, round }, terms.game);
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
    if (!this.mayNeedAmending) return;
    this.mayNeedAmending = false;
    try {
      const final = await this.database.query<RoundRef & { digest: string }>(FINAL);
      for (const rounds of cutIntoBatches(final, { maxItems: LOG_LIMITS.roundsPerCheck })) {
        const current = await this.organiser.standingsOf(rounds);
        for (const [index, { digest, ...ref }] of rounds.entries()) {
          const standings = current[index];
          if (standings && standings.digest !== digest)
            await this.organiser.handle({ action: 'amend', ...ref, standings });
        }
      }
    } catch (error) {
      this.mayNeedAmending = true;
      throw error;
    }
  }
}

function upsets(event: LoggedEvent): boolean {
  if (!isVerdict(event)) return UPSETS.test(event.type);
  return event.data.request > FIRST_REQUEST && event.data.submission.competition !== undefined;
}
