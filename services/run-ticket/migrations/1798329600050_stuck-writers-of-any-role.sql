-- Up Migration

-- A role that is no superuser can see and end only its own sessions. So the owner looks first, as
-- it always did, and then the caller looks among its own, which are the other replicas'.
ALTER FUNCTION run_ticket.end_stuck_writer RENAME TO end_stuck_writer_as_owner;

CREATE FUNCTION run_ticket.end_stuck_writer() RETURNS bigint
LANGUAGE sql VOLATILE SECURITY INVOKER
AS $$
  SELECT coalesce(nullif(run_ticket.end_stuck_writer_as_owner(), 0), (
    SELECT count(pg_terminate_backend(a.pid))
    FROM pg_locks l JOIN pg_stat_activity a ON a.pid = l.pid
    WHERE l.locktype = 'advisory' AND l.classid = 0 AND l.objid = 7460001 AND l.granted
      AND a.datname = current_database() AND a.usename = current_user
      AND a.wait_event_type = 'Client' AND a.xact_start < clock_timestamp() - interval '1 second'))
$$;
