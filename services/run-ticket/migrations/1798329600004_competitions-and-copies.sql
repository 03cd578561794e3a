-- Up Migration

-- The ranges in these two views are prefixes of the stream's name, which its index finds.

CREATE VIEW run_ticket.competitions AS
  SELECT data ->> 'competition' AS slug, min(position) AS position,
    bool_or(data ? 'daily') AS daily, bool_or(type = 'CompetitionCancelled') AS cancelled
  FROM run_ticket.events WHERE stream >= 'competition:' AND stream < 'competition;'
  GROUP BY 1;

-- `digest` is that of the standings that hold, and so is null until the round is final.
CREATE VIEW run_ticket.rounds AS
  SELECT DISTINCT ON (stream)
    data ->> 'competition' AS competition, (data ->> 'round')::integer AS round,
    data ->> 'digest' AS digest
  FROM run_ticket.events WHERE stream >= 'round:' AND stream < 'round;'
  ORDER BY stream DESC, version DESC;

CREATE VIEW run_ticket.account_tickets AS
  SELECT o.position, o.data ->> 'playerId' AS player_id, o.data ->> 'game' AS game,
    EXISTS (SELECT FROM run_ticket.events s WHERE s.stream = o.stream AND s.version = 2) AS used
  FROM run_ticket.events o WHERE o.type = 'RunOpened' AND o.data ? 'playerId';

-- How far the search for copies has got, and which replica is at it. It starts with new runs.
CREATE TABLE run_ticket.copy_search (
  only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
  position bigint NOT NULL,
  worker uuid,
  leased_until timestamptz NOT NULL DEFAULT '-infinity'
);
INSERT INTO run_ticket.copy_search (position) VALUES (run_ticket.head());
