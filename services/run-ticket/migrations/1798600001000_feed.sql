-- Up Migration

CREATE FUNCTION run_ticket.feed_key(stream text, first_event uuid) RETURNS text LANGUAGE sql IMMUTABLE AS $$
  SELECT CASE WHEN starts_with(stream, 'player:ID-') THEN substr(stream, 11)
    ELSE coalesce('anon-' || md5(first_event::text), 'anon') END
$$;

-- `player_of` for the events that have not been erased. Each OFFSET keeps a look-up from being repeated.
CREATE VIEW run_ticket.unerased_players AS
  SELECT p.position, own.stream, run_ticket.feed_key(own.stream, first.id) AS key
  FROM run_ticket.personal p
  CROSS JOIN LATERAL (SELECT coalesce(p.player, p.fields ->> 'player') COLLATE "C" AS key OFFSET 0) known
  LEFT JOIN LATERAL (
    SELECT a.stream FROM run_ticket.aliases a WHERE a.name = 'player:' || known.key OFFSET 0) alias ON true
  CROSS JOIN LATERAL (SELECT coalesce(alias.stream, 'player:' || known.key) AS stream) own
  LEFT JOIN LATERAL (
    SELECT e.id FROM run_ticket.events e
    WHERE known.key <> 'anon' AND e.position = least(
      (SELECT min(r.position) FROM run_ticket.personal r WHERE r.player = known.key),
      (SELECT s.position FROM run_ticket.events s
        WHERE alias.stream IS NOT NULL AND s.stream = alias.stream AND s.version = 1))
    OFFSET 0) first ON true
  WHERE p.erased_by IS NULL;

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
  erasure record;
BEGIN
  SELECT p.key, p.stream INTO key, stream FROM run_ticket.unerased_players p WHERE p.position = wanted;
  IF FOUND THEN RETURN; END IF;

  SELECT e.stored_stream, e.data INTO erasure FROM run_ticket.whole_events e
  WHERE e.position = (SELECT p.erased_by FROM run_ticket.personal p WHERE p.position = wanted);
  IF erasure.data ? 'leaves' THEN
    SELECT p.* INTO key, stream FROM run_ticket.events e, run_ticket.player_of(e.position) p
    WHERE e.stream = 'run:' || (erasure.data ->> 'leaves') AND e.version = 2;
    RETURN;
  END IF;
  stream := erasure.stored_stream;
  key := run_ticket.feed_key(stream, (
    SELECT e.id FROM run_ticket.events e
    WHERE NOT erasure.data ? 'runIds' AND e.position = (erasure.data #>> '{positions, 0}')::bigint));
END $$;

-- The keys of many in one statement, which costs a fraction of a call for each.
CREATE FUNCTION run_ticket.keys_of(positions bigint[]) RETURNS TABLE (at bigint, key text)
LANGUAGE plpgsql STABLE SECURITY DEFINER
SET search_path = pg_catalog, pg_temp
SET enable_seqscan = off
SET plan_cache_mode = force_generic_plan
SET jit = off
AS $$
BEGIN
  RETURN QUERY
  SELECT wanted, coalesce(
    (SELECT p.key FROM run_ticket.unerased_players p WHERE p.position = wanted),
    (run_ticket.player_of(wanted)).key) COLLATE "default"
  FROM unnest(positions) wanted;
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
