-- Up Migration

-- Only the definitions: memory adds the boards up from the entries.
CREATE TABLE leaderboard.summed_boards (
  generation integer NOT NULL,
  slug text NOT NULL,
  position bigint NOT NULL,
  definition json NOT NULL,
  PRIMARY KEY (generation, slug)
);

ALTER TABLE leaderboard.accounts ADD COLUMN team text;
ALTER TABLE leaderboard.entries ADD COLUMN team text;

-- No stored snapshot has a run with a team, so none is emptied.
CREATE OR REPLACE FUNCTION leaderboard.snapshot_entries(target integer, first bigint) RETURNS json
LANGUAGE plpgsql STABLE
-- During a rebuild the planner has no statistics, and must still take the primary key.
SET enable_seqscan = off
SET enable_sort = off
SET jit = off
AS $$
BEGIN
  RETURN (
    SELECT coalesce(json_agg(json_build_array(
      json_build_array(game, rules_version, mode, competition, round, shared_seed, unplaced)::text,
      pace IS NOT NULL, ARRAY[position, score, tie_break],
      json_build_array(run_id, name, player, (date_part('epoch', submitted_at) * 1000)::bigint, details),
      team
    )), '[]')
    FROM (
      SELECT * FROM leaderboard.entries
      WHERE generation = target AND position BETWEEN first AND first + 8191
        AND status = 'verified' AND listed
      ORDER BY position) e);
END $$;
