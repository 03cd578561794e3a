import type { IncomingMessage, OutgoingHttpHeaders, ServerResponse } from 'node:http';
import { parse } from 'node:querystring';
import { gzipSync } from 'node:zlib';
import proxyAddress from '@fastify/proxy-addr';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { GATEWAY_LIMITS, type AroundQuery, type Problem } from '#contracts';
import { NeighboursQuery, ScoresQuery } from '#dto';
import { Lifecycle, Log, Settings } from '#runtime';
import type { Applicant } from '../../admission/access';
import { tooBusy, type Lane } from '../../admission/admission';
import { Gatekeeper } from '../../admission/gatekeeper';
import { NO_LIMITS, Share } from '../../admission/share';
import { trustIn, type Trust } from '../../http/client-address';
import { CORS_HEADERS } from '../../http/cors';
import { Observation } from '../../http/observation';
import { refusalFor, replyTo } from '../../http/problem';
import type { Refused } from '../../http/refused';
import { holds, JSON_TYPE, takesGzip, type TaggedBody } from '../../http/replies';
import { requestIdOf } from '../../http/request-id';
import { readQuery } from '../../http/validation';
import { AroundUrls } from './around-urls';
import { BoardCache } from './board-cache';
import { Boards, playerOf, type KeyedQuery } from './boards';

declare module 'http' {
  interface IncomingMessage {
    /** Of a request that the lane has let in, if there are limits. */
    share?: Share;
  }
}

const [PAGE, AROUND] = ['/api/scores', '/api/scores/around'];
const EVERYONES_SHARE = new Share('everyone', NO_LIMITS);

/**
 * Answers every read of a board's page or of the rows around a player. They are the commonest
 * requests of all, and Fastify and Nest would add a third to their cost, so it works on Node's own objects.
 */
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
  private readonly isTrusted: Trust;

  constructor(
    private readonly settings: Settings,
    private readonly gatekeeper: Gatekeeper,
    private readonly cache: BoardCache,
    private readonly boards: Boards,
    private readonly observation: Observation,
    private readonly lifecycle: Lifecycle,
    private readonly log: Log,
  ) {
    const { boardMaxAgeS, trustedProxies } = settings;
    this.cacheControl = boardMaxAgeS > 0 ? `public, max-age=${boardMaxAgeS}` : 'no-cache';
    this.isTrusted = trustIn(trustedProxies);
  }

  readonly take: Lane = (message, response) => {
    const path = message.method === 'GET' && message.url!.split('?', 1)[0];
    if (path === PAGE) this.page(message, response);
    else if (path === AROUND) this.around(message, response);
    return path === PAGE || path === AROUND;
  };

  page(message: IncomingMessage, response: ServerResponse): void {
    void this.answer(PAGE, message, response, (url) => {
      const keyed = this.pageQuery(url);
      return this.boards.ofKnownMode(keyed.query, () =>
        keyed.query.q
          ? this.boards.search(keyed.query, message.share ?? EVERYONES_SHARE)
          : this.cache.read(keyed),
      );
    });
  }

  around(message: IncomingMessage, response: ServerResponse): void {
    void this.answer(AROUND, message, response, (url) => this.boards.around(this.aroundQuery(url)));
  }

  private async answer(
    route: string,
    message: IncomingMessage,
    response: ServerResponse,
    read: (url: string) => Promise<TaggedBody>,
  ): Promise<void> {
    const startedAt = performance.now();
    const requestId = requestIdOf(message);
    const headers: OutgoingHttpHeaders = {
      'x-request-id': requestId,
      'cache-control': this.cacheControl,
      'x-content-type-options': 'nosniff',
      'access-control-allow-origin': CORS_HEADERS['access-control-allow-origin'],
      'access-control-expose-headers': CORS_HEADERS['access-control-expose-headers'],
    };
    let status: number, body: TaggedBody['body'] | undefined, refusal: Problem | undefined;
    try {
      const verdict = this.admit(message, requestId, headers);
      const refused = verdict instanceof Promise ? await verdict : verdict;
      if (refused) throw refused;
      const board = await read(message.url!);
      // The rows around a player are few, and have one reader.
      const isShared = route === PAGE;
      headers.etag = isShared ? `W/${board.etag}` : board.etag;
      if (isShared) headers.vary = 'Accept-Encoding';
      status = holds(message.headers['if-none-match'], board.etag) ? 304 : 200;
      if (status === 200) [body, headers['content-type']] = [board.body, JSON_TYPE];
      if (body && isShared && takesGzip(message.headers['accept-encoding'])) {
        // A copy, since zlib's result holds on to a whole working buffer.
        body = board.zipped ??= Buffer.from(gzipSync(body));
        headers['content-encoding'] = 'gzip';
      }
    } catch (error) {
      const reply = replyTo(refusalFor(error, requestId, this.log));
      Object.assign(headers, reply.headers, { 'cache-control': 'no-store' });
      [refusal, status, body] = [reply.body, reply.body.status, JSON.stringify(reply.body)];
    }
    if (body) headers['content-length'] = Buffer.byteLength(body);
    if (this.lifecycle.stopping) headers.connection = 'close';
    response.writeHead(status, headers).end(body);
    const ms = performance.now() - startedAt;
    this.observation.record({ method: message.method!, route, status, ms, requestId, refusal });
  }

  private admit(
    message: IncomingMessage,
    id: string,
    replyHeaders: OutgoingHttpHeaders,
  ): Refused | undefined | Promise<Refused | undefined> {
    const { headers, socket, isTooLate } = message;
    if (isTooLate) return tooBusy();
    if (!this.settings.rateLimit && !headers['x-api-key']) return undefined;
    const ip = proxyAddress(message, this.isTrusted);
    // prettier-ignore
    const applicant: Applicant = { access: 'reads', id, method: 'GET', headers, params: {}, ip, socket };
    const verdict = this.gatekeeper.check(applicant, {
      headers: (more) => Object.assign(replyHeaders, more),
    });
    message.share = applicant.share;
    return verdict;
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
