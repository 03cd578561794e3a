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
import type { Listing } from '../projection/entry';
import { Projector } from '../projection/projector';
import type { Rankings } from '../projection/rankings';
import type { Ladder } from '../ranking/ladder';
import { EntryModel } from './entry-model';
import { Renderer, type View } from './renderer';

const NO_SUCH_PLAYER = refuse('not_found', 'No player of this name has a verified run.');

@Injectable()
export class PlayerPages {
  constructor(
    private readonly host: Host,
    private readonly projector: Projector,
    private readonly renderer: Renderer,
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

    return this.renderer.render(
      (view) => {
        const recentRuns = entries.map((entry) => recentRun(view.rankings, entry));
        const games = GAMES.map(({ slug, rulesVersion }) => {
          const ladder = view.rankings.ladder(slug, rulesVersion);
          return {
            slug,
            placings: WINDOWS.map((window) => this.pickPlacing(view, ladder, window, player)),
          };
        });
        return () => {
          const page: PlayerPage = { name: entries[0].name, games: {}, recentRuns };
          for (const { slug, placings } of games) {
            const byWindow = WINDOWS.map((window, index) => [window, placings[index]()]);
            page.games[slug] = Object.fromEntries(byWindow);
          }
          return accept(page);
        };
      },
      { keep: false },
    );
  }

  private pickPlacing(
    view: View,
    ladder: Ladder,
    window: BoardWindow,
    player: string,
  ): () => Placing | null {
    const period = window === 'all' ? null : periodAround(window, dayOf(this.host.now()));
    const board = ladder.board(period);
    const best = board.bestOf(ladder.players.find(player));
    if (!best) return () => null;

    const ahead = board.player.countAhead(board.table.keyOf(best));
    const rows = view.rows(board, board.player, ahead, ahead + 1);
    const total = board.player.size;
    return () => ({
      period: period?.name ?? null,
      rank: ahead + 1,
      total,
      best: JSON.parse(rows.json())[0],
    });
  }
}

function recentRun(rankings: Rankings, entry: Entry): PlayerPage['recentRuns'][number] {
  const { game, rulesVersion } = entry;
  const key = {
    score: Number(entry.score),
    tieBreak: Number(entry.tieBreak),
    position: Number(entry.position),
  };
  const rank =
    key.score > 0 ? rankings.ladder(game, rulesVersion).allTime.run.countAhead(key) + 1 : null;
  return { game, rulesVersion, rank, ...(entry.listing as unknown as Listing) };
}
