-- Up Migration

-- From its submission to its first verdict. Null is 0, or that it has had none.
ALTER TABLE leaderboard.entries ADD COLUMN wait_ms double precision;

-- No snapshot holds the column, so none is emptied.
ALTER TABLE leaderboard.entries DISABLE TRIGGER updated;
UPDATE leaderboard.entries e SET wait_ms = waited.ms FROM (
  SELECT run.position, greatest(
    round(extract(epoch FROM verdict.at - run.at) * 1000), (verdict.data ->> 'replayMs')::numeric) AS ms
  FROM run_ticket.events verdict JOIN run_ticket.events run ON run.stream = verdict.stream AND run.version = 2
  WHERE verdict.type IN ('RunVerified', 'RunFailed', 'RunRejected') AND verdict.data ->> 'request' = '2') waited
WHERE e.position = waited.position AND e.status <> 'pending' AND waited.ms > 0;
ALTER TABLE leaderboard.entries ENABLE TRIGGER updated;

-- What the stats need of a stretch's entries, in 32 bytes each. reads/tally.ts reads them.
CREATE FUNCTION leaderboard.tally(target integer, first bigint) RETURNS bytea
LANGUAGE plpgsql STABLE
-- During a rebuild the planner has no statistics, and must still take the primary key.
SET enable_seqscan = off
SET jit = off
AS $$
BEGIN
  RETURN (
    SELECT coalesce(string_agg(
      int8send(hashtextextended(player, 0)) || int4send(hashtext(game)) || int4send(hashtext(coalesce(mode, '')))
        || int4send(((submitted_at AT TIME ZONE 'UTC')::date - date '1970-01-01') * 8 + CASE WHEN disqualified THEN 4
          ELSE array_position('{pending,verified,rejected,failed}', status) - 1 END)
        || float4send(CASE WHEN status = 'pending' THEN -1 ELSE coalesce(wait_ms, 0) END::real)
        || float8send(coalesce(score, 0)), ''), '')
    FROM leaderboard.entries WHERE generation = target AND position BETWEEN first AND first + 8191);
END $$;

-- It is made and emptied together with `bytes`, so an erasure and a rebuild reach it too.
ALTER TABLE leaderboard.snapshots ADD COLUMN tally bytea, ALTER COLUMN tally SET STORAGE EXTERNAL;
UPDATE leaderboard.snapshots SET tally = leaderboard.tally(generation, first_position) WHERE bytes IS NOT NULL;
CREATE OR REPLACE FUNCTION leaderboard.empty_snapshots() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO leaderboard.snapshots AS snapshot (generation, first_position)
  SELECT DISTINCT generation, position / 8192 * 8192 FROM changed ORDER BY 1, 2
  ON CONFLICT (generation, first_position)
  DO UPDATE SET revision = snapshot.revision + 1, changed_at = now(), bytes = NULL, tally = NULL;
  RETURN NULL;
END $$;

-- A look-up in the log costs nothing to a query that does not ask for its column.
CREATE OR REPLACE VIEW reports.runs AS
  SELECT e.run_id, e.game, e.rules_version, coalesce(e.mode, '') AS mode,
    CASE WHEN starts_with(e.player, 'ID-') THEN substr(e.player, length('ID-') + 1) END
      AS player_id,
    coalesce(a.name, e.name) AS name, a.country, e.submitted_at, e.status, e.score, e.tie_break,
    coalesce(e.pace, 'open') AS pace, e.flags, e.competition, e.round, e.listed, e.disqualified,
    EXISTS (SELECT FROM leaderboard.bans b WHERE b.generation = e.generation AND b.player = e.player)
      AS banned,
    e.player AS player_key,
    CASE WHEN e.status <> 'pending' THEN coalesce(e.wait_ms, 0) END AS verdict_ms,
    CASE WHEN e.status <> 'pending' THEN e.submitted_at + coalesce(e.wait_ms, 0) * interval '1 ms' END
      AS verdict_at,
    CASE WHEN e.status = 'rejected' THEN (
      SELECT p.fields ->> 'error' FROM run_ticket.personal p WHERE p.position = e.verdict_position) END
      AS rejection_cause
  FROM leaderboard.entries e
  LEFT JOIN leaderboard.accounts a ON a.generation = e.generation AND a.player = e.player
  WHERE e.generation = (SELECT id FROM leaderboard.generations WHERE state = 'live');

CREATE OR REPLACE VIEW reports.accounts AS
  SELECT substr(a.player, length('ID-') + 1) AS player_id, a.name, a.country,
    EXISTS (SELECT FROM leaderboard.bans b WHERE b.generation = a.generation AND b.player = a.player)
      AS banned,
    a.player AS player_key,
    (SELECT e.at FROM run_ticket.events e
     WHERE e.stream = 'player:' || a.player AND e.type = 'AccountCreated'
     ORDER BY e.version LIMIT 1) AS created_at
  FROM leaderboard.accounts a
  WHERE a.generation = (SELECT id FROM leaderboard.generations WHERE state = 'live');
