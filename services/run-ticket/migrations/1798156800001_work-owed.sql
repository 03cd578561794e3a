-- Up Migration

-- Work that the log says is owed. All three tables are a projection, filled by sweep().

-- Runs whose latest request has no verdict.
CREATE TABLE run_ticket.pending (
  stream text COLLATE "C" PRIMARY KEY,
  position bigint NOT NULL,
  since timestamptz NOT NULL,
  -- Paces the reconciler, and so is the database's time rather than the domain's.
  offered_at timestamptz NOT NULL DEFAULT clock_timestamp()
);

-- Re-verifications of a whole game. One is done when its cursor reaches its own position.
CREATE TABLE run_ticket.reverifications (
  position bigint PRIMARY KEY,
  game text NOT NULL,
  cursor bigint NOT NULL DEFAULT 0,
  requested bigint NOT NULL DEFAULT 0
);

CREATE TABLE run_ticket.swept (
  only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
  position bigint NOT NULL
);
INSERT INTO run_ticket.swept (position) VALUES (0);

-- Folds the next stretch of the log into the tables above, and says whether more is left. A run
-- that gets its verdict between two sweeps, as nearly all do, costs no write here.
CREATE FUNCTION run_ticket.sweep(max_events integer) RETURNS boolean
LANGUAGE plpgsql VOLATILE
SET plan_cache_mode = force_custom_plan
SET jit = off
AS $$
DECLARE
  after bigint;
  head bigint;
  through bigint;
BEGIN
  SELECT coalesce(max(position), 0) INTO head FROM run_ticket.events;
  -- Checked before locking, which would write, so that an idle server stays idle.
  IF head <= (SELECT position FROM run_ticket.swept) THEN RETURN false; END IF;
  SELECT position INTO after FROM run_ticket.swept FOR UPDATE;
  through := greatest(after, least(head, after + max_events));

  WITH latest AS (
    SELECT DISTINCT ON (stream) stream, position, at,
      type IN ('RunSubmitted', 'ReverificationRequested') AS waiting
    FROM run_ticket.events
    WHERE position > after AND position <= through
      AND type IN ('RunSubmitted', 'ReverificationRequested', 'RunVerified', 'RunFailed')
    ORDER BY stream, position DESC
  ), answered AS (
    DELETE FROM run_ticket.pending p USING latest l WHERE p.stream = l.stream AND NOT l.waiting
  )
  INSERT INTO run_ticket.pending (stream, position, since)
  SELECT stream, position, at FROM latest WHERE waiting
  ON CONFLICT (stream) DO UPDATE
    SET position = excluded.position, since = excluded.since, offered_at = excluded.offered_at;

  INSERT INTO run_ticket.reverifications (position, game)
  SELECT position, data ->> 'game' FROM run_ticket.moderation_events
  WHERE position > after AND position <= through AND type = 'GameReverificationRequested';
  IF FOUND THEN
    -- The newest covers every run that an older one had left.
    UPDATE run_ticket.reverifications r SET cursor = position
    WHERE position < (SELECT max(position) FROM run_ticket.reverifications WHERE game = r.game);
  END IF;

  UPDATE run_ticket.swept SET position = through;
  RETURN through < head;
END $$;
