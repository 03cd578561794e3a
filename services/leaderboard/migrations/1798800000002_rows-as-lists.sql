-- Up Migration

DROP FUNCTION leaderboard.write_rows;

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

DROP FUNCTION leaderboard.commit_live, leaderboard.commit_rebuild;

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
