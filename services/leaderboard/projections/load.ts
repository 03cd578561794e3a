import type { Catalogue } from '#catalogue';
import { BOARD_LIMITS } from '#contracts';
import type { SnapshotQuery } from '#postgres';
import type { Change } from '../boards/changes';
import type { Facts } from '../boards/facts';
import { BulkLoad } from '../boards/runs/bulk-load';
import type { StoredPodium } from '../boards/runs/podiums';
import { nextSlice } from '../index/index';
import { Rankings } from './rankings';
import { readSnapshot, writeSnapshot, type SnapshotEntry } from './snapshot';

const { accountsPerLoad, snapshotsPerLoad } = BOARD_LIMITS;

/** These rows are few, so memory takes them as it takes any change. */
type AsChanges = [Change['action'], Change['table'], columns: string, rest: string];
const AS_CHANGES: AsChanges[] = [
  ['store', 'bans', 'player, position', ''],
  ['update', 'entries', 'position, disqualified, approved', 'AND (disqualified OR approved)'],
  ['store', 'competition_changes', 'position, change', 'ORDER BY position'],
];
const SUMS: AsChanges = [
  'store',
  'summed_boards',
  'slug, position, definition',
  'ORDER BY position',
];
const ERASED = 'SELECT unnest(positions) AS position FROM leaderboard.erased';
const ACCOUNTS = `
  SELECT player, name, country, team FROM leaderboard.accounts
  WHERE generation = $1 AND player > $2 ORDER BY player LIMIT ${accountsPerLoad}`;
const PODIUMS = `
  SELECT game, rules_version AS "rulesVersion", mode, time_window AS "timeWindow", period,
    string_agg(concat_ws(' ', place, run_id, score, position), ' ' ORDER BY place) AS places
  FROM leaderboard.podiums WHERE game = ANY ($1) GROUP BY 1, 2, 3, 4, 5`;
const SNAPSHOTS = `
  SELECT first_position AS first, bytes FROM leaderboard.snapshots
  WHERE generation = $1 AND first_position > $2 ORDER BY first_position LIMIT ${snapshotsPerLoad}`;
const ENTRIES = 'SELECT leaderboard.snapshot_entries($1, $2) AS entries';

/** Reads a generation into memory. `query` must see it as it was at its checkpoint. */
export async function loadRankings(
  query: SnapshotQuery,
  catalogue: Catalogue,
  { id, checkpoint }: { id: number; checkpoint: number },
): Promise<Rankings> {
  const rankings = new Rankings(catalogue);
  const { facts, ordinary, rounds } = rankings;
  const podiums = await storedPodiums(query, catalogue);
  const applyRows = async ([action, table, columns, rest]: AsChanges): Promise<void> => {
    const text = `SELECT ${columns} FROM leaderboard.${table} WHERE generation = $1 ${rest}`;
    for (const row of await query(text, id)) await rankings.apply({ action, table, row } as Change);
  };
  for (const rows of AS_CHANGES) await applyRows(rows);
  for (const { position } of await query<{ position: number }>(ERASED)) facts.erased.add(position);

  // Just after a rebuild the planner has no statistics, and would sort or scan for each page.
  await query('SET LOCAL enable_seqscan = off; SET LOCAL enable_sort = off; SET LOCAL jit = off');
  await loadAccounts(query, id, facts);
  // A run takes at least two positions of the log.
  ordinary.runs.grow(Math.ceil(checkpoint / 2));
  const loads = [
    new BulkLoad(ordinary, (row) => ordinary.podiums.added(row)),
    new BulkLoad(rounds),
  ];
  await loadRuns(query, id, loads);
  for (const load of loads) await load.finish();
  await ordinary.podiums.compareWith(podiums);
  // They are built while the other boards are served.
  await applyRows(SUMS);
  return rankings;
}

export const storedPodiums = (
  query: SnapshotQuery,
  { games }: Catalogue,
): Promise<StoredPodium[]> =>
  query<StoredPodium>(
    PODIUMS,
    games.map(({ slug }) => slug),
  );

async function loadAccounts(query: SnapshotQuery, id: number, facts: Facts): Promise<void> {
  type Account = { player: string; name: string; country: string | null; team: string | null };
  for (let after: string | undefined = ''; after !== undefined;) {
    const accounts: Account[] = await query<Account>(ACCOUNTS, id, after);
    for (const { player: key, name, country, team } of accounts) {
      const player = facts.players.intern(key);
      facts.names.set(player, name);
      facts.setCountry(player, country);
      facts.setTeam(player, team);
    }
    after = accounts.at(-1)?.player;
  }
}

async function loadRuns(query: SnapshotQuery, id: number, loads: BulkLoad[]): Promise<void> {
  type Stored = { first: number; bytes: Buffer | null };
  const makeAnew = async (first: number): Promise<Buffer> =>
    writeSnapshot((await query<{ entries: SnapshotEntry[] }>(ENTRIES, id, first))[0].entries);
  const takeIn = async (page: Stored[]): Promise<void> => {
    for (const { first, bytes } of page) {
      readSnapshot(bytes ?? (await makeAnew(first)), loads);
      // After a rebuild the old boards are still being served.
      await nextSlice();
    }
  };

  let page = await query<Stored>(SNAPSHOTS, id, -1);
  // Postgres reads the next ones while these are taken in.
  while (page.length > 0)
    [page] = await Promise.all([query<Stored>(SNAPSHOTS, id, page.at(-1)!.first), takeIn(page)]);
}
