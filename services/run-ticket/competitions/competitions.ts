import { Injectable } from '@nestjs/common';
import {
  accept,
  attemptsStream,
  competitionStream,
  LOG_LIMITS,
  refuse,
  roundStream,
  type Answer,
  type BodyOf,
  type Competition,
  type CompetitionList,
  type CompetitionStatus,
  type CompetitionTerms,
} from '#contracts';
import { Database } from '#postgres';
import { Clock, Settings } from '#runtime';
import { CommandHandler } from '../commands/command-handler';
import { accountStream } from '../players/account-decider';
import {
  modeOf,
  noSuchCompetition,
  roundIn,
  sharedSeed,
  type CompetitionState,
} from './competition';
import { entryDecider, type EntryState } from './entry-decider';
import { isFinal } from './round';
import { roundAt, timesOf } from './schedule';

// Every visit to the arcade asks for this list.
const NEWEST = {
  name: 'newest-competitions',
  text: 'SELECT slug FROM run_ticket.competitions WHERE $1 OR NOT cancelled ORDER BY position DESC LIMIT $2',
};

/** What anyone may ask about competitions, answered from their own events. */
@Injectable()
export class Competitions {
  constructor(
    private readonly handler: CommandHandler,
    private readonly database: Database,
    private readonly settings: Settings,
    private readonly clock: Clock,
  ) {}

  async list({
    playerId,
    all = false,
  }: BodyOf<'run-ticket.competitions'>): Promise<CompetitionList> {
    const rows = await this.database.query<{ slug: string }>(
      NEWEST,
      all,
      LOG_LIMITS.listedCompetitions,
    );
    const answers = await Promise.all(
      rows.map(({ slug }) => this.describe({ competition: slug, playerId })),
    );
    // Whatever can grow without bound is left to each competition's own route.
    const competitions = answers.flatMap((answer) =>
      answer.ok
        ? { ...answer.value, modes: undefined, standings: answer.value.standings.slice(-1) }
        : [],
    );
    return { now: new Date(this.clock.now()).toISOString(), competitions };
  }

  async describe(asked: BodyOf<'run-ticket.competition'>): Promise<Answer<Competition>> {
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
    return accept(toCompetition(state, competition, round, now));
  }
}

/** The round that is open, or else the next, or else the only one. */
function currentRound(terms: CompetitionTerms, now: number): number {
  const round = roundAt(terms, now);
  const isOver = round === 0 || now >= Date.parse(timesOf(terms, round).closesAt);
  return isOver && (terms.repeat || round === 0) ? round + 1 : round;
}

function toCompetition(
  { competition: state, player, attemptsSpent }: EntryState,
  slug: string,
  round: number,
  now: number,
): Competition {
  const { title, attempts = null, attemptTtlMs = null, ...terms } = state.terms!;
  const times = timesOf(terms, round);
  const { opened, closedAt, standings } = roundIn(state, round);
  const shared = terms.seed === 'shared' ? sharedSeed(state, round) : undefined;
  const revealed = closedAt || now >= Date.parse(times.closesAt) ? shared : undefined;
  return {
    ...{ slug, name: title, ...terms, attempts, attemptTtlMs, daily: state.daily },
    ...{ round, status: statusOf(state, round, now), ...times },
    mode: modeOf(state.terms!, round),
    rulesVersion: opened?.rulesVersion ?? null,
    attemptsLeft: attempts && player.account ? attempts - attemptsSpent : undefined,
    seedCommitment: shared?.commitment,
    revealedSeed: revealed?.seed,
    salt: revealed?.salt,
    standings: standings.map(({ at, total, digest, top }) => ({ at, total, digest, top })),
  };
}

/** Opening and closing follow from the time, whether or not their events are there yet. */
function statusOf(state: CompetitionState, number: number, now: number): CompetitionStatus {
  const round = roundIn(state, number);
  const { opensAt, closesAt } = timesOf(state.terms!, number);
  if (isFinal(round)) return 'final';
  if (state.cancelled) return 'cancelled';
  if (round.held) return 'provisional';
  if (round.closedAt || now >= Date.parse(closesAt)) return 'closed';
  return now >= Date.parse(opensAt) ? 'open' : 'upcoming';
}
