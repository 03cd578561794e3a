import { Injectable } from '@nestjs/common';
import { LIMITS, type ReviewQuery, type ReviewQueue } from '#contracts';
import { Bus } from '#messaging';
import { orRefuse, Refused } from '../../http/refused';
import { Games } from '../games/games';

/** The leaderboard knows which runs matter, and run-ticket what tickets their players opened. */
@Injectable()
export class Reviews {
  constructor(
    private readonly bus: Bus,
    private readonly games: Games,
  ) {}

  async queue(query: ReviewQuery): Promise<ReviewQueue> {
    const { game, competition, round, limit = LIMITS.listItems } = query;
    this.games.filter({ game });
    if (round && !competition) throw new Refused('invalid_request', 'round needs competition');
    const { runs, ...queue } = orRefuse(
      await this.bus.request('leaderboard.review', { ...query, limit }),
    );
    const owned = runs.filter((run) => run.playerId !== null);
    const owners = owned.map((run) => ({ playerId: run.playerId!, game: run.game }));
    const runIds = runs.map(({ runId }) => runId);
    const [counts, pruned] = await Promise.all([
      this.bus.request('run-ticket.tickets', owners),
      this.bus.request('run-ticket.pruned', runIds),
    ]);
    return {
      runs: runs.map((run) => ({
        ...run,
        tickets: counts[owned.indexOf(run)] ?? null,
        ...(pruned.includes(run.runId) && { logPruned: true }),
      })),
      ...queue,
    };
  }
}
