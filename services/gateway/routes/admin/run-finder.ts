import { Injectable } from '@nestjs/common';
import { isMode } from '#catalogue';
import {
  accountKey,
  LIMITS,
  type RunCriteria,
  type RunFilter,
  type RunPage,
  type RunSearch,
} from '#contracts';
import { Bus } from '#messaging';
import { visibleName } from '#names';
import { orRefuse, Refused } from '../../http/refused';
import { positionIn, requireOneOf } from '../../http/validation';
import { Games } from '../games/games';

const NOTHING: RunPage = { runs: [], total: 0, nextCursor: null, nextBefore: null };
const ID_START = /^[\da-f]{4}[\da-f-]*$/i;

/** The moderators' search. The leaderboard knows submitted runs, and run-ticket unused tickets. */
@Injectable()
export class RunFinder {
  constructor(
    private readonly bus: Bus,
    private readonly games: Games,
  ) {}

  async search(search: RunSearch): Promise<RunPage> {
    const { sort, cursor, before, limit = LIMITS.listItems, ...criteria } = search;
    const filter = await this.filterOf(criteria);
    if (!filter) return NOTHING;
    const { game, status, name, exactName, flag, rescored, ...others } = filter;
    if (status !== 'open' && status !== 'expired') {
      const query = { ...filter, sort, cursor, before, limit };
      return orRefuse(await this.bus.request('leaderboard.search', query));
    }

    // An unused ticket has no name, flag or score to match.
    const scored = (filter.minScore ?? filter.maxScore) !== undefined;
    if (name || exactName || flag || rescored || scored) return NOTHING;
    const query = { game, status, before: positionIn(cursor) ?? before, limit };
    const { runs, nextBefore } = await this.bus.request('run-ticket.unused', query);
    const { mode, player, id = '', from = '', to } = others;
    const matches = runs.filter(
      (run) =>
        run.runId.startsWith(id) &&
        run.createdAt >= from &&
        (!to || run.createdAt < to) &&
        (!mode || run.mode === mode) &&
        (!player || accountKey(run.playerId ?? '') === player),
    );
    return { runs: matches, total: null, nextCursor: nextBefore?.toString() ?? null, nextBefore };
  }

  /** Null if nothing can match, because nobody has the subject or no run the mode. No filter is ever left out. */
  async filterOf(criteria: RunCriteria): Promise<RunFilter | null> {
    const { playerId, subject, name, exactName, id, ...others } = criteria;
    if (criteria.mode?.trim() === '') throw blank('mode');
    await this.games.requireMode(this.games.filter(criteria));
    if (id !== undefined && !ID_START.test(id)) {
      throw new Refused(
        'invalid_request',
        'id must be a run’s id, or its first 4 characters or more',
      );
    }
    if (playerId && subject) requireOneOf(criteria, ['playerId', 'subject']);
    const [account] = subject
      ? await this.bus.request('run-ticket.resolve', [subject])
      : [playerId];
    if (account === null || (criteria.mode && !isMode(criteria.mode))) return null;
    return {
      ...others,
      name: nameFilter('name', name),
      exactName: nameFilter('exactName', exactName),
      player: account && accountKey(account),
      id: id?.toLowerCase(),
    };
  }
}

function nameFilter(field: string, given: string | undefined): string | undefined {
  if (given === undefined) return undefined;
  const name = visibleName(given);
  if (!name) throw blank(field);
  return name;
}

function blank(field: string): Refused {
  return new Refused('invalid_request', `${field} is blank; give it a value, or leave it out`);
}
