import { Injectable } from '@nestjs/common';
import { COSTS, type Competition, type CompetitionList } from '#contracts';
import { Bus } from '#messaging';
import { SignIn, type Visitor } from '../accounts/sign-in';
import { Deadline } from '../deadline';
import { orRefuse } from '../http/refused';

/** Competitions as players see them. */
@Injectable()
export class Competitions {
  /** How long the list was, and so what the next one will cost. */
  private lastListed = 0;

  constructor(
    private readonly bus: Bus,
    private readonly signIn: SignIn,
  ) {}

  async list(visitor: Visitor): Promise<CompetitionList> {
    const deadline = new Deadline();
    await visitor.share.afford(this.lastListed * COSTS.competitionMs);
    const playerId = await deadline.meet(this.signIn.recognise(visitor));
    const list = await deadline.meet(this.bus.request('run-ticket.competitions', { playerId }));
    this.lastListed = list.competitions.length;
    return list;
  }

  async describe(
    competition: string,
    round: number | undefined,
    visitor: Visitor,
  ): Promise<Competition> {
    const deadline = new Deadline();
    const asked = { competition, round, playerId: await this.signIn.recognise(visitor) };
    return orRefuse(await deadline.meet(this.bus.request('run-ticket.competition', asked)));
  }
}
