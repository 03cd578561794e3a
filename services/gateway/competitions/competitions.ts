import { Injectable } from '@nestjs/common';
import {
  COSTS,
  DOWNLOAD_LIMITS,
  SHARE_LIMITS,
  type Competition,
  type CompetitionList,
} from '#contracts';
import { Bus } from '#messaging';
import { SignIn, type Visitor } from '../accounts/sign-in';
import { Deadline } from '../deadline';
import { orRefuse } from '../http/refused';
import { Turns } from '../http/turns';

/** Competitions as players see them. */
@Injectable()
export class Competitions {
  /** How long the list was, and so what the next one will cost. */
  private lastListed = 0;
  private readonly turns = new Turns(DOWNLOAD_LIMITS.listsAtOnce, 'lists of competitions');

  constructor(
    private readonly bus: Bus,
    private readonly signIn: SignIn,
  ) {}

  /** Each competition is folded from its events, so a long list is dear. */
  async list(visitor: Visitor): Promise<CompetitionList> {
    const deadline = new Deadline();
    const { share } = visitor;
    const costMs = this.lastListed * COSTS.competitionMs;
    await share.afford(costMs);
    const playerId = await deadline.meet(this.signIn.recognise(visitor));
    const ask = (): Promise<CompetitionList> =>
      this.bus.request('run-ticket.competitions', { playerId });
    const list = await deadline.meet(
      this.turns.during(share.client, costMs, SHARE_LIMITS.patienceMs, ask),
    );
    // The list may have grown, or this may be the first.
    this.lastListed = list.competitions.length;
    share.charge(Math.max(0, this.lastListed * COSTS.competitionMs - costMs));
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
