import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import {
  accountKey,
  COSTS,
  DOWNLOAD_LIMITS,
  LIMITS,
  SHARE_LIMITS,
  type AccountCommand,
  type Bests,
  type BestsQuery,
  type BodyOf,
  type Cause,
  type Guest,
  type GuestToken,
  type Me,
  type MyRuns,
  type MyRunsQuery,
  type NewGuest,
  type NewToken,
  type ProfileChange,
} from '#contracts';
import { Bus } from '#messaging';
import { undisguised, visibleName } from '#names';
import { Log, Settings } from '#runtime';
import { ASK_ONCE, FairQueue } from '../../admission/fair-queue';
import type { Share } from '../../admission/share';
import { guestToken, newSecret, playerIdFrom, readGuestToken } from '../../auth/guest-token';
import { SignIn } from '../../auth/sign-in';
import { orRefuse, Refused } from '../../http/refused';
import { download, type CustomReply } from '../../http/replies';
import { positionIn } from '../../http/validation';
import { Games, requireRules } from '../games/games';

/** What players do with their own accounts. */
@Injectable()
export class Accounts {
  constructor(
    private readonly bus: Bus,
    private readonly queue: FairQueue,
    private readonly games: Games,
    private readonly signIn: SignIn,
    private readonly settings: Settings,
    private readonly log: Log,
  ) {}

  async createGuest(asked: NewGuest, requestId: string): Promise<Guest> {
    const { name, country, secret = newSecret() } = asked;
    if (!this.settings.guestAccounts) {
      throw new Refused('forbidden', 'This server makes no guest accounts');
    }
    const playerId = playerIdFrom(secret);
    const { token, tokenHash } = guestToken(playerId, secret);
    const profile = { name: requireVisible(name), country, tokenHash };
    const guest = await this.send({
      action: 'register',
      ...cause(playerId, requestId),
      ...profile,
    });
    return { playerId, name: guest.name, token };
  }

  update({ playerId }: Me, { name, country }: ProfileChange, requestId: string): Promise<Me> {
    const change = { name: name === undefined ? name : requireVisible(name), country };
    return this.send({ action: 'update', ...cause(playerId, requestId), ...change });
  }

  async replaceToken(old: string, { secret }: NewToken, requestId: string): Promise<GuestToken> {
    const guest = readGuestToken(old);
    if (!guest) {
      await this.signIn.playerOf(old, requestId);
      throw new Refused('forbidden', 'This player’s tokens come from the studio');
    }
    const { playerId, tokenHash: replaces } = guest;
    const { token, tokenHash } = guestToken(playerId, secret ?? newSecret());
    await this.send({
      action: 'replace-token',
      ...cause(playerId, requestId),
      tokenHash,
      replaces,
    });
    return { token };
  }

  async runs({ playerId }: Me, query: MyRunsQuery): Promise<MyRuns> {
    const { game, mode } = this.games.filter(query);
    const page = { before: positionIn(query.cursor), limit: query.limit ?? LIMITS.recentRuns };
    const request = { player: accountKey(playerId), game, mode, ...page };
    await this.games.requireMode(request);
    const { runs, nextBefore } = await this.bus.request('leaderboard.player-runs', request);
    return { runs, nextCursor: nextBefore === null ? null : String(nextBefore) };
  }

  /** Fetched in pages, since the bests of 10,000 modes do not fit one message. */
  async bests({ playerId }: Me, query: BestsQuery, share: Share): Promise<Bests> {
    const game = this.games.require(query.game);
    requireRules(game, query.rulesVersion);
    const course = { game: game.slug, rulesVersion: query.rulesVersion ?? game.rulesVersion };
    await share.afford((game.modes?.length ?? 0) * COSTS.modeMs);
    const bests: Bests['bests'] = [];
    for (let from: number | null = 0; from !== null;) {
      const request: BestsRequest = { player: accountKey(playerId), ...course, from };
      const page = await this.bus.request('leaderboard.bests', request);
      bests.push(...page.bests);
      from = page.next;
    }
    return { ...course, bests };
  }

  export(player: Me, share: Share): Promise<CustomReply> {
    const pieces = this.exportPieces(player, share);
    const fileName = `player-${player.playerId}.json`;
    return download({ mediaType: 'application/json', fileName, pieces }, this.log);
  }

  /** A `PlayerExport`, in pieces: with its logs it may be larger than the gateway's memory. */
  private async *exportPieces(player: Me, share: Share): AsyncGenerator<string> {
    let opening = `{"player":${JSON.stringify(player)},"events":[`;
    for (let after = 0; ; opening = '') {
      const patienceMs = opening ? SHARE_LIMITS.patienceMs : DOWNLOAD_LIMITS.pagePatienceMs;
      const job = { kind: 'exports', share, costMs: COSTS.exportPageMs, patienceMs } as const;
      const page = { playerId: player.playerId, after };
      const events = await this.queue.runTimed(job, () =>
        this.bus.request('run-ticket.player-events', page, ASK_ONCE),
      );
      if (events?.length === 0) return yield `${opening}]}`;
      // White space keeps the connection alive meanwhile.
      yield opening + (events ? (after ? ',' : '') + JSON.stringify(events).slice(1, -1) : ' ');
      after = events?.at(-1)!.position ?? after;
    }
  }

  private async send(command: AccountCommand): Promise<Me> {
    return orRefuse(await this.bus.request('run-ticket.account', command));
  }
}

/** An account may be erased just after its token was checked. That gets 401, as any later request would. */
export function signedOutIfErased(error: unknown): never {
  const erased = error instanceof Refused && error.code === 'not_found';
  throw erased ? new Refused('unauthorized', 'This token’s account has been erased') : error;
}

type BestsRequest = BodyOf<'leaderboard.bests'>;

function cause(playerId: string, requestId: string): Cause & { playerId: string } {
  return { playerId, requestId, commandId: randomUUID() };
}

function requireVisible(given: string): string {
  const name = visibleName(given);
  if (name && undisguised(name)) return name;
  throw new Refused('invalid_request', 'name is blank');
}
