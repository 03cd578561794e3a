-- Up Migration

-- What admins did. Left out are the many requests that one re-verification of a game makes, and
-- what an act does on the side to a name or a subject.
DROP VIEW run_ticket.moderation_events;
DROP INDEX run_ticket.events_moderation;
CREATE INDEX events_moderation ON run_ticket.events (position)
  WHERE coalesce(metadata, data) ? 'actor' AND NOT data ? 'partOf';
CREATE VIEW run_ticket.moderation_events AS
  SELECT position, stream, type, data ? 'bulkId' AS is_part FROM run_ticket.events
  WHERE coalesce(metadata, data) ? 'actor' AND NOT data ? 'partOf'
    AND type NOT IN ('NameClaimed', 'ClaimReleased', 'SubjectErased');

-- The bans that are in force.
CREATE VIEW run_ticket.bans AS
  SELECT ban.position FROM run_ticket.moderation_events ban
  WHERE ban.type = 'PlayerBanned' AND NOT EXISTS (
    SELECT FROM run_ticket.events later
    WHERE later.stream = ban.stream AND later.position > ban.position
      AND later.type IN ('PlayerUnbanned', 'PlayerErased'));

-- The verdicts that a re-verification of a whole game changed.
CREATE INDEX events_changed_by ON run_ticket.events (((data ->> 'changedBy')::bigint))
  WHERE data ? 'changedBy';
CREATE VIEW run_ticket.changed_verdicts AS
  SELECT position, type, (data ->> 'changedBy')::bigint AS changed_by FROM run_ticket.events
  WHERE data ? 'changedBy';

-- Each game and rules version has a job queue of its own.
ALTER TABLE run_ticket.pending
  ADD COLUMN game text, ADD COLUMN rules_version integer, ADD COLUMN part_of bigint;
UPDATE run_ticket.pending p
SET game = o.data ->> 'game', rules_version = (o.data ->> 'rulesVersion')::integer,
  part_of = (SELECT (data ->> 'partOf')::bigint FROM run_ticket.events WHERE position = p.position)
FROM run_ticket.events o WHERE o.stream = p.stream AND o.version = 1;
ALTER TABLE run_ticket.pending ALTER game SET NOT NULL, ALTER rules_version SET NOT NULL;

ALTER TABLE run_ticket.reverifications
  ADD COLUMN started_at timestamptz, ADD COLUMN ended_at timestamptz,
  ADD COLUMN stopped boolean NOT NULL DEFAULT false;
UPDATE run_ticket.reverifications r
SET started_at = e.at, ended_at = CASE WHEN r.cursor >= r.position THEN e.at END
FROM run_ticket.events e WHERE e.position = r.position;
ALTER TABLE run_ticket.reverifications ALTER started_at SET NOT NULL;

-- Stores what the events in (after, through] owe and settle, and returns the checkpoint. Any
-- replica may: each change is the state of one thing as of `through`, so stretches may overlap.
CREATE FUNCTION run_ticket.store_work_owed(
  after bigint, through bigint, owed json, settled text[], erased bigint[], reverifications json)
RETURNS bigint LANGUAGE plpgsql VOLATILE
SET plan_cache_mode = force_custom_plan
SET jit = off
AS $$
DECLARE
  checkpoint bigint := (SELECT position FROM run_ticket.swept);
  act record;
BEGIN
  -- Checked before locking, which would write, so that an idle server stays idle.
  IF checkpoint >= through THEN RETURN checkpoint; END IF;
  SELECT position INTO checkpoint FROM run_ticket.swept FOR UPDATE;
  IF checkpoint < after OR checkpoint >= through THEN RETURN checkpoint; END IF;

  INSERT INTO run_ticket.pending AS p (stream, position, since, game, rules_version, part_of)
  SELECT o.stream, o.position, o.since,
    ticket.data ->> 'game', (ticket.data ->> 'rulesVersion')::integer, o."partOf"
  FROM json_to_recordset(owed) AS o (stream text, position bigint, since timestamptz, "partOf" bigint),
    LATERAL (SELECT data FROM run_ticket.events e WHERE e.stream = o.stream AND e.version = 1 LIMIT 1)
      ticket
  WHERE o.position > checkpoint
  ON CONFLICT (stream) DO UPDATE SET position = excluded.position, since = excluded.since,
    part_of = excluded.part_of, offered_at = excluded.offered_at;
  DELETE FROM run_ticket.pending WHERE stream = ANY (settled) OR position = ANY (erased);

  FOR act IN
    SELECT * FROM json_to_recordset(reverifications)
      AS r (position bigint, game text, at timestamptz, starts boolean)
    WHERE r.position > checkpoint ORDER BY r.position
  LOOP
    -- A new one covers every run that an older one had left.
    UPDATE run_ticket.reverifications SET ended_at = act.at, stopped = true
    WHERE game = act.game AND ended_at IS NULL;
    IF act.starts THEN
      INSERT INTO run_ticket.reverifications (position, game, started_at)
      VALUES (act.position, act.game, act.at);
    END IF;
  END LOOP;

  UPDATE run_ticket.swept SET position = through;
  RETURN through;
END $$;
