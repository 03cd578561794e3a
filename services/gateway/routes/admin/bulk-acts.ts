import { Injectable } from '@nestjs/common';
import {
  LIMITS,
  type BulkAct,
  type BulkReceipt,
  type Grounds,
  type ModerationReceipt,
  type ReplyOf,
  type RunFilter,
} from '#contracts';
import { Bus } from '#messaging';
import { orRefuse, Refused } from '../../http/refused';
import { requireOneOf } from '../../http/validation';
import type { ActRequest } from './act';
import { Moderator, type Act } from './moderator';
import { RunFinder } from './run-finder';

type Matches = Extract<ReplyOf<'leaderboard.matches'>, { ok: true }>['value'];

/** One reason for many runs or players, recorded all or nothing and undone as one. */
@Injectable()
export class BulkActs {
  constructor(
    private readonly bus: Bus,
    private readonly finder: RunFinder,
    private readonly moderator: Moderator,
  ) {}

  async carryOut(bulk: BulkAct, request: ActRequest): Promise<BulkReceipt> {
    requireOneOf(bulk, ['search', 'runIds']);
    const aim = async (): Promise<Act> => {
      const { runIds, ...reach } = await this.matches(bulk);
      if (reach.namelessRuns && runIds.length === 0) {
        throw new Refused(
          'invalid_request',
          'Only nameless runs match, and a ban of their name would lock out everyone who gives none. Disqualify them instead',
        );
      }
      return { action: 'bulk', act: bulk.action, runIds, reach };
    };
    const asked = [bulk.action, bulk.search, bulk.runIds, ...(bulk.exceptRunIds ?? [])];
    return (await this.moderator.carryOut({ asked, aim }, bulk, request)) as BulkReceipt;
  }

  undo(bulkId: string, grounds: Grounds, request: ActRequest): Promise<ModerationReceipt> {
    return this.moderator.carryOut({ action: 'undo-bulk', bulkId }, grounds, request);
  }

  private async matches(bulk: BulkAct): Promise<Matches> {
    const { action, search, runIds = [], exceptRunIds } = bulk;
    const filter = search ? await this.finder.filterOf(search) : { runIds: [...runIds] };
    if (!filter || filter.runIds?.length === 0) return { runIds: [], runs: 0, players: 0 };
    requireNarrow(filter);
    const per = action === 'ban' ? 'player' : 'run';
    const query = { filter: { ...filter, exceptRunIds }, per, most: LIMITS.bulkItems } as const;
    return orRefuse(await this.bus.request('leaderboard.matches', query));
  }
}

function requireNarrow(filter: RunFilter): void {
  // A form that was left blank must not ban everyone.
  if (!Object.values(filter).some((value) => value !== undefined)) {
    throw new Refused('invalid_request', 'search is empty, and so would match every run');
  }
  if (filter.status === 'open' || filter.status === 'expired') {
    throw new Refused('invalid_request', 'status must be that of a submitted run');
  }
}
