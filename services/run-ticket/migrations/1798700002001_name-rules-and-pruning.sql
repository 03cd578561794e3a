-- Up Migration

-- What admins have said about names, in order. An erasure takes a player's own.
CREATE INDEX events_name_rules ON run_ticket.events (position)
  WHERE type IN ('WordsListed', 'NameReviewed');
CREATE VIEW run_ticket.name_rules AS
  SELECT position, type, data - 'reason' AS data FROM run_ticket.whole_events
  WHERE type IN ('WordsListed', 'NameReviewed') AND NOT erased;

ALTER TABLE run_ticket.reverifications ADD COLUMN skipped bigint NOT NULL DEFAULT 0;

-- Postgres uses a pruned log's room again only after a vacuum, which by default waits for a fifth of the table.
ALTER TABLE run_ticket.input_logs SET (
  autovacuum_vacuum_scale_factor = 0.01, toast.autovacuum_vacuum_scale_factor = 0.01);

-- Deletes the input logs of these submissions, but for runs with an event after position `as_of`, which
-- may need theirs now. Gives the bytes of each log that it deleted. If such an event races with it, it
-- fails and deletes nothing. Call it in autocommit at READ COMMITTED.
CREATE FUNCTION run_ticket.prune_logs(positions bigint[], as_of bigint) RETURNS SETOF integer
LANGUAGE plpgsql VOLATILE SECURITY DEFINER
SET search_path = pg_catalog, pg_temp
-- An erasure may hold the log's lock and wait for one of these rows. This gives way long before it would.
SET lock_timeout = '200ms'
SET enable_seqscan = off
SET plan_cache_mode = force_custom_plan
SET jit = off
AS $$
DECLARE
  streams text[];
  sizes integer[];
BEGIN
  WITH deleted AS (
    DELETE FROM run_ticket.input_logs l USING run_ticket.events e
    WHERE e.position = ANY (positions) AND l.event_id = e.id
      AND e.stream NOT IN (SELECT x.stream FROM run_ticket.events x WHERE x.position > as_of)
    RETURNING e.stream, coalesce(pg_column_size(l.deflated), pg_column_size(l.plain)) AS bytes)
  SELECT array_agg(stream), array_agg(bytes) INTO streams, sizes FROM deleted;

  -- Only now, so that no append waits for the disk to find old logs.
  PERFORM pg_advisory_xact_lock(7460001);
  IF streams && ARRAY(SELECT x.stream FROM run_ticket.events x WHERE x.position > as_of) THEN
    RAISE lock_not_available USING MESSAGE = 'a run changed while its log was being pruned';
  END IF;
  RETURN QUERY SELECT unnest(sizes);
END $$;
