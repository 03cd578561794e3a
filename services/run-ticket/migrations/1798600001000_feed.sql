-- Up Migration

-- The player of a submission or a ban: the key by which the feed knows them, and their stream as it is
-- stored. An anonymous player's key is made from their first event. So an erasure does not change it,
-- and nobody can get it back by playing under the erased name.
CREATE FUNCTION run_ticket.player_of(wanted bigint, OUT key text, OUT stream text)
LANGUAGE plpgsql STABLE SECURITY DEFINER
SET search_path = pg_catalog, pg_temp
SET enable_seqscan = off
SET plan_cache_mode = force_generic_plan
SET jit = off
AS $$
DECLARE
  known text;
  erased_at bigint;
  erasure record;
  first bigint;
BEGIN
  SELECT coalesce(p.player, p.fields ->> 'player'), p.erased_by INTO known, erased_at
  FROM run_ticket.personal p WHERE p.position = wanted;

  IF erased_at IS NULL THEN
    stream := coalesce(
      (SELECT a.stream FROM run_ticket.aliases a WHERE a.name = 'player:' || known), 'player:' || known);
    IF known <> 'anon' THEN
      first := least(
        (SELECT min(p.position) FROM run_ticket.personal p WHERE p.player = known COLLATE "C"),
        (SELECT e.position FROM run_ticket.events e WHERE e.stream = player_of.stream AND e.version = 1));
    END IF;
  ELSE
    SELECT e.stored_stream, e.data INTO erasure FROM run_ticket.whole_events e WHERE e.position = erased_at;
    IF erasure.data ? 'leaves' THEN
      SELECT p.* INTO key, stream FROM run_ticket.events e, run_ticket.player_of(e.position) p
      WHERE e.stream = 'run:' || (erasure.data ->> 'leaves') AND e.version = 2;
      RETURN;
    END IF;
    stream := erasure.stored_stream;
    IF NOT erasure.data ? 'runIds' THEN first := erasure.data #>> '{positions, 0}'; END IF;
  END IF;

  key := coalesce(
    substring(stream FROM '^player:ID-(.*)'),
    (SELECT 'anon-' || md5(e.id::text) FROM run_ticket.events e WHERE e.position = first),
    'anon');
END $$;

-- A stream's last event of some types before a position, as `{position, type, data}` and without its
-- personal text. A failed replay that left the run's verdict standing does not count.
CREATE FUNCTION run_ticket.last_event(stored_stream text, types text[], before bigint) RETURNS jsonb
LANGUAGE plpgsql STABLE SECURITY DEFINER
SET search_path = pg_catalog, pg_temp
SET enable_seqscan = off
SET plan_cache_mode = force_generic_plan
SET jit = off
AS $$
BEGIN
  RETURN (
    SELECT jsonb_build_object('position', e.position, 'type', e.type, 'data', e.data)
    FROM run_ticket.events e
    WHERE e.stream = stored_stream AND e.type = ANY (types) AND e.position + 0 < before
      AND NOT e.data ? 'kept'
    ORDER BY e.version DESC LIMIT 1);
END $$;

-- `read_log` for some types only. It also gives the event at `through`, unless it has `most` before that.
CREATE FUNCTION run_ticket.read_types(after bigint, through bigint, types text[], most integer)
RETURNS SETOF run_ticket.event
LANGUAGE plpgsql STABLE SECURITY DEFINER
SET search_path = pg_catalog, pg_temp
SET enable_seqscan = off
SET enable_bitmapscan = off
SET plan_cache_mode = force_generic_plan
SET jit = off
AS $$
BEGIN
  RETURN QUERY
  SELECT e.position, e.id, e.stream COLLATE "default", e.version, e.type, run_ticket.iso_time(e.at),
    e.data, e.metadata, e.erased
  FROM run_ticket.whole_events e
  WHERE e.position > after AND e.position <= through AND (e.type = ANY (types) OR e.position = through)
  ORDER BY e.position LIMIT most;
END $$;
