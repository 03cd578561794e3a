-- Up Migration

-- A restore gives old positions to new events, so a follower of the log compares ids. An event's
-- mark is the last 32 bits of its id, as in libs/event-log/trail.ts. `marks` is their sum over the
-- events in (after, through], modulo 2^32, or NULL if the log does not reach that far.
CREATE FUNCTION run_ticket.check_log(after bigint, through bigint, OUT head bigint, OUT marks bigint)
LANGUAGE plpgsql STABLE SECURITY DEFINER
SET search_path = pg_catalog, pg_temp
SET enable_seqscan = off
SET plan_cache_mode = force_generic_plan
SET jit = off
AS $$
BEGIN
  SELECT (SELECT coalesce(max(position), 0) FROM run_ticket.events),
    coalesce(sum(coalesce(('x' || right(id::text, 8))::bit(32)::bigint, position)), 0) % 4294967296
  INTO head, marks
  FROM run_ticket.events WHERE position > after AND position <= through;
  IF head < through THEN marks := NULL; END IF;
END $$;

-- `read_log` for a reader who only wants to know how runs came out. It leaves out tickets, and each
-- submission that is directly followed by its verdict, but never the last event of the stretch.
CREATE FUNCTION run_ticket.skim_log(after bigint, max_events integer) RETURNS SETOF run_ticket.event
LANGUAGE plpgsql STABLE SECURITY DEFINER
SET search_path = pg_catalog, pg_temp
SET enable_seqscan = off
SET enable_hashjoin = off
SET enable_mergejoin = off
SET plan_cache_mode = force_generic_plan
SET jit = off
AS $$
BEGIN
  RETURN QUERY
  SELECT e.position, e.id, e.stream COLLATE "default", e.version, e.type, run_ticket.iso_time(e.at),
    e.data, e.metadata, e.erased
  FROM (
    SELECT position, type, stream, lead(type) OVER next AS next_type, lead(stream) OVER next AS next_stream
    FROM run_ticket.events WHERE position > after AND position <= after + max_events
    WINDOW next AS (ORDER BY position)
  ) x JOIN run_ticket.whole_events e USING (position)
  WHERE x.next_type IS NULL OR NOT (x.type = 'RunOpened'
    OR x.type = 'RunSubmitted' AND x.next_type = 'RunVerified' AND x.next_stream = x.stream)
  ORDER BY x.position;
END $$;
