-- Up Migration

-- Events with all that is stored beside them.
CREATE VIEW run_ticket.events_with_secrets AS
  SELECT e.position, e.id, e.stream, e.version, e.type, e.at,
    coalesce(e.metadata, (SELECT s.metadata FROM run_ticket.events s WHERE s.position = e.position - 1))
      AS metadata,
    e.data || coalesce(p.fields, CASE WHEN e.metadata IS NULL THEN (
      SELECT jsonb_build_object('submission',
        s.data - '{v, durationMs, expectedScore, receipts}'::text[]
          || (SELECT x.fields FROM run_ticket.personal x WHERE x.position = s.position)
          || jsonb_build_object('position', s.position, 'at', run_ticket.iso_time(s.at)))
      FROM run_ticket.events s WHERE s.position = e.position - 1) END, '{}') AS data,
    p.secrets, p.erased_by IS NOT NULL AS erased
  FROM run_ticket.events e
  -- OFFSET keeps this a look-up by position, whatever the planner thinks of the tables' sizes.
  LEFT JOIN LATERAL (SELECT * FROM run_ticket.personal x WHERE x.position = e.position OFFSET 0) p
    ON true;

-- Events with their personal text put back, and without their secrets.
CREATE VIEW run_ticket.whole_events AS
  SELECT e.position, e.id, e.stream AS stored_stream, e.version, e.type, e.at, e.metadata,
    CASE WHEN e.stream LIKE 'alias:%'
      THEN coalesce((SELECT a.name FROM run_ticket.aliases a WHERE a.stream = e.stream), e.stream)
      ELSE e.stream END AS stream,
    e.data, e.erased
  FROM run_ticket.events_with_secrets e;

-- The events of some streams, each stream's in order, with their secrets.
CREATE FUNCTION run_ticket.read_streams(streams json) RETURNS SETOF run_ticket.event
LANGUAGE plpgsql STABLE
SET enable_seqscan = off
SET plan_cache_mode = force_generic_plan
SET jit = off
AS $$
BEGIN
  RETURN QUERY
  SELECT e.position, e.id, wanted.name, e.version, e.type, run_ticket.iso_time(e.at),
    e.data || coalesce(e.secrets, '{}'), e.metadata, e.erased
  FROM json_array_elements_text(streams) AS wanted (name), LATERAL (
    SELECT * FROM run_ticket.events_with_secrets x
    WHERE x.stream = coalesce(
      (SELECT a.stream FROM run_ticket.aliases a WHERE a.name = wanted.name), wanted.name)
    ORDER BY x.version) e;
END $$;

-- A restore gives old positions to new events, so a follower of the log compares ids. `marks` is the sum
-- of the last 32 bits of the ids in (after, through], modulo 2^32, or NULL if the log does not reach that far.
CREATE OR REPLACE FUNCTION run_ticket.check_log(after bigint, through bigint, OUT head bigint, OUT marks bigint)
LANGUAGE plpgsql STABLE SECURITY DEFINER
SET search_path = pg_catalog, pg_temp
SET enable_seqscan = off
SET enable_bitmapscan = off
SET plan_cache_mode = force_generic_plan
SET jit = off
AS $$
BEGIN
  SELECT (SELECT coalesce(max(position), 0) FROM run_ticket.events),
    coalesce(sum(('x' || encode(substr(uuid_send(id), 13), 'hex'))::bit(32)::integer), 0) & 4294967295
  INTO head, marks
  FROM run_ticket.events WHERE position > after AND position <= through;
  IF head < through THEN marks := NULL; END IF;
END $$;

CREATE VIEW run_ticket.submitted_logs AS
  SELECT e.position, l.deflated, l.plain FROM run_ticket.events e,
    LATERAL (SELECT * FROM run_ticket.input_logs x WHERE x.event_id = e.id OFFSET 0) l;

-- The submissions that have not been erased. The join is an outer one so that a count leaves it out.
CREATE VIEW run_ticket.player_runs AS
  SELECT p.position, p.player, e.stream, e.at, e.data ->> 'game' AS game,
    (e.data ->> 'rulesVersion')::integer AS rules_version, e.data ->> 'mode' AS mode
  FROM run_ticket.personal p LEFT JOIN run_ticket.events e USING (position)
  WHERE p.player IS NOT NULL;

-- What admins did. Left out are the many requests that one re-verification of a game makes, and
-- what an act does on the side to a name or a subject.
CREATE INDEX events_moderation ON run_ticket.events (position)
  WHERE metadata ? 'actor' AND NOT data ? 'partOf';
CREATE VIEW run_ticket.moderation_events AS
  SELECT position, stream, type, data ? 'bulkId' AS is_part FROM run_ticket.events
  WHERE metadata ? 'actor' AND NOT data ? 'partOf'
    AND type NOT IN ('NameClaimed', 'ClaimReleased', 'SubjectErased');

-- The bans that are in force.
CREATE VIEW run_ticket.bans AS
  SELECT ban.position FROM run_ticket.moderation_events ban
  WHERE ban.type = 'PlayerBanned' AND NOT EXISTS (
    SELECT FROM run_ticket.events later
    WHERE later.stream = ban.stream AND later.position > ban.position
      AND later.type IN ('PlayerUnbanned', 'PlayerErased'));

-- One run can move every row of a summed board, so the check reads the log as of the board's own
-- position, which it sets for its transaction. Only an erasure cannot be looked behind.
CREATE FUNCTION run_ticket.as_of() RETURNS bigint LANGUAGE sql STABLE
RETURN coalesce(nullif(current_setting('replayboard.as_of', true), '')::bigint, 9223372036854775807);

-- Each submitted run as the log alone has it now, for the check of the boards. Each fact is the
-- last event of its kind in the run's stream or its player's, which the log's own index finds.
CREATE VIEW run_ticket.judged_runs AS
  SELECT run.position, run.stored_stream AS stream, run.at AT TIME ZONE 'UTC' AS submitted_at,
    run.data ->> 'game' AS game, (run.data ->> 'rulesVersion')::integer AS rules_version,
    coalesce(run.data ->> 'mode', '') AS mode,
    (run.data ->> 'competition') || '/' || (run.data ->> 'round') AS round,
    run.data ? 'sharedSeed' AS shared_seed,
    run.data ->> 'player' AS player,
    coalesce(named.name, run.data ->> 'name') AS name, moved.country,
    (verdict.data ->> 'score')::bigint AS score, (verdict.data ->> 'tieBreak')::bigint AS tie_break,
    verdict.data @> '{"pace": "live"}' AS live, verdict.data ? 'unplaced' AS unplaced,
    verdict.type IS NOT DISTINCT FROM 'RunVerified' AND NOT verdict.data @> '{"listed": false}'
      AND ruling.type IS DISTINCT FROM 'RunDisqualified'
      AND ban.type IS DISTINCT FROM 'PlayerBanned'
      AND NOT run.erased AS stands,
    nullif(run.data ->> 'team', '') AS team
  FROM run_ticket.whole_events run
  CROSS JOIN LATERAL (
    SELECT coalesce((SELECT a.stream FROM run_ticket.aliases a WHERE a.name = own), own) AS stream
    FROM concat('player:', run.data ->> 'player') AS own) player
  LEFT JOIN LATERAL (
    SELECT e.type, e.data FROM run_ticket.events e
    WHERE e.stream = run.stored_stream AND e.type IN ('RunVerified', 'RunFailed', 'RunRejected')
      AND NOT e.data ? 'kept'
      AND e.position <= (SELECT run_ticket.as_of())
    ORDER BY e.version DESC LIMIT 1) verdict ON true
  LEFT JOIN LATERAL (
    SELECT e.type FROM run_ticket.events e
    WHERE e.stream = run.stored_stream AND e.type IN ('RunDisqualified', 'RunReinstated')
      AND e.position <= (SELECT run_ticket.as_of())
    ORDER BY e.version DESC LIMIT 1) ruling ON true
  LEFT JOIN LATERAL (
    SELECT e.type FROM run_ticket.events e
    WHERE e.stream = player.stream AND e.type IN ('PlayerBanned', 'PlayerUnbanned')
      AND e.position <= (SELECT run_ticket.as_of())
    ORDER BY e.version DESC LIMIT 1) ban ON true
  LEFT JOIN LATERAL (
    SELECT e.data ->> 'name' AS name FROM run_ticket.whole_events e
    WHERE e.stored_stream = player.stream AND e.type IN ('AccountCreated', 'PlayerRenamed')
      AND e.position <= (SELECT run_ticket.as_of())
    ORDER BY e.version DESC LIMIT 1) named ON true
  LEFT JOIN LATERAL (
    SELECT e.data ->> 'country' AS country FROM run_ticket.whole_events e
    WHERE e.stored_stream = player.stream AND e.type IN ('AccountCreated', 'CountryChanged')
      AND e.position <= (SELECT run_ticket.as_of())
    ORDER BY e.version DESC LIMIT 1) moved ON true
  WHERE run.type = 'RunSubmitted';

-- What a restore must not undo, by ids alone. `first` is an anonymous player's first run or ban.
CREATE VIEW run_ticket.journaled_acts AS
  SELECT e.position, json_strip_nulls(json_build_object(
    'id', e.id, 'at', run_ticket.iso_time(e.at),
    'act', CASE e.type WHEN 'PlayerErased' THEN 'erasure' ELSE 'token' END,
    'playerId', substring(e.stream FROM '^player:ID-(.*)'),
    'tokenHash', p.secrets -> 'tokenHash', 'runIds', e.data -> 'runIds',
    'first', CASE WHEN NOT e.data ?| '{playerId, runIds}' THEN (
      SELECT json_build_object('position', f.position, 'id', f.id) FROM run_ticket.events f
      WHERE f.position = ((e.data || p.fields) #>> '{positions, 0}')::bigint) END)) AS entry
  FROM run_ticket.events e
  LEFT JOIN LATERAL (SELECT * FROM run_ticket.personal x WHERE x.position = e.position OFFSET 0) p ON true
  WHERE e.type IN ('PlayerErased', 'TokenReplaced') AND NOT e.data ? 'part';

-- The same for erasures that are still owed.
CREATE VIEW run_ticket.journaled_orders AS
  SELECT o.metadata ->> 'commandId' AS id, json_strip_nulls(json_build_object(
    'id', o.metadata -> 'commandId', 'at', run_ticket.iso_time(o.since), 'act', 'erasure',
    'playerId', substring(o.player FROM '^ID-(.*)'),
    'first', (
      SELECT json_build_object('position', f.position, 'id', f.id) FROM run_ticket.events f
      WHERE f.position = (SELECT min(position) FROM run_ticket.personal WHERE player = o.player)))) AS entry
  FROM run_ticket.erasures_owed o;
