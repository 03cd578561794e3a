import { Injectable } from '@nestjs/common';
import {
  accept,
  LIMITS,
  refuse,
  WINDOWS,
  type Answer,
  type BoardWindow,
  type Placing,
  type PlayerPage,
} from '#contracts';
import { GAMES } from '#games';
import { Host } from '#runtime';
import type { Entry } from '../generated/client';
import { dayOf, periodAround } from '../periods';
import { toEntry, type Details } from '../projection/entry';
import { Projector } from '../projection/projector';
import type { Rankings } from '../projection/rankings';
import type { Ladder } from '../ranking/ladder';
import { EntryModel } from './entry-model';

const NO_SUCH_PLAYER = refuse('not_found', 'No player of this name has a verified run.');

@Injectable()
export class PlayerPages {
  constructor(
    private readonly host: Host,
    private readonly projector: Projector,
    private readonly model: EntryModel,
  ) {}

  async of(player: string): Promise<Answer<PlayerPage>> {
    const { generation } = await this.projector.freshen();
    const entries = await this.model.query((client) =>
      client.entry.findMany({
        where: { generation, player, status: 'verified', disqualified: false },
        orderBy: { position: 'desc' },
        take: LIMITS.recentRuns,
      }),
    );
    // The rankings must hold every run that was just read. This also notices a rebuild taking over.
    if ((await this.projector.freshen()).generation !== generation) return this.of(player);
    if (entries.length === 0 || this.projector.rankings.exclusions.banned.has(player))
      return NO_SUCH_PLAYER;

    const { rankings } = this.projector;
    const games = GAMES.map(({ slug, rulesVersion }) => {
      const ladder = rankings.ladder(slug, rulesVersion);
      return [
        slug,
        Object.fromEntries(WINDOWS.map((window) => [window, this.placing(ladder, window, player)])),
      ];
    });
    const recentRuns = entries.map((entry) => recentRun(rankings, entry));
    return accept({ name: entries[0].name, games: Object.fromEntries(games), recentRuns });
  }

  private placing(ladder: Ladder, window: BoardWindow, player: string): Placing | null {
    const period = window === 'all' ? null : periodAround(window, dayOf(this.host.now()));
    const board = ladder.board(period);
    const rank = board.rankOfPlayer(ladder.players.find(player));
    if (!rank) return null;
    const [best] = JSON.parse(ladder.print(board.player, rank - 1, rank));
    return { period: period?.name ?? null, rank, total: board.player.size, best };
  }
}

function recentRun(rankings: Rankings, entry: Entry): PlayerPage['recentRuns'][number] {
  const { game, rulesVersion, runId, name } = entry;
  const score = Number(entry.score);
  const key = { score, tieBreak: Number(entry.tieBreak), position: Number(entry.position) };
  const rank =
    score > 0 ? rankings.ladder(game, rulesVersion).allTime.run.countAhead(key) + 1 : null;
  const details = entry.details as unknown as Details;
  const submittedAt = entry.submittedAt.toISOString();
  return { game, rulesVersion, ...toEntry({ runId, name, score, submittedAt, details }, rank) };
}
