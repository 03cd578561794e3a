import { randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Catalogue } from '#catalogue';
import {
  accept,
  competitionStream,
  DAY_MS,
  LOG_LIMITS,
  roundStream,
  type Answer,
  type Competition,
  type CompetitionCommand,
  type CompetitionTerms,
  type RoundRef,
  type RoundStandings,
  type TermsChange,
} from '#contracts';
import {
  competitionDecider,
  currentRound,
  isFinal,
  roundAt,
  roundIn,
  streamsOfCompetition,
  type CompetitionAct,
  type CompetitionState,
  type Offer,
} from '#domain';
import { CommandHandler, type Handled } from '#event-store';
import { GAMES } from '#games';
import { Bus } from '#messaging';
import { Clock } from '#runtime';
import { Agenda } from '../queries/agenda';
import { toCompetition } from '../queries/competitions';
import { Modes } from '../queries/modes';

/** What an admin's command reads and does. Both follow from the state, which the append checks. */
interface Plan {
  /** The rounds to read. The answer shows the one that was made final, or else the last. */
  rounds(state: CompetitionState): number[];
  act: (state: CompetitionState) => CompetitionAct | Promise<CompetitionAct>;
}

/** The commands about competitions, with the secrets, games and standings that their decider cannot know. */
@Injectable()
export class Organiser {
  constructor(
    private readonly handler: CommandHandler,
    private readonly agenda: Agenda,
    private readonly catalogue: Catalogue,
    private readonly modes: Modes,
    private readonly bus: Bus,
    private readonly clock: Clock,
  ) {}

  /** Does what an admin asks, and gives the competition as that left it. */
  async carryOut(command: CompetitionCommand): Promise<Answer<Competition>> {
    const { competition, commandId, requestId, actor } = command;
    const now = this.clock.now();
    const plan = await this.planFor(command, now);
    const streams = (state: CompetitionState): string[] => [
      competitionStream(competition),
      ...plan.rounds(state).map((round) => roundStream({ competition, round })),
    ];
    const answer = await this.handler.once(
      competitionDecider,
      { streams, command: plan.act, metadata: { commandId, requestId, actor }, now },
      (state, [event]) => {
        const round =
          event?.type === 'RoundFinalized' ? event.data.round : plan.rounds(state).at(-1)!;
        return toCompetition(state, competition, round, now);
      },
    );
    return answer.ok ? accept(answer.value.value) : answer;
  }

  /** Each built-in game's daily challenge, from today. One that exists is left as it is. */
  async createDailies(): Promise<void> {
    const opens = new Date(this.clock.now()).setUTCHours(0, 0, 0, 0);
    const [opensAt, closesAt] = [opens, opens + DAY_MS].map((time) => new Date(time).toISOString());
    for (const { slug: game, name } of GAMES) {
      const terms: CompetitionTerms = {
        ...{ title: `Daily ${name}`, game, opensAt, closesAt, repeat: 'day', timeZone: 'UTC' },
        ...{ seed: 'shared', attempts: LOG_LIMITS.dailyAttempts, guests: true, finalize: 'auto' },
      };
      await this.handle({
        action: 'create',
        competition: `daily-${game}`,
        terms,
        offer: { catalogue: this.catalogue, liveGames: [] },
        secret: newSecret(),
        daily: true,
      });
    }
  }

  /** Opens and closes a round if its time has come, and gives the competition as it then stands. */
  async advance(ref: RoundRef): Promise<CompetitionState | undefined> {
    const { catalogue, clock } = this;
    const answer = await this.handle({ action: 'advance', ...ref, now: clock.now(), catalogue });
    return answer.ok ? answer.value.state : undefined;
  }

  /** Null for a round whose game the leaderboard has not loaded. */
  standingsOf(rounds: RoundRef[]): Promise<(RoundStandings | null)[]> {
    return this.bus.request('leaderboard.rounds', rounds);
  }

  handle(act: CompetitionAct): Promise<Answer<Handled<CompetitionState>>> {
    return this.handler.handle(competitionDecider, {
      streams: () => streamsOfCompetition(act),
      command: () => act,
      metadata: {},
      now: this.clock.now(),
    });
  }

  private async planFor(command: CompetitionCommand, now: number): Promise<Plan> {
    if (command.action === 'finalize') return this.planFinal(command, now);
    const rounds: Plan['rounds'] = ({ terms }) => [1, terms ? currentRound(terms, now) : 1];
    if (command.action === 'cancel') return { rounds, act: () => command };
    const act: Plan['act'] = async ({ terms }) => {
      const offer = await this.offerFor({ ...terms, ...command.terms }, command.liveGames);
      return command.action === 'create'
        ? { ...command, offer, secret: newSecret() }
        : { ...command, offer, now };
    };
    return { rounds, act };
  }

  /** The games, with those of the terms' modes that have been published. */
  private async offerFor({ game, modes }: TermsChange, liveGames: string[]): Promise<Offer> {
    const { catalogue } = this;
    const unknown = await this.modes.unknown(game ?? '', modes ?? [], 'tickets');
    const hasMode = (_: unknown, mode: string): boolean => mode !== unknown;
    return {
      catalogue: { games: catalogue.games, find: (slug) => catalogue.find(slug), hasMode },
      liveGames,
    };
  }

  /** The agenda only says where the search for an unfinished round starts. */
  private async planFinal(
    { competition, round: asked }: { competition: string; round?: number },
    now: number,
  ): Promise<Plan> {
    const timetable = (await this.agenda.fresh()).get(competition);
    const unfinished = timetable?.firstUnfinished(now) ?? 1;
    // Standings count only if they were read after the close.
    for (const round of asked ? [asked] : (timetable?.dueRounds(now) ?? []))
      await this.advance({ competition, round });

    const rounds: Plan['rounds'] = (state) => {
      if (asked || !state.terms) return [asked ?? 1];
      const latest = Math.max(1, roundAt(state.terms, now));
      let round = Math.min(unfinished, latest);
      const seen = [round];
      while (round < latest && isFinal(roundIn(state, round))) seen.push(++round);
      return seen;
    };
    const act: Plan['act'] = async (state) => {
      const ref = { competition, round: rounds(state).at(-1)! };
      const [standings] = await this.standingsOf([ref]);
      return { action: 'finalize', ...ref, standings, now };
    };
    return { rounds, act };
  }
}

const newSecret = (): string => randomBytes(32).toString('hex');
