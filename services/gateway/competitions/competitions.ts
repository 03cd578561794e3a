import { Injectable } from '@nestjs/common';
import type { Competition, CompetitionList } from '#contracts';
import { Bus } from '#messaging';
import { SignIn, type Visitor } from '../accounts/sign-in';
import { Deadline } from '../deadline';
import { orRefuse } from '../http/refused';

/** Competitions as players see them. */
@Injectable()
export class Competitions {
  constructor(
    private readonly bus: Bus,
    private readonly signIn: SignIn,
  ) {}

  async list(visitor: Visitor): Promise<CompetitionList> {
    const deadline = new Deadline();
    const playerId = await this.signIn.recognise(visitor);
    return deadline.meet(this.bus.request('run-ticket.competitions', { playerId }));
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
