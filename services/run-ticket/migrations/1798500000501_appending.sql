-- Up Migration

-- Nearly every RunVerified is appended together with its submission, and would only repeat it. Such a
-- one has no metadata, and no personal row until it is erased: both follow from the event before it.
ALTER TABLE run_ticket.events ALTER metadata DROP NOT NULL;

-- Decisions on their way into the log, as columns, which cost far less to parse than rows. A column
-- may end early, and is then null. See libs/event-store/rows.ts.
CREATE TYPE run_ticket.batch AS (
  -- Each stream that a decision read: at which version it found it, the id of its last event, and the
  -- position of an event there that was not yet erased.
  readers integer[], read_streams text[], read_versions integer[], last_ids uuid[], unerased bigint[],
  -- Each event.
  decisions integer[], ids uuid[], streams text[], versions integer[], types text[], times timestamptz[],
  data jsonb[], metadata jsonb[], players text[], personal jsonb[], secrets jsonb[],
  -- The event ends those of its stream whose data contain this. An empty object ends the stream.
  endings jsonb[]);

-- The decisions whose streams have moved on, or been erased or restored.
CREATE FUNCTION run_ticket.outdated_in(b run_ticket.batch) RETURNS integer[] LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN ARRAY(
    SELECT x.decision FROM (
      SELECT unnest(b.readers), unnest(b.read_streams), unnest(b.read_versions), unnest(b.last_ids),
        unnest(b.unerased)) x (decision, stream, version, last_id, unerased)
    LEFT JOIN LATERAL (
      SELECT e.version, e.id FROM run_ticket.events e
      -- A run's stream never has an alias, and most streams are runs'.
      WHERE e.stream = CASE WHEN starts_with(x.stream, 'run:') THEN x.stream ELSE coalesce(
        (SELECT a.stream FROM run_ticket.aliases a WHERE a.name = x.stream), x.stream) END
      ORDER BY e.version DESC LIMIT 1) newest ON true
    WHERE x.version <> coalesce(newest.version, 0) OR x.last_id <> newest.id
      OR x.unerased IS NOT NULL
        AND (SELECT p.erased_by FROM run_ticket.personal p WHERE p.position = x.unerased) IS NOT NULL);
END $$;

-- Appends the decisions of a batch, each whole or not at all, and drops those that are outdated. Returns
-- the position of the first event of each that is not. The caller sees to it that no decision reads a
-- stream that an earlier one of the same call writes. `logs` is the column of deflated input logs.
--
-- Call it in autocommit at READ COMMITTED. The lock lasts until the commit, so positions are in
-- commit order, and each statement after it sees all that the previous holder wrote.
CREATE FUNCTION run_ticket.append_decisions(batch jsonb, logs bytea[])
RETURNS TABLE (decision integer, "position" bigint)
LANGUAGE plpgsql VOLATILE SECURITY DEFINER
SET search_path = pg_catalog, pg_temp
SET lock_timeout = '1s'
-- A plan made while the log was small would otherwise scan it for ever after.
SET enable_seqscan = off
SET enable_bitmapscan = off
SET plan_cache_mode = force_generic_plan
SET jit = off
AS $$
DECLARE
  b run_ticket.batch := jsonb_populate_record(NULL::run_ticket.batch, batch);
  head bigint := (SELECT coalesce(max(e.position), 0) FROM run_ticket.events e);
  outdated integer[] := run_ticket.outdated_in(b);
  is_overtaken boolean;
  owner integer;
  places bigint[] := '{}';
BEGIN
  IF logs <> '{}' THEN
    INSERT INTO run_ticket.input_logs (event_id, deflated)
    SELECT * FROM (SELECT unnest(b.ids), unnest(logs) AS log) c WHERE c.log IS NOT NULL;
  END IF;

  PERFORM pg_advisory_xact_lock(7460001);

  -- The check stands if all that came since is of other runs. Any other event may be an erasure, or
  -- in a stream that was read under another name.
  SELECT coalesce(max(e.position), head),
    bool_or(NOT starts_with(e.stream, 'run:') OR e.stream IN (SELECT unnest(b.read_streams)))
  INTO head, is_overtaken FROM run_ticket.events e WHERE e.position > head;
  IF is_overtaken THEN outdated := run_ticket.outdated_in(b); END IF;

  -- Numbered only now, or a dropped decision would leave a gap.
  FOREACH owner IN ARRAY b.decisions LOOP
    IF owner = ANY (outdated) THEN
      places := array_append(places, NULL);
      CONTINUE;
    END IF;
    head := head + 1;
    places := array_append(places, head);
    CONTINUE WHEN owner = decision;
    decision := owner;
    position := head;
    RETURN NEXT;
  END LOOP;

  -- A stream that is called by a name or a subject is stored under an alias. An account's has its id.
  IF 'run:' > ANY (b.streams COLLATE "C") OR 'run;' <= ANY (b.streams COLLATE "C") THEN
    INSERT INTO run_ticket.aliases (name, stream)
    SELECT c.stream, 'alias:' || c.id FROM unnest(places, b.ids, b.streams, b.versions) c (place, id, stream, version)
    WHERE c.place IS NOT NULL AND c.version = 1 AND c.stream ~ '^(name:|subject:|player:(?!ID-))';
    b.streams := ARRAY(
      SELECT coalesce((SELECT a.stream FROM run_ticket.aliases a WHERE a.name = named), named)
      FROM unnest(b.streams) named);
  END IF;

  -- In a select list, unnest hands its rows on without first storing them.
  INSERT INTO run_ticket.events (position, id, stream, version, type, at, data, metadata)
  SELECT * FROM (
    SELECT unnest(places) AS place, unnest(b.ids), unnest(b.streams), unnest(b.versions), unnest(b.types),
      unnest(b.times), unnest(b.data), unnest(b.metadata)) c
  WHERE c.place IS NOT NULL;
  IF b.personal <> '{}' THEN
    INSERT INTO run_ticket.personal (position, player, fields, secrets)
    SELECT * FROM (
      SELECT unnest(places) AS place, unnest(b.players), unnest(b.personal) AS fields, unnest(b.secrets)) c
    WHERE c.place IS NOT NULL AND c.fields IS NOT NULL;
  END IF;

  IF outdated <> '{}' THEN
    DELETE FROM run_ticket.input_logs
    WHERE event_id = ANY (ARRAY(SELECT c.id FROM unnest(places, b.ids) c (place, id) WHERE c.place IS NULL));
  END IF;
  IF b.endings <> '{}' THEN
    WITH ended AS (
      SELECT * FROM unnest(places, b.streams, b.endings) c (place, stream, part)
      WHERE c.place IS NOT NULL AND c.part IS NOT NULL
    ), unnamed AS (
      DELETE FROM run_ticket.aliases a WHERE a.stream = ANY (ARRAY(SELECT stream FROM ended WHERE part = '{}'))
    )
    UPDATE run_ticket.personal p SET secrets = NULL
    WHERE p.secrets IS NOT NULL AND p.position = ANY (ARRAY(
      SELECT e.position FROM ended, LATERAL (
        SELECT x.position FROM run_ticket.events x
        WHERE x.stream = ended.stream AND x.data @> ended.part OFFSET 0) e));
  END IF;
END $$;

-- Appends one decision, with what else must share its commit; either may be null. `answer` is kept for
-- the repeats of `command`. `erasure` is an Erasure of libs/domain/decider.ts, for the last event.
-- Gives no row if the command has an answer already, or the decision is out of date.
CREATE FUNCTION run_ticket.append_decision(
  batch jsonb, logs bytea[], command uuid, answer json, erasure jsonb)
RETURNS TABLE (decision integer, "position" bigint)
LANGUAGE plpgsql VOLATILE SECURITY DEFINER
SET search_path = pg_catalog, pg_temp
SET lock_timeout = '1s'
SET enable_seqscan = off
SET plan_cache_mode = force_custom_plan
SET jit = off
AS $$
#variable_conflict use_column
DECLARE
  key text := erasure #>> '{whole, player}';
  runs integer := erasure #>> '{whole, runs}';
  first bigint;
  last bigint;
  span record;
BEGIN
  IF erasure IS NOT NULL AND batch #>> '{types, -1}' IS DISTINCT FROM 'PlayerErased' THEN
    RAISE EXCEPTION 'an erasure must be recorded by a PlayerErased';
  END IF;
  IF command IS NOT NULL THEN
    INSERT INTO run_ticket.answers (command_id, answer) VALUES (command, append_decision.answer)
    ON CONFLICT DO NOTHING;
    IF NOT FOUND THEN RETURN; END IF;
  END IF;

  -- A submission does not write to its player's stream, so only a count shows that one slipped in.
  PERFORM pg_advisory_xact_lock(7460001);
  IF key IS NULL
    OR runs = (SELECT count(*) FROM (SELECT FROM run_ticket.personal WHERE player = key LIMIT runs + 1) own)
  THEN
    SELECT a.position INTO first FROM run_ticket.append_decisions(batch, logs) a;
  END IF;
  IF first IS NULL THEN
    DELETE FROM run_ticket.answers WHERE command_id = command;
    RETURN;
  END IF;
  last := first + jsonb_array_length(batch -> 'ids') - 1;
  UPDATE run_ticket.answers SET position = last WHERE command_id = command;

  IF erasure IS NOT NULL THEN
    FOR span IN
      SELECT * FROM jsonb_to_recordset(erasure -> 'rewritten') AS r ("from" bigint, through bigint, fields jsonb)
    LOOP
      UPDATE run_ticket.personal SET fields = fields || span.fields
      WHERE position BETWEEN span."from" AND span.through AND erased_by IS NULL;
    END LOOP;

    WITH blanked AS (
      INSERT INTO run_ticket.personal (position, fields, erased_by)
      SELECT b.position, b.fields, last
      FROM jsonb_to_recordset(erasure -> 'blanked') AS b (position bigint, fields jsonb)
      ON CONFLICT (position) DO UPDATE
        SET fields = excluded.fields, player = NULL, secrets = NULL, erased_by = excluded.erased_by
      RETURNING position
    )
    DELETE FROM run_ticket.input_logs WHERE event_id = ANY (ARRAY(
      SELECT (SELECT e.id FROM run_ticket.events e WHERE e.position = b.position) FROM blanked b));

    -- What a studio vouched for goes with its player, from unused tickets too.
    DELETE FROM run_ticket.personal WHERE position = ANY (ARRAY(
      SELECT o.position FROM run_ticket.events o
      WHERE o.type = 'RunOpened' AND o.data ? 'playerId' AND o.data ? 'vouched'
        AND o.data ->> 'playerId' = erasure #>> '{whole, playerId}'));

    DELETE FROM run_ticket.erasures_owed WHERE player = key;
    DELETE FROM run_ticket.latest_tokens WHERE player_id = erasure #>> '{whole, playerId}';
  END IF;
  RETURN QUERY SELECT 0, first;
END $$;
