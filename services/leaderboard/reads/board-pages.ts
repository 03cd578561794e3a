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
import type { Board } from '../ranking/board';
import type { Ladder } from '../ranking/ladder';
import type { RankKey } from '../ranking/run-table';
import { parseCursor, printCursor, type Cursor } from './cursor';
import { Renderer, type View } from './renderer';

const CACHED_PAGES = 200;

type Printer = () => Answer<Document>;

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
    private readonly renderer: Renderer,
  ) {}

  async boards(queries: BoardQuery[]): Promise<Answer<Document | null>[]> {
    const pages = await this.answer(queries, (view, query) => this.pickPage(view, query), true);
    return pages.map((page, index) =>
      page.ok && page.value.etag === queries[index].have ? accept(null) : page,
    );
  }

  around(queries: AroundQuery[]): Promise<Answer<Document>[]> {
    return this.answer(queries, (view, query) => this.pickAround(view, query), false);
  }

  private async answer<Query>(
    queries: Query[],
    pick: (view: View, query: Query) => Printer,
    keep: boolean,
  ): Promise<Answer<Document>[]> {
    await this.projector.freshen();
    return this.renderer.render(
      (view) => {
        const printers = queries.map((query) => pick(view, query));
        return () => printers.map((print) => print());
      },
      { keep },
    );
  }

  private pickPage(view: View, query: BoardQuery): Printer {
    const cursor =
      query.cursor === undefined ? accept(undefined) : parseCursor(query, query.cursor);
    if (!cursor.ok) return () => cursor;
    const period = resolvePeriod(
      query.window,
      query.period ?? cursor.value?.period ?? undefined,
      this.host.now(),
    );
    if (!period.ok) return () => period;

    const ladder = view.rankings.ladder(query.game, query.rulesVersion);
    const { revision } = ladder;
    const cache = this.printed.get(ladder) ?? new LRUCache({ max: CACHED_PAGES });
    this.printed.set(ladder, cache);
    const name = `${query.per} ${period.value?.name} ${query.limit} ${query.cursor}`;
    const kept = cache.get(name);
    if (kept?.revision === revision) return () => accept(kept.document);

    const print = pickRows(view, ladder.board(period.value), query, period.value, cursor.value);
    return () => {
      const document = toDocument(print());
      cache.set(name, { revision, document });
      return accept(document);
    };
  }

  private pickAround(view: View, query: AroundQuery): Printer {
    const period = resolvePeriod(query.window, query.period, this.host.now());
    if (!period.ok) return () => period;
    const ladder = view.rankings.ladder(query.game, query.rulesVersion);
    const board = ladder.board(period.value);
    const best = board.bestOf(ladder.players.find(query.player));
    if (!best) return () => refuse('not_found', 'No player of this name has a run on this board.');

    const total = board.player.size;
    const centred = board.player.countAhead(board.table.keyOf(best)) - ((query.size - 1) >> 1);
    const start = Math.max(0, Math.min(centred, total - query.size));
    const rows = view.rows(board, board.player, start, start + query.size);
    return () => accept(toDocument(`{"scores":${rows.json()},"total":${total}}`));
  }
}

function pickRows(
  view: View,
  board: Board,
  query: BoardQuery,
  period: Period | null,
  cursor: Cursor | undefined,
): () => string {
  const { game, rulesVersion, per, window, limit } = query;
  const index = board[per];
  const total = index.size;
  const place = cursor ? index.countAhead(cursor.key) : 0;
  const [start, end] =
    cursor?.direction === 'prev' ? [Math.max(0, place - limit), place] : [place, place + limit];
  const rows = view.rows(board, index, start, end);
  const podium = view.podium(board);

  // A page can be empty, if moderators took its rows; its cursors then lead back from where it is.
  const keys = rows.slots.map((slot) => board.table.keyOf(slot));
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
  return () => `${fields.slice(0, -1)},"scores":${rows.json()},"podium":${podium.json()}}`;
}

function toDocument(json: string): Document {
  return { etag: `"${hash('sha1', json, 'base64url')}"`, json };
}
