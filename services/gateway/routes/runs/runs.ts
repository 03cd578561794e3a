import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import {
  GATEWAY_LIMITS,
  LIMITS,
  MESSAGE_BYTES,
  paceOf,
  STORED_BYTES,
  type Answer,
  type DatedTicket,
  type Finish,
  type FinishedRun,
  type Opening,
  type Receipts,
  type Run,
  type RunFacts,
  type Standing,
  type Ticket,
  type Timing,
  type Wants,
} from '#contracts';
import { Batcher, Bus } from '#messaging';
import { Clock, Throttle, Settings } from '#runtime';
import { BodyReader } from '../../admission/body-reader';
import { Budgets } from '../../admission/budgets';
import type { LaneRequest } from '../../admission/lanes';
import { tokenHashOf } from '../../auth/guest-token';
import type { Visitor } from '../../admission/viewer';
import { SignIn } from '../../auth/sign-in';
import { bearerMeant } from '../../http/bearer';
import { Deadlines, within, IMPATIENT } from '../../http/deadline';
import { orRefuse, Refused } from '../../http/refused';
import { runLocation } from '../../http/run-id';
import type { TicketTerms } from './finish-body';
import { FinishParser } from './finish-parser';
import { Finishes, type Stored } from './finishes';
import { RunStandings } from './run-standings';

/** A run that the log holds, and what is left of its request's time. */
export interface SubmittedRun {
  runId: string;
  terms: TicketTerms;
  stored: Stored;
  /** As the log has them: a repeat of a finish cannot change them. */
  receipts: Receipts;
  deadline: AbortSignal;
  /** When its request's time began, by `performance.now()`. */
  since: number;
}

/** A `FinishedRun`, but for its board's top, which the leaderboard has already written as JSON. */
export interface RankedRun {
  run: Omit<FinishedRun, 'scores' | 'podium'>;
  top: string;
}

/** Marks a ticket for which a finish has already been sent. */
const TRIED = Symbol('tried');

/** A run's life, as the gateway sees it: open, submit, await the verdict, look it up. */
@Injectable()
export class Runs {
  private readonly unusedTickets = new LRUCache<string, DatedTicket | typeof TRIED>({
    max: GATEWAY_LIMITS.rememberedTickets,
  });
  private readonly openings = new Batcher(
    (openings: Opening[]) => this.bus.request('run-ticket.open', openings),
    { ...IMPATIENT, weigh: ({ params = '' }) => MESSAGE_BYTES.ticket + 3 * params.length },
  );
  private readonly lookups = new Batcher(
    (ids: string[]) => this.bus.request('run-ticket.runs', ids),
    { ...IMPATIENT, weigh: () => 2 * MESSAGE_BYTES.ticket },
  );

  constructor(
    private readonly bus: Bus,
    private readonly deadlines: Deadlines,
    private readonly bodies: BodyReader,
    private readonly budgets: Budgets,
    private readonly parser: FinishParser,
    private readonly finishes: Finishes,
    private readonly standings: RunStandings,
    private readonly signIn: SignIn,
    private readonly clock: Clock,
    private readonly settings: Settings,
    private readonly throttle: Throttle,
  ) {}

  async open(opening: Opening): Promise<Ticket> {
    const opened = orRefuse(await this.openings.add(opening));
    const { openedAt, vouched, ...ticket } = opened;
    // A repeat of the request may be for a ticket that has been used.
    if (opening.idempotencyKey === undefined) this.unusedTickets.set(ticket.runId, opened);
    this.throttle.notePlay();
    return ticket;
  }

  /** Reads a finish by its ticket's rules, and has it stored. */
  async submit(
    runId: string,
    request: LaneRequest,
    wants: Wants,
    trace?: string,
  ): Promise<SubmittedRun> {
    const { id: requestId, raw: message } = request;
    const { deadline, since, terms, play, finishedAt } = await this.bodies.read(
      message,
      LIMITS.finishBodyBytes,
      async (body, waitedMs) => {
        const deadline = this.deadlines.start(undefined, waitedMs);
        const since = performance.now() - waitedMs;
        const known = this.unusedTickets.get(runId);
        const terms: DatedTicket | RunFacts =
          known && known !== TRIED ? known : await this.facts(runId, deadline);
        const finishedAt = this.clock.now();
        const context = { keys: this.settings.receiptKeys, finishedAt, ...terms };
        const play = orRefuse(await this.parser.parse(body, context, deadline));
        return { deadline, since, terms, play, finishedAt };
      },
    );
    const { game, rulesVersion, mode, modeHash, vouched, seed } = terms;
    const token = bearerMeant(request);
    const claimant =
      terms.playerId || token === undefined
        ? undefined
        : await this.claimantOf(runId, token, requestId, deadline);
    // This may be the server's first sight of their JWT, whose claims give the run its name and team.
    if (vouched && token) await within(deadline, this.signIn.followClaims(token, requestId));
    const ticketAgeMs = finishedAt - Date.parse(terms.openedAt);
    const tokenHash = tokenHashOf(token);
    // prettier-ignore
    const finish: Finish = {
      runId, requestId, trace, claimant, tokenHash, game, rulesVersion, mode, modeHash, vouched, seed,
      ticketAgeMs, ...play,
    };

    const send = (): Promise<Answer<Stored>> =>
      within(
        deadline,
        this.earnsReplay(terms, finishedAt)
          ? this.finishes.send(finish, wants)
          : this.finishes.storeFirst(finish),
      );
    const stored = orRefuse(await this.withinBudget(finish, request, deadline, send));
    this.unusedTickets.delete(runId);
    if ('progress' in stored)
      return { runId, terms, stored, receipts: play.receipts, deadline, since };
    stored.trace = trace;
    return { runId, terms, stored, receipts: stored.receipts, deadline, since };
  }

  /** Waits for a submitted run to reach the boards. */
  async awaitRank(submitted: SubmittedRun): Promise<RankedRun> {
    const { runId, terms, stored, deadline, since } = submitted;
    const verdictDue = (): AbortSignal =>
      this.deadlines.start(LIMITS.verdictWaitMs, performance.now() - since);
    const { progress, top } =
      'progress' in stored
        ? stored
        : await this.standings.afterVerdict(terms, stored, verdictDue());
    switch (progress.status) {
      // The ban came after the run was stored. It has no ranks until the ban is lifted.
      case 'banned':
      case 'verified': {
        const { standing } = progress;
        const { receipts } = submitted;
        const timing = receipts === 'signed' ? await this.timingOf(submitted, standing) : receipts;
        return { run: finishedRun(submitted, standing, timing), top };
      }
      case 'pending':
        throw new Refused(
          'verification_pending',
          'The run is stored but not yet verified; send the same request again, or follow Location',
          { location: runLocation(runId) },
        );
      case 'rejected': {
        const { rejection } = await this.facts(runId, deadline);
        throw new Refused('run_rejected', rejection ?? 'The game found this play illegal');
      }
      case 'failed':
        throw new Refused(
          'verification_failed',
          'The engine failed on this run; it is kept, and an admin can have it replayed',
        );
      case 'disqualified':
        throw new Refused('run_disqualified', 'This run was disqualified');
    }
  }

  /** A run counts as verified only once the boards have it, so that no later read can lack it. */
  async describe(runId: string, visitor: Visitor): Promise<Run> {
    const { positions, openedAt, vouched, secret, receipts, ...facts } = orRefuse(
      await this.lookups.add(runId),
    );
    const run: Run = { ...facts, playerId: facts.playerId ?? null };
    if (secret && run.playerId !== (await this.signIn.recognise(visitor))) {
      delete (run as Partial<Run>).seed;
    }
    if (!positions || run.status !== 'verified') return run;

    const progress = await this.standings.now(run, positions);
    if (!('standing' in progress)) return { ...run, status: progress.status };
    const { verifiedScore, rank, playerRank, result, flags, entry } = progress.standing;
    const name = progress.status === 'verified' ? progress.standing.name : undefined;
    const desync = desyncIn(flags);
    const pace = paceOf(receipts as Timing | undefined, flags);
    const shown = { name, createdAt: entry.createdAt, verifiedScore, desync };
    return { ...run, ...shown, rank, playerRank, result, flags, ...pace };
  }

  /** The boards know whether a run is live, but only the log says why it is not. */
  private async timingOf({ runId, deadline }: SubmittedRun, { entry }: Standing): Promise<Timing> {
    return entry.pace === 'live'
      ? 'sound'
      : ((await this.facts(runId, deadline)).receipts as Timing);
  }

  /** Whose run a ticket without a player becomes. The token that comes with a resend changes nothing. */
  private async claimantOf(
    runId: string,
    token: string,
    requestId: string,
    deadline: AbortSignal,
  ): Promise<string | undefined> {
    if ((await this.facts(runId, deadline)).positions) return undefined;
    return (await within(deadline, this.signIn.playerOf(token, requestId))).playerId;
  }

  /** A replay comes before run-ticket's decision, so a ticket gets one only on its first try, while it is open. */
  private earnsReplay(ticket: DatedTicket | RunFacts, now: number): boolean {
    const isOpen =
      'status' in ticket ? ticket.status === 'open' : now < Date.parse(ticket.expiresAt);
    if (!isOpen || this.unusedTickets.peek(ticket.runId) === TRIED) return false;
    this.unusedTickets.set(ticket.runId, TRIED);
    return true;
  }

  private async withinBudget(
    { runId, log }: Finish,
    request: LaneRequest,
    deadline: AbortSignal,
    send: () => Promise<Answer<Stored>>,
  ): Promise<Answer<Stored>> {
    const bytes = STORED_BYTES.run + Buffer.byteLength(log);
    try {
      return await this.budgets.storage.spend(request, bytes, send, storedNothing);
    } catch (error) {
      // A resend stores nothing, so it needs no room.
      const isOver = error instanceof Refused && error.code === 'rate_limited';
      if (isOver && (await this.facts(runId, deadline)).positions) return send();
      throw error;
    }
  }

  private async facts(runId: string, deadline: AbortSignal): Promise<RunFacts> {
    return orRefuse(await within(deadline, this.lookups.add(runId)));
  }
}

/** A run that its game rejects is kept. */
function storedNothing(answer: Answer<Stored>): boolean {
  return answer.ok ? 'repeat' in answer.value : answer.code !== 'run_rejected';
}

function finishedRun(
  { runId, terms }: SubmittedRun,
  standing: Standing,
  timing: Timing | undefined,
): RankedRun['run'] {
  const { game, mode, competition, round } = terms;
  const { playerId, verifiedScore, rank, playerRank, personalBest, wonPodium } = standing;
  const { entry, result, flags } = standing;
  const { pace, paceReason } = paceOf(timing, flags);
  // prettier-ignore
  return {
    runId, game, mode, competition, round, status: 'verified', desync: desyncIn(flags), playerId,
    verifiedScore, rank, playerRank, personalBest, wonPodium, entry, result, flags, pace, paceReason,
  };
}

function desyncIn(flags: string[]): true | undefined {
  return flags.includes('desync') || undefined;
}
