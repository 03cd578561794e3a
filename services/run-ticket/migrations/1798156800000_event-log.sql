-- Up Migration

CREATE TABLE run_ticket.events (
  position bigint PRIMARY KEY CHECK (position > 0),
  stream text COLLATE "C" NOT NULL,
  version integer NOT NULL CHECK (version > 0),
  type text NOT NULL,
  at timestamptz NOT NULL,
  data jsonb NOT NULL,
  -- Two submissions for one ticket would both be its version 2.
  UNIQUE (stream, version)
);

CREATE FUNCTION run_ticket.refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  RAISE EXCEPTION 'the event log is append-only: % is refused', TG_OP;
END $$;

CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON run_ticket.events
  FOR EACH STATEMENT EXECUTE FUNCTION run_ticket.refuse_change();
-- Also under session_replication_role = replica, which turns ordinary triggers off.
ALTER TABLE run_ticket.events ENABLE ALWAYS TRIGGER append_only;

-- Takes [{stream, version, type, at, data}] and appends each that is its stream's next event and
-- the first in the batch to claim that place. Returns the positions of those, by ordinal from 1.
--
-- Call it in autocommit at READ COMMITTED. The lock lasts until the commit, so positions are in
-- commit order, and each statement after it sees all that the previous holder wrote.
CREATE FUNCTION run_ticket.append(candidates jsonb)
RETURNS TABLE (ordinal bigint, "position" bigint)
LANGUAGE plpgsql VOLATILE SECURITY DEFINER
SET search_path = pg_catalog, pg_temp
SET lock_timeout = '1s'
-- A plan made while the log was small would otherwise scan it for ever after.
SET enable_seqscan = off
SET plan_cache_mode = force_generic_plan
SET jit = off
AS $$
DECLARE
  head bigint;
BEGIN
  PERFORM pg_advisory_xact_lock(7460001);
  SELECT coalesce(max(e.position), 0) INTO head FROM run_ticket.events e;

  RETURN QUERY
  WITH accepted AS (
    SELECT DISTINCT ON (c.stream COLLATE "C") c.*
    FROM ROWS FROM (
      jsonb_to_recordset(candidates)
        AS (stream text, version integer, type text, at timestamptz, data jsonb)
    ) WITH ORDINALITY AS c (stream, version, type, at, data, n)
    WHERE c.version = 1 + coalesce(
      (SELECT e.version FROM run_ticket.events e
       WHERE e.stream = c.stream ORDER BY e.version DESC LIMIT 1), 0)
    ORDER BY c.stream COLLATE "C", c.n
  ), numbered AS (
    -- Only now, or a dropped candidate would leave a gap.
    SELECT a.*, head + row_number() OVER (ORDER BY a.n) AS place FROM accepted a
  ), inserted AS (
    INSERT INTO run_ticket.events (position, stream, version, type, at, data)
    SELECT r.place, r.stream, r.version, r.type, r.at, r.data FROM numbered r
  )
  SELECT r.n, r.place FROM numbered r;
END $$;

-- Ends a session that holds the append lock while it waits for its client. One that is merely
-- slow, on a busy disk say, is left to finish.
CREATE FUNCTION run_ticket.end_stuck_writer() RETURNS bigint
LANGUAGE sql VOLATILE SECURITY DEFINER
SET search_path = pg_catalog, pg_temp
AS $$
  SELECT count(pg_terminate_backend(a.pid))
  FROM pg_locks l JOIN pg_stat_activity a ON a.pid = l.pid
  WHERE l.locktype = 'advisory' AND l.classid = 0 AND l.objid = 7460001 AND l.granted
    AND a.datname = current_database()
    AND a.wait_event_type = 'Client' AND a.xact_start < clock_timestamp() - interval '1 second'
$$;

CREATE FUNCTION run_ticket.iso(at timestamptz) RETURNS text LANGUAGE sql STABLE AS $$
  SELECT to_char(at AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"')
$$;

-- The events of some streams, each stream's in order.
CREATE FUNCTION run_ticket.read_streams(streams jsonb, with_logs boolean)
RETURNS TABLE ("position" bigint, stream text, version integer, type text, at text, data jsonb)
LANGUAGE plpgsql STABLE
SET enable_seqscan = off
SET plan_cache_mode = force_generic_plan
SET jit = off
AS $$
BEGIN
  RETURN QUERY
  SELECT e.position, e.stream, e.version, e.type, run_ticket.iso(e.at),
    CASE WHEN with_logs OR e.type <> 'RunSubmitted' THEN e.data ELSE e.data - 'log' END
  FROM jsonb_array_elements_text(streams) AS wanted (stream), LATERAL (
    SELECT * FROM run_ticket.events x WHERE x.stream = wanted.stream ORDER BY x.version) e;
END $$;

-- The events after a position, up to a count and a size. The first is given whatever its size.
CREATE FUNCTION run_ticket.read_page(after bigint, max_events integer, max_bytes integer)
RETURNS TABLE ("position" bigint, stream text, version integer, type text, at text, data json)
LANGUAGE plpgsql STABLE
SET enable_seqscan = off
SET jit = off
AS $$
DECLARE
  e run_ticket.events;
  body text;
  bytes bigint := 0;
BEGIN
  FOR e IN
    SELECT * FROM run_ticket.events x
    WHERE x.position > after AND x.position <= after + max_events ORDER BY x.position
  LOOP
    body := e.data;
    bytes := bytes + octet_length(body) + octet_length(e.stream) + 120;
    EXIT WHEN bytes > max_bytes AND e.position > after + 1;
    position := e.position;
    stream := e.stream;
    version := e.version;
    type := e.type;
    at := run_ticket.iso(e.at);
    data := body;
    RETURN NEXT;
  END LOOP;
END $$;

-- What admins did. The many requests that one re-verification of a game makes are left out.
CREATE INDEX events_moderation ON run_ticket.events (position)
  WHERE data ? 'actor' AND NOT data ? 'partOf';
CREATE VIEW run_ticket.moderation_events AS
  SELECT * FROM run_ticket.events WHERE data ? 'actor' AND NOT data ? 'partOf';
