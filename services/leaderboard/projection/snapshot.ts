import type { Catalogue } from '#catalogue';
import { BOARD_LIMITS } from '#contracts';
import type { SnapshotQuery } from '#postgres';
import type { CompetitionChange } from '../ranking/competitions';
import type { Entered } from '../ranking/ladders';
import type { StoredPodium } from '../ranking/podiums';
import { Rankings } from '../ranking/rankings';

const { positionsPerLoad } = BOARD_LIMITS;

const BANS = 'SELECT player, position FROM leaderboard.bans WHERE generation = $1';
const MODERATED = `
  SELECT position, disqualified, approved FROM leaderboard.entries
  WHERE generation = $1 AND (disqualified OR approved)`;
const COMPETITIONS =
  'SELECT change FROM leaderboard.competition_changes WHERE generation = $1 ORDER BY position';
const ERASED = 'SELECT position FROM leaderboard.erased';
const ACCOUNTS = `
  SELECT player, name, country FROM leaderboard.accounts
  WHERE generation = $1 AND player > $2 ORDER BY player LIMIT ${positionsPerLoad}`;
const PODIUMS = `
  SELECT game, rules_version AS "rulesVersion", mode, period,
    string_agg(concat_ws(' ', place, run_id, score), ' ' ORDER BY place) AS places
  FROM leaderboard.podiums WHERE game = ANY ($1) GROUP BY 1, 2, 3, 4`;

// Column by column, as the driver takes three times as long over rows. No value holds a line break.
const ENTRIES = `
  SELECT pace IS NOT NULL AS live,
    json_strip_nulls(json_build_object(
      'game', game, 'rulesVersion', rules_version, 'mode', mode, 'competition', competition,
      'round', round, 'sharedSeed', shared_seed, 'unplaced', unplaced)) AS entered,
    string_agg(score::text, E'\\n') AS scores,
    string_agg(tie_break::text, E'\\n') AS "tieBreaks",
    string_agg(position::text, E'\\n') AS positions,
    string_agg((date_part('epoch', submitted_at) * 1000)::bigint::text, E'\\n') AS times,
    string_agg(run_id::text, E'\\n') AS ids,
    string_agg(name, E'\\n') AS names,
    string_agg(player, E'\\n') AS players,
    string_agg(details::text, E'\\n') AS details
  FROM leaderboard.entries
  WHERE generation = $1 AND position > $2 AND position <= $2 + ${positionsPerLoad}
    AND status = 'verified' AND listed
  GROUP BY game, rules_version, mode, competition, round, shared_seed, unplaced, pace`;

type Column =
  'scores' | 'tieBreaks' | 'positions' | 'times' | 'ids' | 'names' | 'players' | 'details';
type Columns = Record<Column, string> & { entered: Entered; live: boolean };
type Positioned = { position: number };
type Moderated = Positioned & { disqualified: boolean; approved: boolean };

/** Reads a generation into memory. `query` must see it as it was at its checkpoint. */
export async function loadRankings(
  query: SnapshotQuery,
  catalogue: Catalogue,
  { id, checkpoint }: { id: number; checkpoint: number },
): Promise<Rankings> {
  const rankings = new Rankings(catalogue);
  const slugs = catalogue.games.map(({ slug }) => slug);
  const podiums = await query<StoredPodium>(PODIUMS, slugs);
  for (const { player, position } of await query<Positioned & { player: string }>(BANS, id))
    rankings.bans.set(player, position);
  for (const { position, disqualified, approved } of await query<Moderated>(MODERATED, id)) {
    if (disqualified) rankings.disqualified.add(position);
    if (approved) rankings.approved.add(position);
  }
  for (const { change } of await query<{ change: CompetitionChange }>(COMPETITIONS, id))
    rankings.competitions.apply(change);
  for (const { position } of await query<Positioned>(ERASED)) rankings.erased.add(position);

  // Just after a rebuild the planner has no statistics, and would sort or scan for each page.
  await query('SET LOCAL enable_seqscan = off; SET LOCAL enable_sort = off; SET LOCAL jit = off');
  await loadAccounts(query, id, rankings);
  let next = query<Columns>(ENTRIES, id, 0);
  for (let after = 0; after < checkpoint;) {
    const courses = await next;
    // Postgres reads the next page while this one is taken in.
    next = query<Columns>(ENTRIES, id, (after += positionsPerLoad));
    for (const columns of courses) stage(rankings, columns);
  }
  await next;
  await rankings.listStaged();
  await rankings.podiums.compareWith(podiums);
  return rankings;
}

async function loadAccounts(
  query: SnapshotQuery,
  id: number,
  { players }: Rankings,
): Promise<void> {
  type Account = { player: string; name: string; country: string | null };
  for (let after: string | undefined = ''; after !== undefined;) {
    const accounts: Account[] = await query<Account>(ACCOUNTS, id, after);
    for (const { player: key, name, country } of accounts) {
      const player = players.intern(key);
      players.names.set(player, name);
      players.setCountry(player, country);
    }
    after = accounts.at(-1)?.player;
  }
}

function stage(rankings: Rankings, { entered, live, ...columns }: Columns): void {
  const { scores, tieBreaks, positions, times, ids, names, players, details } = Object.fromEntries(
    Object.entries(columns).map(([column, text]) => [column, text.split('\n')]),
  );
  const runs = ids.map((runId, row) => ({
    score: Number(scores[row]),
    tieBreak: Number(tieBreaks[row]),
    position: Number(positions[row]),
    at: Number(times[row]),
    live,
    runId,
    name: names[row],
    player: players[row],
    details: details[row],
  }));
  rankings.stage(entered, runs);
}
