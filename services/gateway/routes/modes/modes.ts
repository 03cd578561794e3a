import { Injectable } from '@nestjs/common';
import { isMode, MODE_RULE, ModeData } from '#catalogue';
import {
  COSTS,
  MIB,
  SHARE_LIMITS,
  type Cause,
  type FoundMode,
  type Mode,
  type ModeList,
  type ModeQuery,
  type ModeRef,
  type ModeSummary,
} from '#contracts';
import type { Game } from '#games';
import { Bus } from '#messaging';
import { ASK_ONCE, FairQueue } from '../../admission/fair-queue';
import type { Share } from '../../admission/share';
import { orRefuse, quote, Refused } from '../../http/refused';
import { compress, compressed, type CustomReply } from '../../http/replies';
import { positionIn } from '../../http/validation';
import { commandIdOf, type ActRequest } from '../admin/act';

const FOR_GOOD = 'public, max-age=31536000, immutable';

/** A game's modes, which run-ticket keeps. */
@Injectable()
export class Modes {
  constructor(
    private readonly bus: Bus,
    private readonly modeData: ModeData,
    private readonly queue: FairQueue,
  ) {}

  /** A search reads every name, so its client pays for the time. */
  async list(game: Game, { cursor, mode, ...query }: ModeQuery, share: Share): Promise<ModeList> {
    if (mode !== undefined) {
      const found = await this.find(game.slug, mode);
      const modes = found ? [{ mode, name: found.name, retired: found.retired }] : [];
      return { modes, nextCursor: null };
    }
    const asked = { ...query, game: game.slug, after: positionIn(cursor) };
    return this.queue.runTimed({ kind: 'searches', share, costMs: COSTS.searchMs }, () =>
      this.bus.request('run-ticket.list-modes', asked, ASK_ONCE),
    );
  }

  async get({ slug: game }: Game, mode: string, share: Share): Promise<CustomReply> {
    const found = await this.find(game, mode);
    if (!found) throw new Refused('not_found', `${game} has no mode ${quote(mode)}`);
    const { name, hash, published } = found;
    const body: Mode = { game, mode, name, data: hash && (await this.modeData.get(hash)) };
    const copy = await compress(body);
    // By its plain size, since large data may compress to a reply that costs nothing.
    const bytes = copy.plain.length;
    if (bytes > SHARE_LIMITS.largeBytes) share.work.charge((bytes / MIB) * COSTS.logMsPerMib);
    return compressed(copy, published ? FOR_GOOD : 'no-cache');
  }

  async publish(
    game: Game,
    mode: string,
    given: { name?: string; json?: string },
    request: ActRequest,
  ): Promise<ModeSummary & { created: boolean }> {
    const command = caused({ ...given, ...refOf(game, mode) }, 'publish', request);
    return orRefuse(await this.bus.request('run-ticket.publish-mode', command));
  }

  async retire(game: Game, mode: string, request: ActRequest): Promise<ModeSummary> {
    const command = caused(refOf(game, mode), 'retire', request);
    const { name, retired } = orRefuse(await this.bus.request('run-ticket.retire-mode', command));
    return { mode, name, retired };
  }

  private async find(game: string, mode: string): Promise<FoundMode | null> {
    if (!isMode(mode)) return null;
    return (await this.bus.request('run-ticket.find-modes', [{ game, mode }]))[0];
  }
}

function caused<T extends object>(asked: T, action: string, request: ActRequest): T & Cause {
  return {
    ...asked,
    commandId: commandIdOf(request, [action, asked]),
    requestId: request.requestId,
  };
}

function refOf({ slug, modes }: Game, mode: string): ModeRef {
  if (!modes)
    throw new Refused(
      'invalid_request',
      `${slug} has no modes; its definition needs \`modes\`, even an empty list`,
    );
  if (!isMode(mode)) throw new Refused('invalid_request', `mode must be ${MODE_RULE}`);
  if (/^\.\.?$/.test(mode))
    throw new Refused('invalid_request', 'mode cannot be . or .., which clients drop from a URL');
  return { game: slug, mode };
}
