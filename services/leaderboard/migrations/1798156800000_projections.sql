-- Up Migration

-- A generation is one whole copy of the projections. A rebuild fills a new one beside the live one.
CREATE TABLE leaderboard.generations (
  id integer PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
  state text NOT NULL CHECK (state IN ('building', 'live', 'retired')),
  -- The position of the last event that it reflects.
  checkpoint bigint NOT NULL DEFAULT 0,
  started_at timestamptz,
  -- Who is filling or clearing it. A lease only saves double work: the checkpoint keeps it right.
  worker text,
  leased_until timestamptz NOT NULL DEFAULT '-infinity'
);
CREATE UNIQUE INDEX generations_one_of_each ON leaderboard.generations (state)
  WHERE state <> 'retired';
INSERT INTO leaderboard.generations (state) VALUES ('live');

-- One row for each submitted run.
CREATE TABLE leaderboard.entries (
  generation integer NOT NULL,
  -- Of its RunSubmitted event.
  position bigint NOT NULL,
  run_id uuid NOT NULL,
  game text NOT NULL,
  rules_version integer NOT NULL,
  name text NOT NULL,
  player text COLLATE "C" NOT NULL,
  submitted_at timestamptz NOT NULL,
  status text NOT NULL CHECK (status IN ('pending', 'verified', 'failed')),
  disqualified boolean NOT NULL DEFAULT false,
  score bigint,
  tie_break bigint,
  previous_score bigint,
  flags text[] NOT NULL,
  -- The rest of its board row, and its result, as they are served.
  details json,
  result json,
  PRIMARY KEY (generation, position)
);
CREATE INDEX entries_by_player ON leaderboard.entries (generation, player, position);
-- The few that moderators look for among the many.
CREATE INDEX entries_notable ON leaderboard.entries (generation, position)
  WHERE status = 'failed' OR disqualified OR previous_score IS NOT NULL;

CREATE TABLE leaderboard.bans (
  generation integer NOT NULL,
  player text COLLATE "C" NOT NULL,
  PRIMARY KEY (generation, player)
);

-- Stores what the events in (after, through] change, together with the checkpoint. It does nothing
-- and returns NULL if the checkpoint is no longer `after`: another replica has stored them.
-- Otherwise it returns the generation's state. One that is being built takes over here, as soon as
-- it has caught up with the live one.
CREATE FUNCTION leaderboard.commit_changes(
  target integer, after bigint, through bigint, entries json, disqualifications json, bans json)
RETURNS text LANGUAGE plpgsql VOLATILE
SET jit = off
AS $$
DECLARE
  outcome text;
  change record;
BEGIN
  UPDATE leaderboard.generations SET checkpoint = through
  WHERE id = target AND checkpoint = after AND state <> 'retired'
  RETURNING state INTO outcome;
  IF NOT FOUND THEN RETURN NULL; END IF;

  INSERT INTO leaderboard.entries (
    generation, position, run_id, game, rules_version, name, player, submitted_at, status,
    score, tie_break, previous_score, flags, details, result)
  SELECT target, e.* FROM json_to_recordset(entries) AS e (
    position bigint, "runId" uuid, game text, "rulesVersion" integer, name text, player text,
    "submittedAt" timestamptz, status text, score bigint,
    "tieBreak" bigint, "previousScore" bigint, flags text[], details json, result json)
  ON CONFLICT (generation, position) DO UPDATE SET
    status = excluded.status, score = excluded.score,
    tie_break = excluded.tie_break, previous_score = excluded.previous_score,
    flags = excluded.flags, details = excluded.details, result = excluded.result;

  -- EXECUTE plans afresh, so that a plan made on an empty table is never kept.
  FOR change IN SELECT * FROM json_each_text(disqualifications) LOOP
    EXECUTE 'UPDATE leaderboard.entries SET disqualified = $3 WHERE generation = $1 AND position = $2'
    USING target, change.key::bigint, change.value::boolean;
  END LOOP;

  FOR change IN SELECT * FROM json_each_text(bans) LOOP
    IF change.value::boolean THEN
      INSERT INTO leaderboard.bans VALUES (target, change.key) ON CONFLICT DO NOTHING;
    ELSE
      DELETE FROM leaderboard.bans b WHERE b.generation = target AND b.player = change.key;
    END IF;
  END LOOP;

  IF outcome = 'building' THEN
    -- If a commit to the live one is in flight, this waits for it and then looks again.
    UPDATE leaderboard.generations SET state = 'retired' WHERE state = 'live' AND checkpoint <= through;
    IF FOUND THEN
      UPDATE leaderboard.generations SET state = 'live', worker = NULL, leased_until = '-infinity'
      WHERE id = target;
      RETURN 'live';
    END IF;
  END IF;
  RETURN outcome;
END $$;

-- Live entries by position.
CREATE FUNCTION leaderboard.live_entries(positions bigint[]) RETURNS SETOF leaderboard.entries
LANGUAGE plpgsql STABLE
-- As above: the plan must be the primary key's, however small the table once was.
SET enable_seqscan = off
SET enable_bitmapscan = off
SET plan_cache_mode = force_generic_plan
SET jit = off
AS $$
DECLARE
  live integer := (SELECT id FROM leaderboard.generations WHERE state = 'live');
BEGIN
  RETURN QUERY
  SELECT e.* FROM unnest(positions) AS wanted (position), LATERAL (
    SELECT * FROM leaderboard.entries x
    WHERE x.generation = live AND x.position >= wanted.position ORDER BY x.position LIMIT 1) e
  WHERE e.position = wanted.position;
END $$;
