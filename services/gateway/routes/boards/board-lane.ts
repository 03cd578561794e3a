import type { IncomingMessage, OutgoingHttpHeaders, ServerResponse } from 'node:http';
import { parse } from 'node:querystring';
import { gzipSync } from 'node:zlib';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { GATEWAY_LIMITS, type AroundQuery } from '#contracts';
import { NeighboursQuery, ScoresQuery } from '#dto';
import { Settings } from '#runtime';
import type { Lane } from '../../admission/admission';
import { Lanes, type LaneReply, type LaneRoute } from '../../admission/lanes';
import { holds, takesGzip, type TaggedBody } from '../../http/replies';
import { readQuery } from '../../http/validation';
import { Games } from '../games/games';
import { AroundUrls } from './around-urls';
import { BoardCache } from './board-cache';
import { Boards, playerOf, type KeyedQuery } from './boards';

const [PAGE, AROUND] = ['/api/scores', '/api/scores/around'];

/** Answers every read of a board's page or of the rows around a player. */
@Injectable()
export class BoardLane {
  /** By URL, since validating a query costs as much as a cached read. */
  private readonly pages = new LRUCache<string, KeyedQuery>({
    max: GATEWAY_LIMITS.rememberedQueries,
  });
  private readonly arounds = new AroundUrls();
  private readonly aroundTeams = new LRUCache<string, AroundQuery>({
    max: GATEWAY_LIMITS.rememberedQueries,
  });
  private readonly cacheControl: string;

  constructor(
    { boardMaxAgeS }: Settings,
    private readonly lanes: Lanes,
    private readonly cache: BoardCache,
    private readonly boards: Boards,
    private readonly games: Games,
  ) {
    this.cacheControl = boardMaxAgeS > 0 ? `public, max-age=${boardMaxAgeS}` : 'no-cache';
  }

  readonly take: Lane = (message, response) => {
    const path = message.method === 'GET' && message.url!.split('?', 1)[0];
    if (path === PAGE) this.page(message, response);
    else if (path === AROUND) this.around(message, response);
    return path === PAGE || path === AROUND;
  };

  page(message: IncomingMessage, response: ServerResponse): void {
    void this.lanes.serve(this.pageRoute, message, response);
  }

  around(message: IncomingMessage, response: ServerResponse): void {
    void this.lanes.serve(this.aroundRoute, message, response);
  }

  private readonly pageRoute: LaneRoute = {
    path: PAGE,
    access: 'reads',
    handle: async ({ raw, share }, headers) => {
      const keyed = this.pageQuery(raw.url!);
      const board = await this.games.ofKnownMode(keyed.query, () =>
        keyed.query.q ? this.boards.search(keyed.query, share) : this.cache.read(keyed),
      );
      const reply = this.unlessHeld(board, raw, headers);
      headers.etag = `W/${board.etag}`;
      headers.vary = 'Accept-Encoding';
      if (!reply.body || !takesGzip(raw.headers['accept-encoding'])) return reply;
      headers['content-encoding'] = 'gzip';
      // A copy, since zlib's result holds on to a whole working buffer.
      return { status: 200, body: (board.zipped ??= Buffer.from(gzipSync(board.body))) };
    },
  };

  /** Its rows are few and have one reader, so they are not compressed. */
  private readonly aroundRoute: LaneRoute = {
    path: AROUND,
    access: 'reads',
    handle: async ({ raw }, headers) =>
      this.unlessHeld(await this.boards.around(this.aroundQuery(raw.url!)), raw, headers),
  };

  private unlessHeld(
    { etag, body }: TaggedBody,
    message: IncomingMessage,
    headers: OutgoingHttpHeaders,
  ): LaneReply {
    headers['cache-control'] = this.cacheControl;
    headers.etag = etag;
    return holds(message.headers['if-none-match'], etag) ? { status: 304 } : { status: 200, body };
  }

  private pageQuery(url: string): KeyedQuery {
    let keyed = this.pages.get(url);
    if (!keyed) {
      keyed = this.boards.pageQuery(readQuery(ScoresQuery, parametersOf(url)));
      if (!keyed.query.players) this.pages.set(url, keyed);
    }
    return keyed;
  }

  private aroundQuery(url: string): AroundQuery {
    const known = this.arounds.queryOf(url) ?? this.aroundTeams.get(url);
    if (known) return known;
    const given = readQuery(NeighboursQuery, parametersOf(url));
    const checked = this.boards.aroundQuery(given);
    if (given.board && given.team && !given.name && !given.playerId) {
      const query = { player: '', ...checked };
      this.aroundTeams.set(url, query);
      return query;
    }
    const player = playerOf(given);
    this.arounds.remember(url, checked);
    return { player, ...checked };
  }
}

function parametersOf(url: string): object {
  return parse(/\?(.*)/s.exec(url)?.[1] ?? '', '&', '=', { maxKeys: 0 });
}
