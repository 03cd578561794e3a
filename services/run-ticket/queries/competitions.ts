import { Injectable } from '@nestjs/common';
import {
  accept,
  attemptsStream,
  competitionStream,
  LIMITS,
  refuse,
  roundStream,
  type Answer,
  type BodyOf,
  type Competition,
  type CompetitionList,
  type CompetitionStatus,
} from '#contracts';
import {
  accountStream,
  currentRound,
  entryDecider,
  isFinal,
  modeOf,
  noSuchCompetition,
  roundAt,
  roundIn,
  sharedSeed,
  timesIn,
  type CompetitionState,
} from '#domain';
import { CommandHandler } from '#event-store';
import { Clock, Settings } from '#runtime';
import { Agenda } from './agenda';
import { pageOf } from './competition-paging';
import type { Timetable } from './timetable';

/** What anyone may ask about competitions, answered from their own events. */
@Injectable()
export class Competitions {
  constructor(
    private readonly handler: CommandHandler,
    private readonly agenda: Agenda,
    private readonly settings: Settings,
    private readonly clock: Clock,
  ) {}

  async list(asked: BodyOf<'run-ticket.competitions'>): Promise<Answer<CompetitionList>> {
    const timetables = await this.agenda.fresh();
    const page = pageOf(timetables.values(), asked, this.clock.now());
    if (!page.ok) return page;
    const { slugs, nextCursor } = page.value;
    const answers = await Promise.all(
      slugs.map((competition) =>
        this.describe({ competition, playerId: asked.playerId }, timetables),
      ),
    );
    // Whatever can grow without bound is left to each competition's own route.
    const competitions = answers.flatMap((answer) =>
      answer.ok
        ? { ...answer.value, modes: undefined, standings: answer.value.standings.slice(-1) }
        : [],
    );
    return accept({ now: new Date(this.clock.now()).toISOString(), competitions, nextCursor });
  }

  async describe(
    asked: BodyOf<'run-ticket.competition'>,
    timetables?: Map<string, Timetable>,
  ): Promise<Answer<Competition>> {
    const { competition, playerId } = asked;
    const now = this.clock.now();
    const { state } = await this.handler.load(
      entryDecider,
      ({ competition: { terms }, player }) => {
        const streams = [
          competitionStream(competition),
          ...(playerId ? [accountStream(playerId)] : []),
        ];
        if (!terms) return streams;
        const ref = { competition, round: asked.round ?? currentRound(terms, now) };
        return [
          ...streams,
          roundStream(ref),
          ...(player.firstId ? [attemptsStream(ref, player.firstId)] : []),
        ];
      },
    );

    const { terms, daily } = state.competition;
    if (!terms || (daily && !this.settings.daily)) return noSuchCompetition(competition);
    const last = terms.repeat ? roundAt(terms, now) + 1 : 1;
    const { round = currentRound(terms, now) } = asked;
    if (round > last) return refuse('not_found', `${competition} has rounds 1 to ${last} so far.`);
    const spent = playerId ? state.attemptsSpent : undefined;
    const described = toCompetition(state.competition, competition, round, now, spent);
    if (terms.finalize !== 'manual') return accept(described);
    const held = (timetables ?? (await this.agenda.fresh())).get(competition)?.heldRounds() ?? [];
    return accept({
      ...described,
      heldRounds: held.length ? held.slice(0, LIMITS.pageRows) : undefined,
    });
  }
}

/** `attemptsSpent` is the caller's, if they are signed in. */
export function toCompetition(
  state: CompetitionState,
  slug: string,
  round: number,
  now: number,
  attemptsSpent?: number,
): Competition {
  const { title, attempts = null, attemptTtlMs = null, ...terms } = state.terms!;
  const times = timesIn(state, round);
  const { opened, closedAt, standings } = roundIn(state, round);
  const shared = terms.seed === 'shared' ? sharedSeed(state, round) : undefined;
  const revealed = closedAt || now >= Date.parse(times.closesAt) ? shared : undefined;
  return {
    ...{ slug, name: title, ...terms, attempts, attemptTtlMs, daily: state.daily },
    ...{ round, status: statusOf(state, round, now), ...times },
    mode: modeOf(state.terms!, round),
    rulesVersion: opened?.rulesVersion ?? null,
    attemptsLeft: attempts && attemptsSpent !== undefined ? attempts - attemptsSpent : undefined,
    seedCommitment: shared?.commitment,
    revealedSeed: revealed?.seed,
    salt: revealed?.salt,
    standings: standings.map(({ at, total, digest, top, beforeErasures }) => ({
      at,
      total,
      digest,
      top,
      beforeErasures,
    })),
  };
}

/** Opening and closing follow from the time, whether or not their events are there yet. */
function statusOf(state: CompetitionState, number: number, now: number): CompetitionStatus {
  const round = roundIn(state, number);
  const { opensAt, closesAt } = timesIn(state, number);
  if (isFinal(round)) return 'final';
  if (state.cancelled) return 'cancelled';
  if (round.held) return 'provisional';
  if (round.closedAt || now >= Date.parse(closesAt)) return 'closed';
  return now >= Date.parse(opensAt) ? 'open' : 'upcoming';
}
