import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import {
  DEFAULT_ACTOR,
  type Cause,
  type Competition,
  type CompetitionChange,
  type CompetitionCommand,
  type CompetitionList,
  type CompetitionTerms,
  type Finalization,
  type NewCompetition,
  type OptionalGrounds,
} from '#contracts';
import { Bus } from '#messaging';
import { NO_REASON } from '../admin/act';
import { Games } from '../games/games';
import { orRefuse } from '../http/refused';

type Without<Command, Fields extends string> = Command extends unknown
  ? Omit<Command, Fields>
  : never;
type Act = Without<CompetitionCommand, keyof Cause | 'actor'>;

const DEFAULT_TERMS = { timeZone: 'UTC', guests: true, finalize: 'auto' } as const;

/** Turns what an admin asks of a competition into a command for run-ticket. */
@Injectable()
export class Organiser {
  constructor(
    private readonly bus: Bus,
    private readonly games: Games,
  ) {}

  list(): Promise<CompetitionList> {
    return this.bus.request('run-ticket.competitions', { all: true });
  }

  create(asked: NewCompetition, requestId: string): Promise<Competition> {
    const { slug: competition, name: title = competition, actor, ...others } = asked;
    this.games.require(asked.game);
    const given = Object.entries(others).filter(([, term]) => term !== null && term !== undefined);
    const terms = { ...DEFAULT_TERMS, title, ...Object.fromEntries(given) } as CompetitionTerms;
    return this.send({ action: 'create', competition, terms }, actor, requestId);
  }

  change(competition: string, asked: CompetitionChange, requestId: string): Promise<Competition> {
    const { name: title, actor, ...others } = asked;
    if (asked.game !== undefined) this.games.require(asked.game);
    const terms = { title, ...others };
    return this.send({ action: 'change', competition, terms }, actor, requestId);
  }

  cancel(competition: string, asked: OptionalGrounds, requestId: string): Promise<Competition> {
    const { reason = NO_REASON, actor } = asked;
    return this.send({ action: 'cancel', competition, reason }, actor, requestId);
  }

  finalize(competition: string, asked: Finalization, requestId: string): Promise<Competition> {
    const { round, actor } = asked;
    return this.send({ action: 'finalize', competition, round }, actor, requestId);
  }

  private async send(act: Act, actor: string | undefined, requestId: string): Promise<Competition> {
    const command = { ...act, commandId: randomUUID(), requestId, actor: actor ?? DEFAULT_ACTOR };
    return orRefuse(await this.bus.request('run-ticket.organise', command));
  }
}
