-- Up Migration

-- `migrate` puts the key of erased subjects' hashes here, unless ERASURE_KEY is set.
CREATE TABLE run_ticket.erasure_key (
  only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
  key text NOT NULL
);

-- The first release kept the player in the event itself.
CREATE INDEX events_by_released_player ON run_ticket.events ((data ->> 'player'), position)
  WHERE type = 'RunSubmitted' AND id IS NULL;
CREATE INDEX events_by_account ON run_ticket.events ((data ->> 'playerId'))
  WHERE type = 'RunOpened' AND data ? 'playerId';

-- The positions of a player's oldest submissions that have not been erased.
CREATE FUNCTION run_ticket.runs_of(key text, most integer) RETURNS SETOF bigint
LANGUAGE plpgsql STABLE
SET enable_seqscan = off
SET enable_bitmapscan = off
SET plan_cache_mode = force_generic_plan
SET jit = off
AS $$
BEGIN
  RETURN QUERY
  (SELECT position FROM run_ticket.personal WHERE player = key ORDER BY position LIMIT most)
  UNION ALL
  (SELECT position FROM run_ticket.events
   WHERE type = 'RunSubmitted' AND id IS NULL AND data ->> 'player' = key ORDER BY position LIMIT most)
  ORDER BY 1 LIMIT most;
END $$;

-- Erasures that are being carried out in parts. The log cannot hold these, as each names its player.
CREATE TABLE run_ticket.erasures_owed (
  player text COLLATE "C" PRIMARY KEY,
  reason text NOT NULL,
  metadata jsonb NOT NULL,
  since timestamptz NOT NULL DEFAULT now(),
  worker uuid,
  leased_until timestamptz NOT NULL DEFAULT '-infinity'
);

-- The events of an account's runs, unused tickets too.
CREATE VIEW run_ticket.account_events AS
  SELECT o.data ->> 'playerId' AS player_id, e.position
  FROM run_ticket.events o JOIN run_ticket.events e ON e.stream = o.stream
  WHERE o.type = 'RunOpened' AND o.data ? 'playerId';

-- The one exception to append-only is the UPDATE in erase(), which only a trigger can run. No
-- service's role may update the log at all.
DROP TRIGGER append_only ON run_ticket.events;
CREATE TRIGGER append_only BEFORE DELETE OR TRUNCATE ON run_ticket.events
  FOR EACH STATEMENT EXECUTE FUNCTION run_ticket.refuse_change();
CREATE TRIGGER append_only_but_for_erasure BEFORE UPDATE ON run_ticket.events
  FOR EACH STATEMENT WHEN (pg_trigger_depth() = 0) EXECUTE FUNCTION run_ticket.refuse_change();
ALTER TABLE run_ticket.events
  ENABLE ALWAYS TRIGGER append_only, ENABLE ALWAYS TRIGGER append_only_but_for_erasure;

CREATE FUNCTION run_ticket.forget_alias() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  DELETE FROM run_ticket.aliases WHERE stream = NEW.stream;
  RETURN NULL;
END $$;

CREATE TRIGGER forget_alias AFTER INSERT ON run_ticket.events
  FOR EACH ROW WHEN (NEW.type = 'ClaimReleased') EXECUTE FUNCTION run_ticket.forget_alias();

-- Blanks the personal text of a player's events and of their runs'. It runs inside the append of
-- their PlayerErased, under its lock, so no run of theirs can slip in between. A part takes
-- only some of the oldest runs, and leaves the very first, by which the erasure itself is known.
CREATE FUNCTION run_ticket.erase() RETURNS trigger LANGUAGE plpgsql
SET plan_cache_mode = force_custom_plan
SET jit = off
AS $$
DECLARE
  blanks CONSTANT jsonb := '{"name": "", "player": "", "hash": "", "reason": "", "error": ""}';
  personal CONSTANT text[] := '{name, player, hash, reason, error, submission, log}';
  key text := substr(
    coalesce((SELECT name FROM run_ticket.aliases WHERE stream = NEW.stream), NEW.stream),
    length('player:') + 1);
  part integer := NEW.data ->> 'part';
  streams text[];
  positions bigint[];
BEGIN
  IF part IS NULL THEN
    DELETE FROM run_ticket.erasures_owed WHERE player = key;
  ELSE
    SELECT fields ->> 'player' INTO key FROM run_ticket.personal WHERE position = NEW.position;
    UPDATE run_ticket.personal SET fields = fields - 'player' WHERE position = NEW.position;
  END IF;

  positions := ARRAY(SELECT run_ticket.runs_of(key, part + 1));
  IF part IS NOT NULL THEN positions := positions[2:]; END IF;
  streams := ARRAY(SELECT stream FROM run_ticket.events WHERE position = ANY (positions)) || NEW.stream;
  positions := ARRAY(
    SELECT position FROM run_ticket.events
    WHERE stream = ANY (streams) AND type <> 'RunOpened' AND position < NEW.position);

  -- The reason of a bulk act is about each of its players. Its parts come just before it.
  UPDATE run_ticket.personal p SET fields = p.fields || '{"reason": "erased with a player"}'
  FROM run_ticket.events act
  WHERE act.stream IN (
      SELECT 'bulk:' || (data ->> 'bulkId') FROM run_ticket.events WHERE position = ANY (positions))
    AND p.position BETWEEN act.position - jsonb_array_length(act.data -> 'runIds') AND act.position
    AND p.erased_by IS NULL;

  -- Released programs read the fields that every such event had, so those stay, as blanks.
  INSERT INTO run_ticket.personal (position, fields, erased_by)
  SELECT w.position,
    (SELECT coalesce(jsonb_object_agg(b.key, b.value), '{}') FROM jsonb_each(blanks) b
     WHERE w.data ? b.key)
    || CASE WHEN w.data ? 'submission' THEN jsonb_build_object(
      'submission', (w.data -> 'submission') || (blanks - 'reason' - 'error')) ELSE '{}' END,
    NEW.position
  FROM run_ticket.whole_events w WHERE w.position = ANY (positions)
  ON CONFLICT (position) DO UPDATE
    SET fields = excluded.fields, player = NULL, log = NULL, erased_by = excluded.erased_by;

  UPDATE run_ticket.events SET data = data - personal WHERE position = ANY (positions) AND id IS NULL;

  -- An anonymous player's stream is called by their name: in an alias or, if the first release
  -- began it, in the log itself.
  IF NOT NEW.data ? 'playerId' THEN
    DELETE FROM run_ticket.aliases WHERE stream = NEW.stream;
    UPDATE run_ticket.events SET stream = 'alias:' || NEW.id
    WHERE stream = NEW.stream AND stream LIKE 'player:%';
  END IF;

  UPDATE run_ticket.personal SET fields = fields || (
    SELECT jsonb_strip_nulls(jsonb_build_object(
      'positions', coalesce(jsonb_agg(e.position ORDER BY e.position), '[]'),
      'runId', substr(
        (array_agg(e.stream ORDER BY e.position) FILTER (WHERE e.type = 'RunSubmitted'))[1],
        length('run:') + 1)))
    FROM run_ticket.events e
    WHERE e.position = ANY (positions)
      AND e.type IN ('RunSubmitted', 'ReverificationRequested', 'PlayerBanned'))
  WHERE position = NEW.position;
  RETURN NULL;
END $$;

CREATE TRIGGER erase AFTER INSERT ON run_ticket.events
  FOR EACH ROW WHEN (NEW.type = 'PlayerErased') EXECUTE FUNCTION run_ticket.erase();
