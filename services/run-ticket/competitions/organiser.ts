import { randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Catalogue } from '#catalogue';
import {
  LOG_LIMITS,
  refuse,
  type Answer,
  type Competition,
  type CompetitionCommand,
  type CompetitionTerms,
  type Metadata,
  type Refusal,
  type RoundRef,
  type RoundStandings,
} from '#contracts';
import { GAMES } from '#games';
import { Bus } from '#messaging';
import { Database } from '#postgres';
import { Clock } from '#runtime';
import { CommandHandler, type Handled } from '../commands/command-handler';
import { noSuchCompetition, type CompetitionState } from './competition';
import { competitionDecider, streamsOfAct, type CompetitionAct } from './competition-decider';
import { Competitions } from './competitions';
import { roundAt } from './schedule';

const FIRST_UNFINISHED = {
  name: 'first-unfinished-round',
  text: 'SELECT min(round) AS round FROM run_ticket.rounds WHERE competition = $1 AND digest IS NULL',
};

/** The commands about competitions, with the secrets, games and standings that their decider cannot know. */
@Injectable()
export class Organiser {
  constructor(
    private readonly handler: CommandHandler,
    private readonly competitions: Competitions,
    private readonly catalogue: Catalogue,
    private readonly database: Database,
    private readonly bus: Bus,
    private readonly clock: Clock,
  ) {}

  /** Does what an admin asks, and gives the competition as it then stands. */
  async carryOut(command: CompetitionCommand): Promise<Answer<Competition>> {
    const { competition, commandId, requestId, actor } = command;
    const act = await this.actOf(command);
    if ('ok' in act) return act;
    const answer = await this.handle(act, { commandId, requestId, actor });
    if (!answer.ok) return answer;
    // A repeat gets the round that its first copy made final.
    const { round } = (answer.value.events[0]?.data ?? act) as Partial<RoundRef>;
    return this.competitions.describe({ competition, round });
  }

  /** Each built-in game's daily challenge, from today. One that exists is left as it is. */
  async createDailies(): Promise<void> {
    const opens = new Date(this.clock.now()).setUTCHours(0, 0, 0, 0);
    const [opensAt, closesAt] = [opens, opens + 86_400_000].map((time) =>
      new Date(time).toISOString(),
    );
    for (const { slug: game, name } of GAMES) {
      const terms: CompetitionTerms = {
        ...{ title: `Daily ${name}`, game, opensAt, closesAt, repeat: 'day', timeZone: 'UTC' },
        ...{ seed: 'shared', attempts: LOG_LIMITS.dailyAttempts, guests: true, finalize: 'auto' },
      };
      await this.handle({
        action: 'create',
        competition: `daily-${game}`,
        terms,
        secret: newSecret(),
        daily: true,
      });
    }
  }

  /** Opens and closes a round if its time has come, and gives the competition as it then stands. */
  async advance(ref: RoundRef, game: string): Promise<CompetitionState | undefined> {
    const rulesVersion = this.catalogue.find(game)?.rulesVersion;
    // Its rounds wait for a replica that has the game.
    if (rulesVersion === undefined) return undefined;
    const answer = await this.handle({
      action: 'advance',
      ...ref,
      now: this.clock.now(),
      rulesVersion,
    });
    return answer.ok ? answer.value.state : undefined;
  }

  /** Null for a round whose game the leaderboard has not loaded. */
  standingsOf(rounds: RoundRef[]): Promise<(RoundStandings | null)[]> {
    return this.bus.request('leaderboard.rounds', rounds);
  }

  async termsOf(competition: string): Promise<CompetitionTerms | undefined> {
    return (await this.handler.load(competitionDecider, () => streamsOfAct({ competition }))).state
      .terms;
  }

  handle(act: CompetitionAct, metadata: Metadata = {}): Promise<Answer<Handled<CompetitionState>>> {
    return this.handler.handle(competitionDecider, {
      streams: () => streamsOfAct(act),
      command: () => act,
      metadata,
      now: this.clock.now(),
    });
  }

  private async actOf(command: CompetitionCommand): Promise<CompetitionAct | Refusal> {
    const { competition } = command;
    if (command.action === 'cancel') return command;
    if (command.action === 'create')
      return this.refuseGame(command.terms) ?? { ...command, secret: newSecret() };
    const known = await this.termsOf(competition);
    if (!known) return noSuchCompetition(competition);

    if (command.action === 'change') {
      const given = Object.entries({ ...known, ...command.terms }).filter(
        ([, value]) => value !== null,
      );
      const terms = Object.fromEntries(given) as unknown as CompetitionTerms;
      return (
        this.refuseGame(terms) ?? { action: 'change', competition, terms, now: this.clock.now() }
      );
    }
    const [unfinished] = await this.database.query<{ round: number | null }>(
      FIRST_UNFINISHED,
      competition,
    );
    const latest = Math.max(1, roundAt(known, this.clock.now()));
    const ref = { competition, round: command.round ?? unfinished.round ?? latest };
    if (ref.round > latest)
      return refuse('not_found', `${competition} has had no round ${ref.round}.`);
    await this.advance(ref, known.game);
    const [standings] = await this.standingsOf([ref]);
    if (!standings) return refuse('unavailable', `The game ${known.game} is not loaded.`);
    return { action: 'finalize', ...ref, standings };
  }

  private refuseGame({ game: slug, modes = [] }: CompetitionTerms): Refusal | undefined {
    const game = this.catalogue.find(slug);
    if (!game) return refuse('not_found', `There is no game ${JSON.stringify(slug)}.`);
    const unknown = modes.find((mode) => !this.catalogue.hasMode(game, mode));
    if (unknown !== undefined) {
      return refuse(
        'invalid_request',
        `modes names ${JSON.stringify(unknown)}, which is no mode of ${slug}.`,
      );
    }
    const lacksModes = game.modes?.length && modes.length === 0;
    return lacksModes
      ? refuse('invalid_request', `modes is required, since ${slug} has modes.`)
      : undefined;
  }
}

const newSecret = (): string => randomBytes(32).toString('hex');
