import type { BOARD_LIMITS, BoardScope } from '#contracts';
import { countryNumber, type Facts } from '../facts';
import type { Period } from '../periods';
import type { RunTable } from './run-table';

/** Filtered boards compete for memory only with others of their group. */
export type Group = keyof typeof BOARD_LIMITS.keptBoards;

/** Which of a ladder's runs are on a board. Their order is the ladder's. */
export interface Filter {
  /** The same for all filters that admit the same runs. */
  key: string;
  admits(row: number): boolean;
  group: Group;
  /** Set if a player's move to or from this country changes what it admits. */
  country?: number;
}

/** What a reader has asked for. `today` is by the game's calendar. */
export type Asked = Partial<Omit<BoardScope, 'period'>> & { period?: Period | null; today: number };

/** Each gives nothing unless it was asked for. A new filter is one more of these. */
const FILTERS: ((asked: Asked, runs: RunTable, facts: Facts) => Filter | undefined)[] = [
  ({ pace }, runs) => pace && { key: pace, admits: (row) => runs.live[row] === 1, group: pace },

  ({ period, today }, runs) => {
    if (!period) return undefined;
    const holds = (day: number): boolean => day >= period.from && day < period.to;
    const group = holds(today) ? period.window : 'past';
    return { key: `${period.window} ${period.name}`, admits: (row) => holds(runs.day[row]), group };
  },

  ({ country: key }, runs, facts) => {
    if (!key) return undefined;
    const country = countryNumber(key);
    const admits = (row: number): boolean => facts.countryOf(runs.player[row]) === country;
    return { key, admits, group: 'country', country };
  },

  ({ team: name }, runs, facts) => {
    if (!name) return undefined;
    // All teams that are not known share one empty board.
    const team = facts.teams.find(name) || -1;
    return { key: `team ${team}`, admits: (row) => runs.team[row] === team, group: 'team' };
  },
];

/** All the filters that were asked for, as one; undefined if there are none. */
export function filterFor(asked: Asked, runs: RunTable, facts: Facts): Filter | undefined {
  const filters = FILTERS.flatMap((filter) => filter(asked, runs, facts) ?? []);
  return filters.length === 0 ? undefined : filters.reduce(both);
}

function both(first: Filter, second: Filter): Filter {
  return {
    key: `${first.key} ${second.key}`,
    admits: (row) => first.admits(row) && second.admits(row),
    group: first.group === 'past' ? 'past' : second.group,
    country: first.country ?? second.country,
  };
}
