-- Up Migration

-- One run can move every row of a summed board, so the check reads the log as of the board's own
-- position, which it sets for its transaction. Only an erasure cannot be looked behind.
CREATE FUNCTION run_ticket.as_of() RETURNS bigint LANGUAGE sql STABLE
RETURN coalesce(nullif(current_setting('replayboard.as_of', true), '')::bigint, 9223372036854775807);

CREATE OR REPLACE VIEW run_ticket.judged_runs AS
  SELECT run.position, run.stored_stream AS stream, run.at AT TIME ZONE 'UTC' AS submitted_at,
    run.data ->> 'game' AS game, (run.data ->> 'rulesVersion')::integer AS rules_version,
    coalesce(run.data ->> 'mode', '') AS mode,
    (run.data ->> 'competition') || '/' || (run.data ->> 'round') AS round,
    run.data ? 'sharedSeed' AS shared_seed,
    run.data ->> 'player' AS player,
    coalesce(named.name, run.data ->> 'name') AS name, moved.country,
    (verdict.data ->> 'score')::bigint AS score, (verdict.data ->> 'tieBreak')::bigint AS tie_break,
    verdict.data @> '{"pace": "live"}' AS live, verdict.data ? 'unplaced' AS unplaced,
    verdict.type IS NOT DISTINCT FROM 'RunVerified' AND NOT verdict.data @> '{"listed": false}'
      AND ruling.type IS DISTINCT FROM 'RunDisqualified'
      AND ban.type IS DISTINCT FROM 'PlayerBanned'
      AND NOT run.erased AS stands,
    nullif(run.data ->> 'team', '') AS team
  FROM run_ticket.whole_events run
  CROSS JOIN LATERAL (
    SELECT coalesce((SELECT a.stream FROM run_ticket.aliases a WHERE a.name = own), own) AS stream
    FROM concat('player:', run.data ->> 'player') AS own) player
  LEFT JOIN LATERAL (
    SELECT e.type, e.data FROM run_ticket.events e
    WHERE e.stream = run.stored_stream AND e.type IN ('RunVerified', 'RunFailed', 'RunRejected')
      AND NOT e.data ? 'kept'
      AND e.position <= (SELECT run_ticket.as_of())
    ORDER BY e.version DESC LIMIT 1) verdict ON true
  LEFT JOIN LATERAL (
    SELECT e.type FROM run_ticket.events e
    WHERE e.stream = run.stored_stream AND e.type IN ('RunDisqualified', 'RunReinstated')
      AND e.position <= (SELECT run_ticket.as_of())
    ORDER BY e.version DESC LIMIT 1) ruling ON true
  LEFT JOIN LATERAL (
    SELECT e.type FROM run_ticket.events e
    WHERE e.stream = player.stream AND e.type IN ('PlayerBanned', 'PlayerUnbanned')
      AND e.position <= (SELECT run_ticket.as_of())
    ORDER BY e.version DESC LIMIT 1) ban ON true
  LEFT JOIN LATERAL (
    SELECT e.data ->> 'name' AS name FROM run_ticket.whole_events e
    WHERE e.stored_stream = player.stream AND e.type IN ('AccountCreated', 'PlayerRenamed')
      AND e.position <= (SELECT run_ticket.as_of())
    ORDER BY e.version DESC LIMIT 1) named ON true
  LEFT JOIN LATERAL (
    SELECT e.data ->> 'country' AS country FROM run_ticket.whole_events e
    WHERE e.stored_stream = player.stream AND e.type IN ('AccountCreated', 'CountryChanged')
      AND e.position <= (SELECT run_ticket.as_of())
    ORDER BY e.version DESC LIMIT 1) moved ON true
  WHERE run.type = 'RunSubmitted';

-- The summed boards that have not been deleted.
CREATE VIEW run_ticket.summed_boards AS
  SELECT position, data AS terms FROM (
    SELECT DISTINCT ON (data ->> 'slug') position, type, data FROM run_ticket.events
    WHERE stream = 'boards' ORDER BY data ->> 'slug', version DESC) latest
  WHERE type = 'BoardDefined';
