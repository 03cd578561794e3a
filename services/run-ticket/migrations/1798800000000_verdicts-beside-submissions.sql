-- Up Migration

-- Nearly every RunVerified is appended together with its submission, and would only repeat it. Such a
-- one has no metadata, and no personal row until it is erased: both follow from the event before it.
ALTER TABLE run_ticket.events ALTER metadata DROP NOT NULL;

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

CREATE OR REPLACE VIEW run_ticket.whole_events AS
  SELECT e.position, e.id, e.stream AS stored_stream, e.version, e.type, e.at, e.metadata,
    CASE WHEN e.stream LIKE 'alias:%'
      THEN coalesce((SELECT a.name FROM run_ticket.aliases a WHERE a.stream = e.stream), e.stream)
      ELSE e.stream END AS stream,
    e.data, e.erased
  FROM run_ticket.events_with_secrets e;

-- The events of some streams, each stream's in order, with their secrets.
CREATE OR REPLACE FUNCTION run_ticket.read_streams(streams json) RETURNS SETOF run_ticket.event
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
