-- Up Migration

-- Such a run is still owed a verdict, since it may be reinstated, but is no part of the backlog.
ALTER TABLE run_ticket.pending ADD COLUMN disqualified boolean NOT NULL DEFAULT false;
UPDATE run_ticket.pending p SET disqualified = true
WHERE 'RunDisqualified' = (
  SELECT e.type FROM run_ticket.events e
  WHERE e.stream = p.stream AND e.type IN ('RunDisqualified', 'RunReinstated')
  ORDER BY e.version DESC LIMIT 1);
