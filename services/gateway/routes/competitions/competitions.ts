import { Injectable } from '@nestjs/common';
import { COSTS, type Competition, type CompetitionList, type CompetitionQuery } from '#contracts';
import { Bus } from '#messaging';
import { FairQueue } from '../../admission/fair-queue';
import type { Visitor } from '../../admission/viewer';
import { SignIn } from '../../auth/sign-in';
import { orRefuse } from '../../http/refused';
import { Games } from '../games/games';

/** Competitions as players see them. */
@Injectable()
export class Competitions {
  /** The longest page so far, and so what the next one may cost. */
  private longest = 0;

  constructor(
    private readonly bus: Bus,
    private readonly queue: FairQueue,
    private readonly games: Games,
    private readonly signIn: SignIn,
  ) {}

  /** Each competition is folded from its events, so a long list is expensive. */
  async list(query: CompetitionQuery, visitor: Visitor): Promise<CompetitionList> {
    if (query.game !== undefined) this.games.require(query.game);
    const { share } = visitor;
    const costMs = Math.min(this.longest, query.limit ?? Infinity) * COSTS.competitionMs;
    await share.afford(costMs);
    const playerId = await this.signIn.recognise(visitor);
    const ask = async (): Promise<CompetitionList> =>
      orRefuse(await this.bus.request('run-ticket.competitions', { ...query, playerId }));
    const list = await this.queue.run({ kind: 'lists of competitions', share, costMs }, ask);
    // The list may have grown, or this may be the first.
    const { length } = list.competitions;
    this.longest = Math.max(this.longest, length);
    share.work.charge(Math.max(0, length * COSTS.competitionMs - costMs));
    return list;
  }

  async describe(
    competition: string,
    round: number | undefined,
    visitor: Visitor,
  ): Promise<Competition> {
    const asked = { competition, round, playerId: await this.signIn.recognise(visitor) };
    return orRefuse(await this.bus.request('run-ticket.competition', asked));
  }
}
