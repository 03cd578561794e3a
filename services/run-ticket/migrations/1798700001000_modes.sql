-- Up Migration

CREATE INDEX events_of_modes ON run_ticket.events ((data ->> 'game'), position)
  WHERE type IN ('ModePublished', 'ModeRetired');

-- Each published mode as its last event has it.
CREATE VIEW run_ticket.modes AS
  SELECT e.position, e.data ->> 'game' AS game, e.data ->> 'mode' AS mode,
    e.data ->> 'name' AS name, e.data ->> 'search' AS search, e.type = 'ModeRetired' AS retired
  FROM run_ticket.events e
  WHERE e.type IN ('ModePublished', 'ModeRetired') AND NOT EXISTS (
    -- OFFSET keeps this a look-up by stream, whatever the planner thinks of the table's size.
    SELECT FROM run_ticket.events later
    WHERE later.stream = e.stream AND later.version = e.version + 1 OFFSET 0);
