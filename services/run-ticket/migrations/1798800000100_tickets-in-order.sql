-- Up Migration

-- With the position, an account's newest tickets are found without reading all the others.
DROP INDEX run_ticket.events_by_account;
CREATE INDEX events_by_account ON run_ticket.events ((data ->> 'playerId'), position)
  WHERE type = 'RunOpened' AND data ? 'playerId';
