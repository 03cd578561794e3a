import type { SnapshotQuery } from '#postgres';
import { Rankings } from './rankings';

const POSITIONS_PER_PAGE = 10_000;

const BANNED = 'SELECT player FROM leaderboard.bans WHERE generation = $1';
const DISQUALIFIED =
  'SELECT position FROM leaderboard.entries WHERE generation = $1 AND disqualified';

// Column by column, as the driver takes three times as long over rows. No value holds a line break.
const PAGE = `
  SELECT game, rules_version AS "rulesVersion",
    string_agg(score::text, ' ') AS scores,
    string_agg(tie_break::text, ' ') AS "tieBreaks",
    string_agg(position::text, ' ') AS positions,
    string_agg((date_part('epoch', submitted_at) * 1000)::bigint::text, ' ') AS times,
    string_agg(run_id::text, ' ') AS ids,
    string_agg(name, E'\\n') AS names,
    string_agg(player, E'\\n') AS players,
    string_agg(details::text, E'\\n') AS details
  FROM leaderboard.entries
  WHERE generation = $1 AND position > $2 AND position <= $2 + ${POSITIONS_PER_PAGE} AND score > 0
  GROUP BY game, rules_version`;

type Column =
  'scores' | 'tieBreaks' | 'positions' | 'times' | 'ids' | 'names' | 'players' | 'details';
type Page = Record<Column, string> & { game: string; rulesVersion: number };

/** Reads a generation into memory. `query` must see it as it was at `checkpoint`. */
export async function loadRankings(
  query: SnapshotQuery,
  generation: number,
  checkpoint: number,
): Promise<Rankings> {
  const rankings = new Rankings(generation, checkpoint);
  const { banned, disqualified } = rankings.exclusions;
  for (const { player } of await query<{ player: string }>(BANNED, generation)) banned.add(player);
  for (const { position } of await query<{ position: number }>(DISQUALIFIED, generation))
    disqualified.add(position);

  // Just after a rebuild the planner has no statistics, and would sort or scan for each page.
  await query('SET LOCAL enable_seqscan = off; SET LOCAL enable_sort = off; SET LOCAL jit = off');
  let next = query<Page>(PAGE, generation, 0);
  for (let after = 0; after < checkpoint;) {
    const pages = await next;
    // Postgres reads the next while this one is taken in.
    next = query<Page>(PAGE, generation, (after += POSITIONS_PER_PAGE));
    for (const page of pages) stage(rankings, page);
  }
  await next;
  for (const ladder of rankings.ladders.values()) await ladder.listStaged();
  return rankings;
}

function stage(rankings: Rankings, page: Page): void {
  const ladder = rankings.ladder(page.game, page.rulesVersion);
  const [scores, tieBreaks, positions, times, ids] = [
    page.scores,
    page.tieBreaks,
    page.positions,
    page.times,
    page.ids,
  ].map((column) => column.split(' '));
  const [names, players, details] = [page.names, page.players, page.details].map((column) =>
    column.split('\n'),
  );
  for (let row = 0; row < ids.length; row++) {
    ladder.stage({
      score: Number(scores[row]),
      tieBreak: Number(tieBreaks[row]),
      position: Number(positions[row]),
      at: Number(times[row]),
      runId: ids[row],
      name: names[row],
      player: players[row],
      details: details[row],
    });
  }
}
