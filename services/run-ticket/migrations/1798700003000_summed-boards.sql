-- Up Migration

-- The summed boards that have not been deleted.
CREATE VIEW run_ticket.summed_boards AS
  SELECT position, data AS terms FROM (
    SELECT DISTINCT ON (data ->> 'slug') position, type, data FROM run_ticket.events
    WHERE stream = 'boards' ORDER BY data ->> 'slug', version DESC) latest
  WHERE type = 'BoardDefined';
