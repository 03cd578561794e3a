import { Injectable } from '@nestjs/common';
import {
  accept,
  accountKey,
  refuse,
  type Answer,
  type AroundQuery,
  type BoardQuery,
  type BoardScope,
  type Document,
} from '#contracts';
import { Clock } from '#runtime';
import { dayOf, resolvePeriod, startOf, type Period } from '../periods';
import { Projector } from '../projection/projector';
import { boardKind } from '../ranking/board-kinds';
import type { Rankings } from '../ranking/rankings';
import type { RankKey } from '../ranking/run-table';
import { parseCursor, printCursor, type Cursor } from './cursor';
import { Printer, type View } from './printer';

/** Pages of boards, and the rows around a player. */
@Injectable()
export class BoardPages {
  constructor(
    private readonly clock: Clock,
    private readonly projector: Projector,
  ) {}

  async boards(queries: BoardQuery[]): Promise<Answer<Document | null>[]> {
    const { rankings } = await this.projector.fresh();
    const now = this.clock.now();
    return Promise.all(
      queries.map(async ({ have, ...query }) => {
        const page = await pageOf(
          rankings,
          query.players ? { ...query, per: 'player' } : query,
          now,
        );
        return page.ok && page.value.etag === have ? accept(null) : page;
      }),
    );
  }

  async around(queries: AroundQuery[]): Promise<Answer<Document>[]> {
    const { rankings } = await this.projector.fresh();
    const now = this.clock.now();
    return Promise.all(queries.map((query) => rowsAround(rankings, query, now)));
  }
}

async function pageOf(
  rankings: Rankings,
  query: BoardQuery,
  now: number,
): Promise<Answer<Document>> {
  const cursor = query.cursor === undefined ? accept(undefined) : parseCursor(query, query.cursor);
  if (!cursor.ok) return cursor;
  const period = resolvePeriod(
    query.window,
    query.period ?? cursor.value?.period ?? undefined,
    now,
  );
  if (!period.ok) return period;

  const printer = Printer.of(rankings);
  const ladder = rankings.ladders.find(query);
  const key = `${period.value?.name} ${JSON.stringify(query)}`;
  const kept = printer.pages.get(key);
  if (kept?.revision === ladder.revision) return accept(kept.document);

  return readView(rankings, query, period.value, now, (view) => {
    const document = printPage(printer, view, query, period.value, cursor.value);
    // Each player has friends of their own, whose pages would only push out those that all share.
    if (!query.players) printer.pages.set(key, { revision: ladder.revision, document });
    return accept(document);
  });
}

async function rowsAround(
  rankings: Rankings,
  query: AroundQuery,
  now: number,
): Promise<Answer<Document>> {
  const period = resolvePeriod(query.window, query.period, now);
  if (!period.ok) return period;
  return readView(rankings, query, period.value, now, (view) => {
    const rank = view.board.rankOfPlayer(rankings.players.find(query.player));
    if (!rank) return refuse('not_found', 'This player has no run on this board.');
    const centred = rank - 1 - ((query.size - 1) >> 1);
    const start = Math.max(0, Math.min(centred, view.board.player.size - query.size));
    return accept(Printer.of(rankings).around(view, start, start + query.size));
  });
}

/** Friends are few, so their board is made for each read from their bests among all players. */
function readView<T>(
  { ladders, runs, players }: Rankings,
  scope: BoardScope,
  period: Period | null,
  now: number,
  use: (view: View) => T,
): Promise<T> {
  const ladder = ladders.find(scope);
  const asked = { ...scope, period, today: dayOf(now) };
  const kind = boardKind(asked, runs, players);
  if (!scope.players) return ladder.read(kind, (board) => use({ board }));

  return ladder.read(boardKind({ ...asked, country: undefined }, runs, players), (everyone) => {
    const board = ladder.newBoard(kind);
    for (const playerId of new Set(scope.players)) {
      const best = everyone.bests.of(players.find(accountKey(playerId)));
      if (best) board.add(best);
    }
    return use({ board, everyone });
  });
}

function printPage(
  printer: Printer,
  view: View,
  query: BoardQuery,
  period: Period | null,
  cursor: Cursor | undefined,
): Document {
  const { game, mode, rulesVersion, per, window, limit } = query;
  const index = view.board[per];
  const total = index.size;
  const place = cursor ? index.countAhead(cursor.key) : 0;
  const [start, end] =
    cursor?.direction === 'prev' ? [Math.max(0, place - limit), place] : [place, place + limit];

  // A page can be empty, if moderators took its rows; its cursors then lead back from where it is.
  const keys = index.slice(start, end).map((slot) => view.board.order.keyOf(slot));
  const towards = (direction: Cursor['direction'], key: RankKey | undefined): string =>
    printCursor(query, { period: period?.name ?? null, direction, key: key ?? cursor!.key });
  const last = keys.at(-1);
  const fields = {
    game,
    mode,
    rulesVersion,
    per,
    window,
    period: period?.name ?? null,
    resetsAt: period && startOf(period.to),
    total,
    nextCursor:
      end < total ? towards('next', last && { ...last, position: last.position + 1 }) : null,
    prevCursor: start > 0 ? towards('prev', keys[0]) : null,
  };
  return printer.page(fields, view, per, start, end);
}
