-- Up Migration

-- The fold in projections/fold.ts says which rows to store and delete. SQL only does so.
DROP FUNCTION leaderboard.commit_live, leaderboard.commit_rebuild, leaderboard.apply_changes,
  leaderboard.apply_erasures, leaderboard.live_entries, leaderboard.entries_to_pack, leaderboard.log_has;

ALTER TABLE leaderboard.generations RENAME COLUMN checkpoint_mark TO checkpoint_fingerprint;

ALTER TABLE leaderboard.packs RENAME TO snapshots;
ALTER INDEX leaderboard.packs_pkey RENAME TO snapshots_pkey;
ALTER INDEX leaderboard.packs_empty RENAME TO snapshots_empty;
ALTER FUNCTION leaderboard.empty_packs RENAME TO empty_snapshots;
CREATE OR REPLACE FUNCTION leaderboard.empty_snapshots() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO leaderboard.snapshots AS snapshot (generation, first_position)
  SELECT DISTINCT generation, position / 8192 * 8192 FROM changed ORDER BY 1, 2
  ON CONFLICT (generation, first_position)
  DO UPDATE SET revision = snapshot.revision + 1, changed_at = now(), bytes = NULL;
  RETURN NULL;
END $$;

-- Entries of format 1 held a copy of their result. Now they too point at their verdict in the log.
-- No snapshot holds either column, so none is emptied.
ALTER TABLE leaderboard.entries DISABLE TRIGGER updated;
UPDATE leaderboard.entries e SET verdict_position = (
  SELECT max(v.position) FROM run_ticket.events v
  WHERE v.stream = 'run:' || e.run_id AND v.type = 'RunVerified' AND v.position <= g.checkpoint_position)
FROM leaderboard.generations g
WHERE g.id = e.generation AND g.state <> 'retired' AND e.status = 'verified' AND e.verdict_position IS NULL;
ALTER TABLE leaderboard.entries ENABLE TRIGGER updated, DROP COLUMN result;

-- One row for each erasure, by its position. Row 0 holds those that came before this migration.
ALTER TABLE leaderboard.erased ADD COLUMN positions bigint[];
WITH earlier AS (DELETE FROM leaderboard.erased RETURNING position)
INSERT INTO leaderboard.erased SELECT 0, array_agg(position) FROM earlier HAVING count(*) > 0;
ALTER TABLE leaderboard.erased ALTER COLUMN positions SET NOT NULL;

-- Of the run's submission, which leads to its entry.
ALTER TABLE leaderboard.podiums ADD COLUMN position bigint;
UPDATE leaderboard.podiums p SET position = r.position FROM leaderboard.runs r WHERE r.run_id = p.run_id;
DELETE FROM leaderboard.podiums WHERE position IS NULL;
ALTER TABLE leaderboard.podiums ALTER COLUMN position SET NOT NULL;

-- What a snapshot is made from, in the order of the log: the `SnapshotEntry`s of projections/snapshot.ts.
CREATE FUNCTION leaderboard.snapshot_entries(target integer, first bigint) RETURNS json
LANGUAGE plpgsql STABLE
-- During a rebuild the planner has no statistics, and must still take the primary key.
SET enable_seqscan = off
SET enable_sort = off
SET jit = off
AS $$
BEGIN
  RETURN (
    SELECT coalesce(json_agg(json_build_array(
      json_build_array(game, rules_version, mode, competition, round, shared_seed, unplaced)::text,
      pace IS NOT NULL, ARRAY[position, score, tie_break],
      json_build_array(run_id, name, player, (date_part('epoch', submitted_at) * 1000)::bigint, details),
      team
    )), '[]')
    FROM (
      SELECT * FROM leaderboard.entries
      WHERE generation = target AND position BETWEEN first AND first + 8191
        AND status = 'verified' AND listed
      ORDER BY position) e);
END $$;

-- Entries by position, in one generation or else in the live one.
CREATE FUNCTION leaderboard.entries_at(target integer, positions bigint[])
RETURNS SETOF leaderboard.entries LANGUAGE plpgsql STABLE
-- The plan must be the primary key's, however small the table once was.
SET enable_seqscan = off
SET enable_bitmapscan = off
SET plan_cache_mode = force_generic_plan
SET jit = off
AS $$
BEGIN
  target := coalesce(target, (SELECT id FROM leaderboard.live_generation));
  RETURN QUERY
  SELECT e.* FROM unnest(positions) AS wanted (position), LATERAL (
    SELECT * FROM leaderboard.entries x
    WHERE x.generation = target AND x.position >= wanted.position ORDER BY x.position LIMIT 1) e
  WHERE e.position = wanted.position;
END $$;

-- Each name in a pattern for `format`, joined by commas.
CREATE FUNCTION leaderboard.listed(pattern text, names text[]) RETURNS text LANGUAGE sql IMMUTABLE
RETURN (SELECT string_agg(format(pattern, name), ', ') FROM unnest(names) AS name);

-- Carries out the batches of projections/writes.ts in one generation. A row lists the values of its
-- batch's columns, and then its date: the position of its last change. It is left out if that is not
-- past `checkpoint`. EXECUTE plans afresh, so that a plan made on an empty table is never kept.
CREATE FUNCTION leaderboard.write_rows(target integer, checkpoint bigint, batches jsonb)
RETURNS void LANGUAGE plpgsql VOLATILE
SET jit = off
AS $$
DECLARE
  batch record;
  one jsonb;
  has_generation boolean;
  cells text;
  condition text;
  settings text;
BEGIN
  FOR batch IN
    SELECT * FROM jsonb_to_recordset(batches) AS (action text, "table" text, key text[], columns text[], rows jsonb)
  LOOP
    has_generation := 'generation' = ANY (batch.key);
    IF batch.action = 'store' THEN
      SELECT string_agg(format(
        CASE WHEN atttypid::regtype::text LIKE '%[]'
          THEN 'ARRAY(SELECT jsonb_array_elements_text(r -> %s))::%s' ELSE '(r ->> %s)::%s' END,
        n - 1, atttypid::regtype), ', ' ORDER BY n)
      INTO cells FROM unnest(batch.columns) WITH ORDINALITY AS c (name, n)
      JOIN pg_attribute ON attrelid = format('leaderboard.%I', batch."table")::regclass AND attname = c.name;
      EXECUTE format(
        'INSERT INTO leaderboard.%1$I AS kept (%2$s %4$s)
         SELECT %3$s %8$s FROM jsonb_array_elements($1) r WHERE (r -> -1)::bigint > $2
         ON CONFLICT (%5$s) DO UPDATE SET (%4$s) = ROW(%6$s) WHERE ROW(%7$s)::text <> ROW(%6$s)::text',
        batch."table", CASE WHEN has_generation THEN 'generation,' END,
        CASE WHEN has_generation THEN target || ',' END, leaderboard.listed('%I', batch.columns),
        leaderboard.listed('%I', batch.key), leaderboard.listed('excluded.%I', batch.columns),
        leaderboard.listed('kept.%I', batch.columns), cells)
      USING batch.rows, checkpoint;
      CONTINUE;
    END IF;

    FOR one IN SELECT r FROM jsonb_array_elements(batch.rows) r WHERE (r -> -1)::bigint > checkpoint LOOP
      IF batch.action = 'erase' THEN
        condition := format('%I = ANY (%L)', batch.columns[1], ARRAY(SELECT jsonb_array_elements_text(one -> 0)));
      ELSE
        SELECT string_agg(pair, ' AND ') FILTER (WHERE name = ANY (batch.key)),
          string_agg(pair, ', ') FILTER (WHERE name <> ALL (batch.key))
        INTO condition, settings
        FROM unnest(batch.columns) WITH ORDINALITY AS c (name, n), format('%I = %L', name, one ->> n::integer - 1) pair;
      END IF;
      IF has_generation THEN condition := format('generation = %s AND %s', target, condition); END IF;
      EXECUTE format(
        CASE batch.action WHEN 'update' THEN 'UPDATE leaderboard.%1$I SET %3$s WHERE %2$s'
          ELSE 'DELETE FROM leaderboard.%1$I WHERE %2$s' END,
        batch."table", condition, settings);
    END LOOP;
  END LOOP;
END $$;

-- Whether the log has an event with this fingerprint at this position, or any event if none is given.
CREATE FUNCTION leaderboard.log_has(at bigint, fingerprint bigint) RETURNS boolean
LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN at = 0 OR coalesce((
    SELECT logged = coalesce(fingerprint, logged)
    FROM run_ticket.check_log(at - 1, at) AS log (head, logged)), false);
END $$;

-- If the log was put back without these tables, they hold events that now never happened. An empty
-- generation then takes their place at once. Says whether that was so.
CREATE OR REPLACE FUNCTION leaderboard.drop_unfounded() RETURNS boolean LANGUAGE plpgsql VOLATILE AS $$
BEGIN
  PERFORM FROM leaderboard.generations
  WHERE state = 'live' AND NOT leaderboard.log_has(checkpoint_position, checkpoint_fingerprint) FOR UPDATE;
  IF NOT FOUND THEN RETURN false; END IF;

  UPDATE leaderboard.generations SET state = 'retired', worker = NULL, leased_until = '-infinity'
  WHERE state <> 'retired';
  INSERT INTO leaderboard.generations (state) VALUES ('live');
  DELETE FROM leaderboard.records;
  DELETE FROM leaderboard.erased;
  DELETE FROM leaderboard.podiums;
  DELETE FROM leaderboard.deliveries WHERE position > run_ticket.head();
  UPDATE leaderboard.followers SET position = least(position, run_ticket.head());
  RETURN true;
END $$;

-- Stores the changes of the events in (after, through] in the live generation, with the checkpoint,
-- provided that the checkpoint still lies in that stretch: if it does not, another replica has got
-- further. `fingerprint` is that of the event at `through`, and `stored` is NULL if the log has another.
-- `places` change the podiums as of `through`, by boards loaded from generation `loaded`.
-- `erasures` are carried out in every generation.
CREATE FUNCTION leaderboard.commit_live(
  loaded integer, after bigint, through bigint, fingerprint bigint,
  batches jsonb, erasures jsonb, places jsonb, OUT stored bigint, OUT placed boolean)
LANGUAGE plpgsql VOLATILE
SET jit = off
AS $$
DECLARE
  live integer;
BEGIN
  -- A rebuild may hold events that it read before the erasure. Without its lease it reads them again.
  IF erasures IS NOT NULL THEN
    UPDATE leaderboard.generations SET worker = NULL, leased_until = '-infinity'
    WHERE state = 'building';
  END IF;

  -- If a rebuild takes over while the first try waits for the lock, only the second can see it.
  FOR try IN 1..2 LOOP
    SELECT id, checkpoint_position INTO live, stored FROM leaderboard.generations
    WHERE state = 'live' FOR UPDATE;
    EXIT WHEN FOUND;
  END LOOP;
  placed := false;
  IF NOT leaderboard.log_has(through, fingerprint) THEN stored := NULL; RETURN; END IF;
  IF NOT stored BETWEEN after AND through THEN RETURN; END IF;

  PERFORM leaderboard.write_rows(live, stored, batches);
  UPDATE leaderboard.generations SET checkpoint_position = through, checkpoint_fingerprint = fingerprint
  WHERE id = live;
  stored := through;
  placed := live = loaded;
  IF placed THEN PERFORM leaderboard.write_rows(live, -1, places); END IF;
  PERFORM leaderboard.write_rows(id, -1, erasures) FROM leaderboard.generations WHERE erasures IS NOT NULL;
END $$;

-- The same for the generation being built, by the worker that holds its lease. It takes over here,
-- as soon as it has caught up with the live one. Returns its state, or NULL if nothing was stored.
CREATE FUNCTION leaderboard.commit_rebuild(
  target integer, holder text, after bigint, through bigint, fingerprint bigint,
  batches jsonb, erasures jsonb, OUT outcome text)
LANGUAGE plpgsql VOLATILE
SET jit = off
AS $$
DECLARE
  replaced integer;
BEGIN
  UPDATE leaderboard.generations
  SET checkpoint_position = through, checkpoint_fingerprint = coalesce(fingerprint, checkpoint_fingerprint),
    leased_until = clock_timestamp() + interval '3 seconds'
  WHERE id = target AND state = 'building' AND worker = holder AND checkpoint_position = after
    AND leaderboard.log_has(through, fingerprint)
  RETURNING state INTO outcome;
  IF NOT FOUND THEN RETURN; END IF;
  PERFORM leaderboard.write_rows(target, after, batches);

  -- If a commit to the live one is in flight, this waits for it and then looks again.
  UPDATE leaderboard.generations SET state = 'retired'
  WHERE state = 'live' AND checkpoint_position <= through RETURNING id INTO replaced;
  IF FOUND THEN
    UPDATE leaderboard.generations SET state = 'live', worker = NULL, leased_until = '-infinity'
    WHERE id = target RETURNING state INTO outcome;
    INSERT INTO leaderboard.rebuilds (generation, started_at, replaced)
    SELECT id, started_at, replaced FROM leaderboard.generations WHERE id = target;
  END IF;
  PERFORM leaderboard.write_rows(id, -1, erasures) FROM leaderboard.generations WHERE erasures IS NOT NULL;
END $$;
