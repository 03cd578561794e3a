import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import {
  LIMITS,
  type Answer,
  type Progress,
  type Run,
  type RunFacts,
  type Stored,
  type Submission,
  type Ticket,
} from '#contracts';
import { Batcher } from '#messaging';
import { Host } from '#runtime';
import { Deadline, IMPATIENT, nullIfUnavailable } from '../deadline';
import { Refused, unwrap } from '../http/refused';
import type { Ruleset } from './finish-body';
import { runLocation } from './run-id';

/** Tickets that were opened here and are not yet used. Any other costs one more hop. */
const REMEMBERED_TICKETS = 100_000;
/** Beside its log: the name, its key, which folding can make far longer, and the ids. */
const SUBMISSION_BYTES = 2000;
const STANDING_BYTES = 1400;
/** A request for standings is a long poll, so the next must not wait for it. */
const STANDINGS_PATIENCE_MS = 2;
const RETRY_PAUSE_MS = 100;

/** A run's progress, with the text of its board's top if it is on one. */
interface Placed {
  progress: Progress;
  top: string;
}

/** A run's life, as the gateway sees it: requests to run-ticket and to the leaderboard. */
@Injectable()
export class Runs {
  private readonly rulesets = new LRUCache<string, Ruleset>({ max: REMEMBERED_TICKETS });
  private readonly openings: Batcher<{ game: string }, Answer<Ticket>>;
  private readonly lookups: Batcher<string, Answer<RunFacts>>;
  private readonly submissions: Batcher<Submission, Answer<Stored>>;
  private readonly verdicts = this.standings(true);
  private readonly glances = this.standings(false);

  constructor(private readonly host: Host) {
    const { bus } = host;
    this.openings = new Batcher((games) => bus.request('run-ticket.open', games), IMPATIENT);
    this.lookups = new Batcher((ids) => bus.request('run-ticket.runs', ids), IMPATIENT);
    this.submissions = new Batcher((runs) => bus.request('run-ticket.submit', runs), {
      ...IMPATIENT,
      weigh: ({ log }) => log.length + SUBMISSION_BYTES,
    });
  }

  async open(game: string): Promise<Ticket> {
    const ticket = unwrap(await new Deadline().meet(this.openings.add({ game })));
    this.rulesets.set(ticket.runId, { game, rulesVersion: ticket.rulesVersion });
    return ticket;
  }

  async rulesetOf(runId: string, deadline: Deadline): Promise<Ruleset> {
    return this.rulesets.get(runId) ?? unwrap(await deadline.meet(this.lookups.add(runId)));
  }

  async submit(submission: Submission, deadline: Deadline): Promise<Stored> {
    const stored = unwrap(await deadline.meet(this.submissions.add(submission)));
    this.rulesets.delete(submission.runId);
    return stored;
  }

  /** Waits for a stored run to reach the boards, and gives the JSON text of a `FinishedRun`. */
  async outcome(runId: string, game: string, stored: Stored, deadline: Deadline): Promise<string> {
    const { progress, top } = await this.awaitVerdict(stored, deadline);
    switch (progress.status) {
      case 'verified': {
        const { name, ...standing } = progress.standing;
        const head = JSON.stringify({ runId, game, status: 'verified', ...standing });
        return `${head.slice(0, -1)},${top}}`;
      }
      case 'pending':
        throw new Refused(
          'verification_pending',
          'The run is stored but not yet verified; send the same request again, or follow Location',
          { location: runLocation(runId) },
        );
      case 'failed':
        throw new Refused(
          'verification_failed',
          'The engine failed on this run; it is kept, and an admin can have it replayed',
        );
      case 'disqualified':
        throw new Refused('run_disqualified', 'This run was disqualified');
      case 'banned':
        throw new Refused('player_banned', 'This name is banned');
    }
  }

  /** A run counts as verified only once the boards have it, so that no later read can lack it. */
  async describe(runId: string): Promise<Run> {
    const deadline = new Deadline();
    const { stored, ...run } = unwrap(await deadline.meet(this.lookups.add(runId)));
    if (!stored || run.status !== 'verified') return run;

    const { progress } = await deadline.meet(this.glances.add(stored));
    if (!('standing' in progress)) return { ...run, status: progress.status };
    const { verifiedScore, rank, playerRank, result, flags } = progress.standing;
    const name = progress.status === 'verified' ? progress.standing.name : undefined;
    return { ...run, name, verifiedScore, rank, playerRank, result, flags };
  }

  /** The run is safe by now, so an outage is only one more reason for it to be pending. */
  private async awaitVerdict(stored: Stored, deadline: Deadline): Promise<Placed> {
    const wait = deadline.shortenedTo(LIMITS.verdictWaitMs);
    while (wait.leftMs > 1) {
      const placed = await wait.meet(this.verdicts.add(stored)).catch(nullIfUnavailable);
      if (!placed) await sleep(Math.max(0, Math.min(RETRY_PAUSE_MS, wait.leftMs)));
      else if (placed.progress.status !== 'pending') return placed;
    }
    return { progress: { status: 'pending' }, top: '' };
  }

  private standings(wait: boolean): Batcher<Stored, Placed> {
    return new Batcher(
      async (runs) => {
        const reply = await this.host.bus.request('leaderboard.standings', { runs, wait });
        return reply.runs.map((progress) => ({
          progress,
          top: progress.status === 'verified' ? reply.tops[progress.top] : '',
        }));
      },
      { patienceMs: STANDINGS_PATIENCE_MS, weigh: () => STANDING_BYTES },
    );
  }
}
