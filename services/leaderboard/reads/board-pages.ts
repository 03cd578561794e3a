import { hash } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { accept, BOARD_LIMITS, LIMITS, liveLimitsOf, refuse } from '#contracts';
import type { Answer, AroundQuery, Board, BoardQuery, BoardScope, Document } from '#contracts';
import { Unavailable } from '#messaging';
import { Clock } from '#runtime';
import { printSlice, type FoundBoard, type View } from '../boards/kind';
import { Projector } from '../projections/projector';
import type { Rankings } from '../projections/rankings';
import { parseCursor, printCursor, type Cursor } from './cursor';
import { matchesOf, wholeBoard, type Listing } from './listing';

/** Pages as last printed, by their board and query. */
type Printed = LRUCache<string, { revision: number; document: Document }>;

const NOT_YET = refuse('unavailable', 'This board is being built.');

/** Pages of any kind of board, and the rows around a player. */
@Injectable()
export class BoardPages {
  private readonly printed = new WeakMap<Rankings, Printed>();

  constructor(
    private readonly clock: Clock,
    private readonly projector: Projector,
  ) {}

  async boards(queries: BoardQuery[]): Promise<Answer<Document | null>[]> {
    const { rankings } = await this.projector.fresh();
    if (!this.printed.has(rankings))
      this.printed.set(rankings, new LRUCache({ max: BOARD_LIMITS.keptPages }));
    return answerEach(queries, async ({ have, promptly: _, ...query }) => {
      if (query.players) query.per = 'player';
      const page = await this.pageOf(rankings, query);
      return page.ok && page.value.etag === have ? accept<Document | null>(null) : page;
    });
  }

  async around(queries: AroundQuery[]): Promise<Answer<Document>[]> {
    const { rankings } = await this.projector.fresh();
    const now = this.clock.now();
    return answerEach(queries, async (query) => {
      const found = rankings.find(query, now);
      return found.ok ? found.value.read((view) => rowsAround(view, query, found.value)) : found;
    });
  }

  private async pageOf(rankings: Rankings, query: BoardQuery): Promise<Answer<Document>> {
    const cursor =
      query.cursor === undefined ? accept(undefined) : parseCursor(query, query.cursor);
    if (!cursor.ok) return cursor;
    const found = rankings.find(query, this.clock.now(), cursor.value?.carried);
    if (!found.ok) return found;

    const board = found.value;
    const printed = this.printed.get(rankings)!;
    // The course is part of it because a round's can change until it opens, while its board is empty.
    const key = JSON.stringify([board.course, board.carried, query]);
    const kept = printed.get(key);
    if (kept?.revision === board.revision()) return accept(kept.document);
    const { q } = query;
    const per = board.per ?? query.per;
    return board.read(async (live) => {
      // A search takes turns with other reads, which may bring a sum up to date or take it away.
      const view = (q && live.frozen?.()) || live;
      const revision = board.revision();
      const podium = printSlice(view, 'player', 0, LIMITS.podiumRows);
      const listing = q
        ? await matchesOf(q, view, per, cursor.value)
        : wholeBoard(view, per, cursor.value);
      const liveLimits =
        query.pace && liveLimitsOf(rankings.catalogue.find(board.course.game) ?? {});
      const document = printPage({ view, listing, podium, liveLimits }, query, board, cursor.value);
      // A player's own friends and searches would only push out the pages that all share.
      if (!query.players && !q) printed.set(key, { revision, document });
      return accept(document);
    });
  }
}

/** A query that asks to be answered `promptly` is refused unless its board is whole already. */
function answerEach<Query extends BoardScope, Value>(
  queries: Query[],
  answer: (query: Query) => Promise<Answer<Value>>,
): Promise<Answer<Value>[]> {
  const late = setImmediate(NOT_YET);
  return Promise.all(
    queries.map((query) => {
      const answered = answer(query).catch(notYet);
      return query.promptly ? Promise.race([answered, late]) : answered;
    }),
  );
}

export function notYet(error: unknown): typeof NOT_YET {
  if (error instanceof Unavailable) return NOT_YET;
  throw error;
}

function rowsAround(view: View, query: AroundQuery, { course }: FoundBoard): Answer<Document> {
  const { player, size } = query;
  if (!player && course.by !== 'team')
    return refuse('invalid_request', 'name is required, or else playerId');
  const rank = view.rankOf(player);
  if (!rank) {
    const what = course.by === 'team' ? 'team has no row' : 'player has no run';
    return refuse('not_found', `This ${what} on this board.`);
  }
  const total = view.rows.player.size;
  const start = Math.max(0, Math.min(rank - 1 - ((size - 1) >> 1), total - size));
  const scores = printSlice(view, 'player', start, start + size);
  return accept(toDocument(`{"scores":[${scores.join()}],"total":${total}}`));
}

interface PageParts extends Pick<Board, 'liveLimits'> {
  view: View;
  listing: Listing;
  podium: string[];
}

function printPage(
  { view, listing, podium, liveLimits }: PageParts,
  query: BoardQuery,
  board: FoundBoard,
  cursor?: Cursor,
): Document {
  const { course, period, carried, per = query.per } = board;
  const { pace, limit } = query;
  const { total, place } = listing;
  const [start, end] =
    cursor?.direction === 'prev' ? [Math.max(0, place - limit), place] : [place, place + limit];

  const rows = listing.slice(start, end);
  const towards = (direction: Cursor['direction']): string => {
    const edge = rows.at(direction === 'next' ? -1 : 0);
    // A page can be empty, if moderators took its rows; its cursors then lead back from where it is.
    if (!edge) return printCursor(query, { ...cursor!, carried, direction });
    const key = view.keyOf?.(edge.row) ?? view.rows[per].order.rows.keyOf(edge.row);
    if (direction === 'next') key.position++;
    return printCursor(query, { carried, direction, key, exact: edge.exact });
  };
  const { game, mode, rulesVersion, ...rest } = course;
  const fields = JSON.stringify({
    ...{ game, mode, rulesVersion, ...rest, pace, liveLimits, per },
    window: period?.window ?? 'all',
    period: period?.name ?? null,
    resetsAt: period?.resetsAt ?? null,
    total,
    nextCursor: end < total ? towards('next') : null,
    prevCursor: start > 0 ? towards('prev') : null,
  });
  const scores = rows.map(({ row, rank }) => view.print(row, rank));
  return toDocument(`${fields.slice(0, -1)},"scores":[${scores}],"podium":[${podium}]}`);
}

function toDocument(json: string): Document {
  return { etag: `"${hash('sha1', json, 'base64url')}"`, json };
}
