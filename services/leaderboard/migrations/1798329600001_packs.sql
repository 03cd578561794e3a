-- Up Migration

-- A pack is the ranked entries of one stretch of the log, in the form that a start loads fastest.
-- It is only a cache: any change to one of its entries empties it, in the same commit.
CREATE TABLE leaderboard.packs (
  generation integer NOT NULL,
  first_position bigint NOT NULL,
  last_position bigint NOT NULL GENERATED ALWAYS AS (first_position + 8191) STORED,
  -- Counts those changes, so that a pack made from older entries is not stored.
  revision bigint NOT NULL DEFAULT 0,
  changed_at timestamptz NOT NULL DEFAULT now(),
  -- See projection/pack.ts.
  bytes bytea,
  PRIMARY KEY (generation, first_position)
);
-- Most of it is random ids, which do not compress.
ALTER TABLE leaderboard.packs ALTER COLUMN bytes SET STORAGE EXTERNAL;
CREATE INDEX packs_empty ON leaderboard.packs (generation, first_position) WHERE bytes IS NULL;

CREATE FUNCTION leaderboard.empty_packs() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO leaderboard.packs AS pack (generation, first_position)
  SELECT DISTINCT generation, position / 8192 * 8192 FROM changed ORDER BY 1, 2
  ON CONFLICT (generation, first_position)
  DO UPDATE SET revision = pack.revision + 1, changed_at = now(), bytes = NULL;
  RETURN NULL;
END $$;

CREATE TRIGGER inserted AFTER INSERT ON leaderboard.entries REFERENCING NEW TABLE AS changed
  FOR EACH STATEMENT EXECUTE FUNCTION leaderboard.empty_packs();
CREATE TRIGGER updated AFTER UPDATE ON leaderboard.entries REFERENCING NEW TABLE AS changed
  FOR EACH STATEMENT EXECUTE FUNCTION leaderboard.empty_packs();
CREATE TRIGGER deleted AFTER DELETE ON leaderboard.entries REFERENCING OLD TABLE AS changed
  FOR EACH STATEMENT EXECUTE FUNCTION leaderboard.empty_packs();

-- What a pack is made from, in the order of the log: the `PackedEntry`s of projection/pack.ts.
CREATE FUNCTION leaderboard.entries_to_pack(target integer, first bigint) RETURNS json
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
      position, score, tie_break, pace IS NOT NULL, run_id, name, player,
      (date_part('epoch', submitted_at) * 1000)::bigint, details)), '[]')
    FROM (
      SELECT * FROM leaderboard.entries
      WHERE generation = target AND position BETWEEN first AND first + 8191
        AND status = 'verified' AND listed
      ORDER BY position) e);
END $$;

INSERT INTO leaderboard.packs (generation, first_position)
SELECT DISTINCT generation, position / 8192 * 8192 FROM leaderboard.entries;
