-- Up Migration

-- Both are null in the first release's events; the upcaster makes up for that.
ALTER TABLE run_ticket.events ADD COLUMN id uuid, ADD COLUMN metadata jsonb;

-- What an event says about a person lies here, where it can be erased, and not in the log.
CREATE TABLE run_ticket.personal (
  position bigint PRIMARY KEY,
  -- The key of a submission's player, by which an erasure finds their runs.
  player text COLLATE "C",
  -- The members of the event's data that are personal.
  fields jsonb NOT NULL,
  log text,
  -- The position of the PlayerErased event that blanked it: the audit trail of every erasure.
  erased_by bigint
);
CREATE INDEX personal_by_player ON run_ticket.personal (player, position) WHERE player IS NOT NULL;

-- A stream whose name holds a person's is stored under a random one.
CREATE TABLE run_ticket.aliases (
  name text COLLATE "C" PRIMARY KEY,
  stream text COLLATE "C" NOT NULL UNIQUE
);

-- Events with their personal text put back, and with a submission's log in a column of its own.
CREATE VIEW run_ticket.whole_events AS
  SELECT e.position, e.id, e.stream AS stored_stream, e.version, e.type, e.at, e.metadata,
    CASE WHEN e.stream LIKE 'alias:%'
      THEN coalesce((SELECT a.name FROM run_ticket.aliases a WHERE a.stream = e.stream), e.stream)
      ELSE e.stream END AS stream,
    CASE WHEN e.id IS NULL AND e.type = 'RunSubmitted' THEN e.data - 'log' ELSE e.data END
      || coalesce(p.fields, '{}') AS data,
    coalesce(p.log, e.data ->> 'log') AS log,
    p.erased_by IS NOT NULL AS erased
  FROM run_ticket.events e
  -- OFFSET keeps this a look-up by position, whatever the planner thinks of the tables' sizes.
  LEFT JOIN LATERAL (SELECT * FROM run_ticket.personal x WHERE x.position = e.position OFFSET 0) p
    ON true;

CREATE TYPE run_ticket.event AS (
  position bigint, id uuid, stream text, version integer, type text, at text,
  data jsonb, metadata jsonb, erased boolean);

CREATE FUNCTION run_ticket.iso_time(at timestamptz) RETURNS text LANGUAGE sql STABLE AS $$
  SELECT to_char(at AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"')
$$;

-- Appends decisions, each whole or not at all. `expected` says of each stream that a decision read
-- at which version it found it, the id of its last event, and the position of an event there that
-- was not yet erased. A decision whose streams have moved on, or been erased or restored, is dropped.
-- Returns the position of the first event of each that is not. The caller sees to it that no
-- decision reads a stream that an earlier one of the same call writes.
--
-- Call it in autocommit at READ COMMITTED. The lock lasts until the commit, so positions are in
-- commit order, and each statement after it sees all that the previous holder wrote.
CREATE FUNCTION run_ticket.append_decisions(expected jsonb, candidates jsonb)
RETURNS TABLE (decision integer, "position" bigint)
LANGUAGE plpgsql VOLATILE SECURITY DEFINER
SET search_path = pg_catalog, pg_temp
SET lock_timeout = '1s'
-- A plan made while the log was small would otherwise scan it for ever after.
SET enable_seqscan = off
SET plan_cache_mode = force_generic_plan
SET jit = off
AS $$
BEGIN
  PERFORM pg_advisory_xact_lock(7460001);

  RETURN QUERY
  WITH outdated AS (
    SELECT x.decision
    FROM jsonb_to_recordset(expected)
      AS x (decision integer, stream text, version integer, last_id uuid, unerased bigint)
    LEFT JOIN LATERAL (
      SELECT e.version, e.id FROM run_ticket.events e
      -- A run's stream never has an alias, and most streams are runs'.
      WHERE e.stream = CASE WHEN starts_with(x.stream, 'run:') THEN x.stream ELSE coalesce(
        (SELECT a.stream FROM run_ticket.aliases a WHERE a.name = x.stream), x.stream) END
      ORDER BY e.version DESC LIMIT 1) newest ON true
    WHERE x.version <> coalesce(newest.version, 0) OR x.last_id <> newest.id
      OR (SELECT p.erased_by FROM run_ticket.personal p WHERE p.position = x.unerased) IS NOT NULL
  ), accepted AS (
    -- Numbered only now, or a dropped decision would leave a gap.
    SELECT c.*, row_number() OVER (ORDER BY c.n)
      + (SELECT coalesce(max(e.position), 0) FROM run_ticket.events e) AS place
    FROM ROWS FROM (jsonb_to_recordset(candidates) AS (
      decision integer, id uuid, stream text, alias text, version integer, type text,
      at timestamptz, data jsonb, metadata jsonb, player text, personal jsonb, log text)
    ) WITH ORDINALITY AS c (
      decision, id, stream, alias, version, type, at, data, metadata, player, personal, log, n)
    WHERE c.decision NOT IN (SELECT o.decision FROM outdated o)
  ), aliased AS (
    INSERT INTO run_ticket.aliases (name, stream)
    SELECT c.stream, c.alias FROM accepted c WHERE c.alias IS NOT NULL AND c.version = 1
  ), logged AS (
    INSERT INTO run_ticket.events (position, id, stream, version, type, at, data, metadata)
    SELECT c.place, c.id,
      CASE WHEN starts_with(c.stream, 'run:') THEN c.stream ELSE coalesce(
        c.alias, (SELECT a.stream FROM run_ticket.aliases a WHERE a.name = c.stream), c.stream) END,
      c.version, c.type, c.at, c.data, c.metadata
    FROM accepted c
  ), kept_apart AS (
    INSERT INTO run_ticket.personal (position, player, fields, log)
    SELECT c.place, c.player, c.personal, c.log FROM accepted c WHERE c.personal IS NOT NULL
  )
  SELECT c.decision, min(c.place) FROM accepted c GROUP BY c.decision;
END $$;

-- The events of some streams, each stream's in order, without logs.
CREATE FUNCTION run_ticket.read_histories(streams json) RETURNS SETOF run_ticket.event
LANGUAGE plpgsql STABLE
SET enable_seqscan = off
SET plan_cache_mode = force_generic_plan
SET jit = off
AS $$
BEGIN
  RETURN QUERY
  SELECT e.position, e.id, wanted.name, e.version, e.type, run_ticket.iso_time(e.at),
    e.data, e.metadata, e.erased
  FROM json_array_elements_text(streams) AS wanted (name), LATERAL (
    SELECT * FROM run_ticket.whole_events w
    WHERE w.stored_stream = coalesce(
      (SELECT a.stream FROM run_ticket.aliases a WHERE a.name = wanted.name), wanted.name)
    ORDER BY w.version) e;
END $$;

-- These two are all that the leaderboard may do with the log.

CREATE FUNCTION run_ticket.head() RETURNS bigint
LANGUAGE plpgsql STABLE SECURITY DEFINER
SET search_path = pg_catalog, pg_temp
SET enable_seqscan = off
SET jit = off
AS $$
BEGIN
  RETURN (SELECT coalesce(max(position), 0) FROM run_ticket.events);
END $$;

-- The events after a position, without logs.
CREATE FUNCTION run_ticket.read_log(after bigint, max_events integer) RETURNS SETOF run_ticket.event
LANGUAGE plpgsql STABLE SECURITY DEFINER
SET search_path = pg_catalog, pg_temp
SET enable_seqscan = off
SET plan_cache_mode = force_generic_plan
SET jit = off
AS $$
BEGIN
  RETURN QUERY
  SELECT e.position, e.id, e.stream COLLATE "default", e.version, e.type, run_ticket.iso_time(e.at),
    e.data, e.metadata, e.erased
  FROM run_ticket.whole_events e
  WHERE e.position > after AND e.position <= after + max_events ORDER BY e.position;
END $$;
