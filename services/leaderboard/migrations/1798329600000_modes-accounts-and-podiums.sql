-- Up Migration

-- A replica of the first release would skip events that it does not know. Without this column
-- and this function it cannot start, rebuild or write.
ALTER TABLE leaderboard.generations RENAME COLUMN checkpoint TO checkpoint_position;
DROP FUNCTION leaderboard.commit_changes;

-- Of the event at the checkpoint; see `run_ticket.check_log`. The first release stored none.
ALTER TABLE leaderboard.generations ADD COLUMN checkpoint_mark bigint;

ALTER TABLE leaderboard.entries
  ADD COLUMN mode text,
  -- False if the game keeps the run off its boards.
  ADD COLUMN listed boolean NOT NULL DEFAULT true,
  -- What a search finds an anonymous name by, where that is not the player's key.
  ADD COLUMN search_key text COLLATE "C",
  -- The position of the last event that changed it.
  ADD COLUMN as_of bigint NOT NULL DEFAULT 0,
  -- Its `result` is read from the event there. Only the first release kept a copy in this table.
  ADD COLUMN verdict_position bigint,
  -- These five are as in the events, except that an open pace is null.
  ADD COLUMN competition text,
  ADD COLUMN round integer,
  ADD COLUMN shared_seed boolean,
  ADD COLUMN unplaced text,
  ADD COLUMN pace text,
  ADD COLUMN copied_from uuid,
  -- A moderator has reviewed it since it was last flagged.
  ADD COLUMN approved boolean NOT NULL DEFAULT false,
  DROP CONSTRAINT entries_status_check,
  ADD CHECK (status IN ('pending', 'verified', 'failed', 'rejected'));

DROP INDEX leaderboard.entries_notable;
CREATE INDEX entries_notable ON leaderboard.entries (generation, position)
  WHERE status IN ('failed', 'rejected') OR disqualified OR approved OR previous_score IS NOT NULL;
CREATE INDEX entries_flagged ON leaderboard.entries (generation, position) WHERE flags <> '{}';
CREATE INDEX entries_desynced ON leaderboard.entries (generation, game, rules_version)
  WHERE flags @> '{desync}';

-- Of its PlayerBanned event, by which an erasure finds it.
ALTER TABLE leaderboard.bans ADD COLUMN position bigint NOT NULL DEFAULT 0;

CREATE TABLE leaderboard.accounts (
  generation integer NOT NULL,
  player text COLLATE "C" NOT NULL,
  name text NOT NULL,
  search_key text COLLATE "C" NOT NULL,
  country text,
  PRIMARY KEY (generation, player)
);

-- There are a few for each round, so a start simply applies them again.
CREATE TABLE leaderboard.competition_changes (
  generation integer NOT NULL,
  position bigint NOT NULL,
  change json NOT NULL,
  PRIMARY KEY (generation, position)
);

-- Each first verdict that took first place on an all-time board from another run, by its position.
-- It is whole through the live checkpoint. It says what the boards showed, so no rebuild alters it.
CREATE TABLE leaderboard.records (
  position bigint PRIMARY KEY,
  run_id uuid NOT NULL,
  previous_run_id uuid NOT NULL,
  previous_score bigint NOT NULL,
  -- These two are of the runs' submissions.
  run_position bigint NOT NULL,
  previous_position bigint NOT NULL
);

-- The positions of erased players' events. An erasure holds for every generation.
CREATE TABLE leaderboard.erased (position bigint PRIMARY KEY);

-- For SQL dashboards; see docs/boards.md. It always shows the live generation.
CREATE TABLE leaderboard.podiums (
  game text NOT NULL,
  rules_version integer NOT NULL,
  mode text NOT NULL,
  time_window text NOT NULL GENERATED ALWAYS AS (CASE
    WHEN period = 'all' THEN 'all' WHEN period LIKE '%-W%' THEN 'week'
    WHEN period LIKE '%-%-%' THEN 'day' ELSE 'month' END) STORED,
  period text NOT NULL,
  place integer NOT NULL CHECK (place BETWEEN 1 AND 3),
  run_id uuid NOT NULL,
  score bigint NOT NULL,
  PRIMARY KEY (game, rules_version, mode, period, place)
);

-- Rebuilds that have taken over or were stopped. The last three are null until they are counted.
CREATE TABLE leaderboard.rebuilds (
  generation integer PRIMARY KEY,
  started_at timestamptz NOT NULL,
  -- The generation that it took over from. Null if it was stopped.
  replaced integer,
  ended_at timestamptz,
  runs integer,
  changed integer
);

CREATE VIEW leaderboard.live_generation AS
  SELECT id, checkpoint_position AS checkpoint FROM leaderboard.generations WHERE state = 'live';

-- The live entries as people see them.
CREATE VIEW leaderboard.runs AS
  SELECT e.position, e.run_id, e.game, e.rules_version, e.mode, e.player,
    coalesce(a.name, e.name) AS name, coalesce(a.search_key, e.search_key, e.player) AS search_key,
    e.submitted_at, e.status, e.disqualified, e.score, e.previous_score, e.flags, e.details,
    e.competition, e.round, e.shared_seed, e.copied_from, e.approved,
    EXISTS (SELECT FROM leaderboard.bans b WHERE b.generation = e.generation AND b.player = e.player)
      AS banned
  FROM leaderboard.entries e
  LEFT JOIN leaderboard.accounts a ON a.generation = e.generation AND a.player = e.player
  WHERE e.generation = (SELECT id FROM leaderboard.generations WHERE state = 'live');

-- Where in the log each round opened.
CREATE VIEW leaderboard.rounds AS
  SELECT change ->> 'competition' AS competition, (change #>> '{course,round}')::integer AS round, position
  FROM leaderboard.competition_changes
  WHERE generation = (SELECT id FROM leaderboard.generations WHERE state = 'live')
    AND change ->> 'step' = 'opened';

CREATE VIEW leaderboard.desyncs AS
  SELECT game, rules_version, count(*)::integer AS runs FROM leaderboard.entries
  WHERE generation = (SELECT id FROM leaderboard.generations WHERE state = 'live')
    AND flags @> '{desync}'
  GROUP BY game, rules_version;

-- Applies to one generation those of the changes that are newer than its checkpoint. Of several
-- changes to one thing, only the last is given. Entries come apart, so that they are parsed once.
CREATE FUNCTION leaderboard.apply_changes(
  target integer, checkpoint bigint, entries json, changes json)
RETURNS void LANGUAGE plpgsql VOLATILE
SET jit = off
AS $$
DECLARE
  change record;
BEGIN
  INSERT INTO leaderboard.entries (
    generation, verdict_position, as_of, position, run_id, game, rules_version, mode, name, player, search_key,
    submitted_at, status, listed, score, tie_break, previous_score, flags, details,
    competition, round, shared_seed, unplaced, pace)
  SELECT target, nullif(e."asOf", e.position), e.* FROM json_to_recordset(entries) AS e (
    "asOf" bigint, position bigint, "runId" uuid, game text, "rulesVersion" integer, mode text,
    name text, player text, "searchKey" text, "submittedAt" timestamptz, status text,
    listed boolean, score bigint, "tieBreak" bigint, "previousScore" bigint, flags text[],
    details json, competition text, round integer, "sharedSeed" boolean, unplaced text, pace text)
  WHERE e."asOf" > checkpoint
  ON CONFLICT (generation, position) DO UPDATE SET
    as_of = excluded.as_of, status = excluded.status, listed = excluded.listed,
    score = excluded.score, tie_break = excluded.tie_break, previous_score = excluded.previous_score,
    flags = excluded.flags, details = excluded.details, result = NULL,
    verdict_position = excluded.verdict_position, unplaced = excluded.unplaced, pace = excluded.pace;

  INSERT INTO leaderboard.competition_changes
  SELECT target, (c ->> 'asOf')::bigint, c FROM json_array_elements(changes -> 'competition') AS c
  WHERE (c ->> 'asOf')::bigint > checkpoint;

  -- EXECUTE plans afresh, so that a plan made on an empty table is never kept.
  FOR change IN
    SELECT * FROM json_to_recordset(changes -> 'other') AS c (
      kind text, "asOf" bigint, position bigint, disqualified boolean, player text,
      name text, "searchKey" text, country text, approved boolean, flag text, "copiedFrom" uuid,
      "runId" uuid, "previousRunId" uuid, "previousScore" bigint, "runPosition" bigint,
      "previousPosition" bigint)
    WHERE c."asOf" > checkpoint
    -- An account's name makes its row.
    ORDER BY c.kind <> 'name'
  LOOP
    CASE change.kind
    WHEN 'disqualification' THEN
      EXECUTE 'UPDATE leaderboard.entries SET disqualified = $3, as_of = greatest(as_of, $4)
        WHERE generation = $1 AND position = $2'
      USING target, change.position, change.disqualified, change."asOf";
    WHEN 'approval' THEN
      EXECUTE 'UPDATE leaderboard.entries SET approved = $3, as_of = greatest(as_of, $4)
        WHERE generation = $1 AND position = $2'
      USING target, change.position, change.approved, change."asOf";
    WHEN 'flag' THEN
      EXECUTE 'UPDATE leaderboard.entries SET copied_from = $3 WHERE generation = $1 AND position = $2'
      USING target, change.position, change."copiedFrom";
      -- A later verdict has the flag already. `details` is edited as text, to keep its other bytes.
      EXECUTE $sql$UPDATE leaderboard.entries SET flags = flags || $3, details = replace(details::text,
          '"flags":' || to_json(flags), '"flags":' || to_json(flags || $3))::json
        WHERE generation = $1 AND position = $2 AND status = 'verified' AND $3 <> ALL (flags)$sql$
      USING target, change.position, change.flag;
    WHEN 'record' THEN
      INSERT INTO leaderboard.records VALUES (change."asOf", change."runId",
        change."previousRunId", change."previousScore", change."runPosition", change."previousPosition")
      ON CONFLICT DO NOTHING;
    WHEN 'ban' THEN
      INSERT INTO leaderboard.bans VALUES (target, change.player, change."asOf")
      ON CONFLICT (generation, player) DO UPDATE SET position = excluded.position;
    WHEN 'unban' THEN
      EXECUTE 'DELETE FROM leaderboard.bans WHERE generation = $1 AND player = $2'
      USING target, change.player;
    WHEN 'name' THEN
      INSERT INTO leaderboard.accounts VALUES (target, change.player, change.name, change."searchKey")
      ON CONFLICT (generation, player) DO UPDATE
      SET name = excluded.name, search_key = excluded.search_key;
    WHEN 'country' THEN
      EXECUTE 'UPDATE leaderboard.accounts SET country = $3 WHERE generation = $1 AND player = $2'
      USING target, change.player, change.country;
    END CASE;
  END LOOP;
END $$;

-- Drops erased players from every generation.
CREATE FUNCTION leaderboard.apply_erasures(erasures json) RETURNS void LANGUAGE plpgsql VOLATILE
SET plan_cache_mode = force_custom_plan
SET jit = off
AS $$
DECLARE
  target integer;
  positions bigint[] := ARRAY(
    SELECT unnest(e.positions) FROM json_to_recordset(erasures) AS e (positions bigint[]));
  players text[] := ARRAY(SELECT e.player FROM json_to_recordset(erasures) AS e (player text));
BEGIN
  INSERT INTO leaderboard.erased SELECT unnest(positions) ON CONFLICT DO NOTHING;
  DELETE FROM leaderboard.records WHERE run_position = ANY (positions);
  FOR target IN SELECT id FROM leaderboard.generations LOOP
    WITH dropped AS (
      DELETE FROM leaderboard.entries WHERE generation = target AND position = ANY (positions)
      RETURNING run_id)
    DELETE FROM leaderboard.podiums WHERE run_id IN (SELECT run_id FROM dropped);
    DELETE FROM leaderboard.bans WHERE generation = target AND position = ANY (positions);
    DELETE FROM leaderboard.accounts WHERE generation = target AND player = ANY (players);
  END LOOP;
END $$;

-- Whether the log has an event with this mark at this position, or any event if no mark is given.
CREATE FUNCTION leaderboard.log_has(at bigint, mark bigint) RETURNS boolean LANGUAGE plpgsql STABLE
AS $$
BEGIN
  RETURN at = 0 OR coalesce(
    (SELECT marks = coalesce(mark, marks) FROM run_ticket.check_log(at - 1, at)), false);
END $$;

-- If the log was put back without these tables, they hold events that now never happened. An empty
-- generation then takes their place at once. Says whether that was so.
CREATE FUNCTION leaderboard.drop_unfounded() RETURNS boolean LANGUAGE plpgsql VOLATILE AS $$
BEGIN
  PERFORM FROM leaderboard.generations
  WHERE state = 'live' AND NOT leaderboard.log_has(checkpoint_position, checkpoint_mark) FOR UPDATE;
  IF NOT FOUND THEN RETURN false; END IF;

  UPDATE leaderboard.generations SET state = 'retired', worker = NULL, leased_until = '-infinity'
  WHERE state <> 'retired';
  INSERT INTO leaderboard.generations (state) VALUES ('live');
  DELETE FROM leaderboard.records;
  DELETE FROM leaderboard.erased;
  DELETE FROM leaderboard.podiums;
  DELETE FROM leaderboard.deliveries WHERE position > run_ticket.head();
  UPDATE leaderboard.webhooks SET checkpoint = least(checkpoint, run_ticket.head());
  RETURN true;
END $$;

-- Stores the changes of the events in (after, through] in the live generation, with the checkpoint,
-- provided that the checkpoint still lies in that stretch: if it does not, another replica has got
-- further. `mark` is that of the event at `through`, and `stored` is NULL if the log has another.
-- `places` are podium places as of `through`, by boards loaded from generation `loaded`.
CREATE FUNCTION leaderboard.commit_live(
  loaded integer, after bigint, through bigint, mark bigint,
  entries json, changes json, erasures json, places json, OUT stored bigint, OUT placed boolean)
LANGUAGE plpgsql VOLATILE
SET jit = off
AS $$
DECLARE
  live integer;
  vacant record;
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
  IF NOT leaderboard.log_has(through, mark) THEN stored := NULL; RETURN; END IF;
  IF NOT stored BETWEEN after AND through THEN RETURN; END IF;

  PERFORM leaderboard.apply_changes(live, stored, entries, changes);
  UPDATE leaderboard.generations SET checkpoint_position = through, checkpoint_mark = mark
  WHERE id = live;
  stored := through;

  placed := live = loaded;
  IF placed THEN
    INSERT INTO leaderboard.podiums AS old (game, rules_version, mode, period, place, run_id, score)
    SELECT * FROM json_to_recordset(places) AS p (
      game text, "rulesVersion" integer, mode text, period text, place integer,
      "runId" uuid, score bigint)
    WHERE p."runId" IS NOT NULL
    ON CONFLICT (game, rules_version, mode, period, place) DO UPDATE
    SET run_id = excluded.run_id, score = excluded.score
    WHERE (old.run_id, old.score) <> (excluded.run_id, excluded.score);

    FOR vacant IN
      SELECT * FROM json_to_recordset(places) AS p (
        game text, "rulesVersion" integer, mode text, period text, place integer, "runId" uuid)
      WHERE p."runId" IS NULL
    LOOP
      EXECUTE 'DELETE FROM leaderboard.podiums
        WHERE game = $1 AND rules_version = $2 AND mode = $3 AND period = $4 AND place = $5'
      USING vacant.game, vacant."rulesVersion", vacant.mode, vacant.period, vacant.place;
    END LOOP;
  END IF;

  IF erasures IS NOT NULL THEN PERFORM leaderboard.apply_erasures(erasures); END IF;
END $$;

-- The same for the generation being built, by the worker that holds its lease. It takes over here,
-- as soon as it has caught up with the live one. Returns its state, or NULL if nothing was stored.
CREATE FUNCTION leaderboard.commit_rebuild(
  target integer, holder text, after bigint, through bigint, mark bigint,
  entries json, changes json, erasures json, OUT outcome text)
LANGUAGE plpgsql VOLATILE
SET jit = off
AS $$
DECLARE
  replaced integer;
BEGIN
  UPDATE leaderboard.generations
  SET checkpoint_position = through, checkpoint_mark = coalesce(mark, checkpoint_mark),
    leased_until = clock_timestamp() + interval '3 seconds'
  WHERE id = target AND state = 'building' AND worker = holder AND checkpoint_position = after
    AND leaderboard.log_has(through, mark)
  RETURNING state INTO outcome;
  IF NOT FOUND THEN RETURN; END IF;
  PERFORM leaderboard.apply_changes(target, after, entries, changes);

  -- If a commit to the live one is in flight, this waits for it and then looks again.
  UPDATE leaderboard.generations SET state = 'retired'
  WHERE state = 'live' AND checkpoint_position <= through RETURNING id INTO replaced;
  IF FOUND THEN
    UPDATE leaderboard.generations SET state = 'live', worker = NULL, leased_until = '-infinity'
    WHERE id = target RETURNING state INTO outcome;
    INSERT INTO leaderboard.rebuilds (generation, started_at, replaced)
    SELECT id, started_at, replaced FROM leaderboard.generations WHERE id = target;
  END IF;

  IF erasures IS NOT NULL THEN PERFORM leaderboard.apply_erasures(erasures); END IF;
END $$;

-- The rest brings what the first release stored up to date. Podiums are written at the next start.

UPDATE leaderboard.bans b SET position = latest.position
FROM (
  SELECT g.id, e.data ->> 'player' AS player, max(e.position) AS position
  FROM leaderboard.generations g
  JOIN run_ticket.whole_events e ON e.type = 'PlayerBanned'
    -- A retired generation's checkpoint no longer says what it holds.
    AND (e.position <= g.checkpoint_position OR g.state = 'retired')
  GROUP BY 1, 2) latest
WHERE b.generation = latest.id AND b.player = latest.player COLLATE "C";

-- `searchKey` of libs/names, made from the player's key: Turkish letters i become plain, and each
-- black flag gets back the tags that made it England's, Scotland's or Wales's in the name.
UPDATE leaderboard.entries SET search_key = nullif((
  SELECT normalize(string_agg(part || coalesce(flag[1], ''), '' ORDER BY n), NFC)
  FROM ROWS FROM (
    string_to_table(
      regexp_replace(normalize(player, NFD), U&'\0131|i\0307', 'i', 'g'), U&'\+01F3F4'),
    regexp_matches(name, U&'\+01F3F4(?:\+0E0067\+0E0062(?:\+0E0065\+0E006E\+0E0067|\+0E0073\+0E0063\+0E0074|\+0E0077\+0E006C\+0E0073)\+0E007F)?', 'g')
  ) WITH ORDINALITY AS parts (part, flag, n)) COLLATE "C", player)
WHERE player ~ U&'[\0131\0307\+01F3F4]';

-- An engine's `row` could overwrite a row's own fields. Such entries get their details anew.
WITH unfit (pattern) AS (
  VALUES ('^([^A-Za-z]|$|(id|runId|rank|globalRank|score|durationMs|createdAt|flags|status|name|playerId|country|game|mode|rulesVersion|desync)$)')
), verdicts AS (
  SELECT DISTINCT ON (g.id, e.stream) g.id, e.data
  FROM leaderboard.generations g
  JOIN run_ticket.events e ON e.type = 'RunVerified' AND e.position <= g.checkpoint_position
  WHERE e.stream IN (
    SELECT x.stream FROM unfit, run_ticket.events x, jsonb_object_keys(x.data -> 'row') AS key
    WHERE x.type = 'RunVerified' AND key ~ pattern)
  ORDER BY g.id, e.stream, e.position DESC
)
UPDATE leaderboard.entries e SET details = format('{"durationMs":%s,"flags":%s%s}',
  v.data -> 'durationMs', to_json(e.flags), (
    SELECT string_agg(format(',%s:%s', to_json(key), value), '' ORDER BY key COLLATE "C")
    FROM unfit, jsonb_each(v.data -> 'row') WHERE key !~ pattern))::json
FROM verdicts v
WHERE e.generation = v.id AND e.position = (v.data #>> '{submission,position}')::bigint
  AND e.status = 'verified';
