-- Up Migration

-- Appends one decision, with what else must share its commit; either may be null. `answer` is kept for
-- the repeats of `command`. `erasure` is an Erasure of libs/domain/decider.ts, for the last event.
-- Gives no row if the command has an answer already, or the decision is out of date.
CREATE OR REPLACE FUNCTION run_ticket.append_decision(
  expected jsonb, candidates jsonb, logs bytea, command uuid, answer json, erasure jsonb)
RETURNS TABLE (decision integer, "position" bigint)
LANGUAGE plpgsql VOLATILE SECURITY DEFINER
SET search_path = pg_catalog, pg_temp
SET lock_timeout = '1s'
SET enable_seqscan = off
SET plan_cache_mode = force_custom_plan
SET jit = off
AS $$
#variable_conflict use_column
DECLARE
  key text := erasure #>> '{whole, player}';
  runs integer := erasure #>> '{whole, runs}';
  first bigint;
  last bigint;
  span record;
BEGIN
  IF erasure IS NOT NULL AND candidates -> -1 ->> 'type' IS DISTINCT FROM 'PlayerErased' THEN
    RAISE EXCEPTION 'an erasure must be recorded by a PlayerErased';
  END IF;
  IF command IS NOT NULL THEN
    INSERT INTO run_ticket.answers (command_id, answer) VALUES (command, append_decision.answer)
    ON CONFLICT DO NOTHING;
    IF NOT FOUND THEN RETURN; END IF;
  END IF;

  -- A submission does not write to its player's stream, so only a count shows that one slipped in.
  PERFORM pg_advisory_xact_lock(7460001);
  IF key IS NULL
    OR runs = (SELECT count(*) FROM (SELECT FROM run_ticket.personal WHERE player = key LIMIT runs + 1) own)
  THEN
    SELECT a.position INTO first FROM run_ticket.append_decisions(expected, candidates, logs) a;
  END IF;
  IF first IS NULL THEN
    DELETE FROM run_ticket.answers WHERE command_id = command;
    RETURN;
  END IF;
  last := first + jsonb_array_length(candidates) - 1;
  UPDATE run_ticket.answers SET position = last WHERE command_id = command;

  IF erasure IS NOT NULL THEN
    FOR span IN
      SELECT * FROM jsonb_to_recordset(erasure -> 'rewritten') AS r ("from" bigint, through bigint, fields jsonb)
    LOOP
      UPDATE run_ticket.personal SET fields = fields || span.fields
      WHERE position BETWEEN span."from" AND span.through AND erased_by IS NULL;
    END LOOP;

    WITH blanked AS (
      INSERT INTO run_ticket.personal (position, fields, erased_by)
      SELECT b.position, b.fields, last
      FROM jsonb_to_recordset(erasure -> 'blanked') AS b (position bigint, fields jsonb)
      ON CONFLICT (position) DO UPDATE
        SET fields = excluded.fields, player = NULL, secrets = NULL, erased_by = excluded.erased_by
      RETURNING position
    )
    DELETE FROM run_ticket.input_logs WHERE event_id = ANY (ARRAY(
      SELECT (SELECT e.id FROM run_ticket.events e WHERE e.position = b.position) FROM blanked b));

    -- What a studio vouched for goes with its player, from unused tickets too.
    DELETE FROM run_ticket.personal WHERE position = ANY (ARRAY(
      SELECT o.position FROM run_ticket.events o
      WHERE o.type = 'RunOpened' AND o.data ? 'playerId' AND o.data ? 'vouched'
        AND o.data ->> 'playerId' = erasure #>> '{whole, playerId}'));

    DELETE FROM run_ticket.erasures_owed WHERE player = key;
    DELETE FROM run_ticket.latest_tokens WHERE player_id = erasure #>> '{whole, playerId}';
  END IF;
  RETURN QUERY SELECT 0, first;
END $$;
