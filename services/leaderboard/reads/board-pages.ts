import { hash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import {
  accept,
  refuse,
  type Answer,
  type AroundQuery,
  type BoardQuery,
  type Document,
} from '#contracts';
import { Host } from '#runtime';
import { resolvePeriod, startOf, type Period } from '../periods';
import { Projector } from '../projection/projector';
import type { Ladder } from '../ranking/ladder';
import type { RankKey } from '../ranking/run-table';
import { parseCursor, printCursor, type Cursor } from './cursor';

const CACHED_PAGES = 200;

@Injectable()
export class BoardPages {
  /** Pages as last printed. They go with their ladder when the rankings are reloaded. */
  private readonly printed = new WeakMap<
    Ladder,
    LRUCache<string, { revision: number; document: Document }>
  >();

  constructor(
    private readonly host: Host,
    private readonly projector: Projector,
  ) {}

  async boards(queries: BoardQuery[]): Promise<Answer<Document | null>[]> {
    await this.projector.freshen();
    return queries.map((query) => {
      const page = this.page(query);
      return page.ok && page.value.etag === query.have ? accept(null) : page;
    });
  }

  async around(queries: AroundQuery[]): Promise<Answer<Document>[]> {
    await this.projector.freshen();
    return queries.map((query) => this.rowsAround(query));
  }

  private page(query: BoardQuery): Answer<Document> {
    const cursor =
      query.cursor === undefined ? accept(undefined) : parseCursor(query, query.cursor);
    if (!cursor.ok) return cursor;
    const period = resolvePeriod(
      query.window,
      query.period ?? cursor.value?.period ?? undefined,
      this.host.now(),
    );
    if (!period.ok) return period;

    const ladder = this.projector.rankings.ladder(query.game, query.rulesVersion);
    const cache = this.printed.get(ladder) ?? new LRUCache({ max: CACHED_PAGES });
    this.printed.set(ladder, cache);
    const name = `${query.per} ${period.value?.name} ${query.limit} ${query.cursor}`;
    const kept = cache.get(name);
    if (kept?.revision === ladder.revision) return accept(kept.document);

    const document = toDocument(printPage(ladder, query, period.value, cursor.value));
    cache.set(name, { revision: ladder.revision, document });
    return accept(document);
  }

  private rowsAround(query: AroundQuery): Answer<Document> {
    const period = resolvePeriod(query.window, query.period, this.host.now());
    if (!period.ok) return period;
    const ladder = this.projector.rankings.ladder(query.game, query.rulesVersion);
    const board = ladder.board(period.value);
    const rank = board.rankOfPlayer(ladder.players.find(query.player));
    if (!rank) return refuse('not_found', 'No player of this name has a run on this board.');

    const total = board.player.size;
    const centred = rank - 1 - ((query.size - 1) >> 1);
    const start = Math.max(0, Math.min(centred, total - query.size));
    const scores = ladder.print(board.player, start, start + query.size);
    return accept(toDocument(`{"scores":${scores},"total":${total}}`));
  }
}

function printPage(
  ladder: Ladder,
  query: BoardQuery,
  period: Period | null,
  cursor: Cursor | undefined,
): string {
  const { game, rulesVersion, per, window, limit } = query;
  const board = ladder.board(period);
  const index = board[per];
  const total = index.size;
  const place = cursor ? index.countAhead(cursor.key) : 0;
  const [start, end] =
    cursor?.direction === 'prev' ? [Math.max(0, place - limit), place] : [place, place + limit];

  // A page can be empty, if moderators took its rows; its cursors then lead back from where it is.
  const keys = index.slice(start, end).map((slot) => ladder.table.keyOf(slot));
  const towards = (direction: Cursor['direction'], key: RankKey | undefined): string =>
    printCursor(query, { period: period?.name ?? null, direction, key: key ?? cursor!.key });
  const last = keys.at(-1);
  const fields = JSON.stringify({
    game,
    rulesVersion,
    per,
    window,
    period: period?.name ?? null,
    resetsAt: period && startOf(period.to),
    total,
    nextCursor:
      end < total ? towards('next', last && { ...last, position: last.position + 1 }) : null,
    prevCursor: start > 0 ? towards('prev', keys[0]) : null,
  });
  return `${fields.slice(0, -1)},"scores":${ladder.print(index, start, end)},"podium":${ladder.printPodium(board)}}`;
}

function toDocument(json: string): Document {
  return { etag: `"${hash('sha1', json, 'base64url')}"`, json };
}
