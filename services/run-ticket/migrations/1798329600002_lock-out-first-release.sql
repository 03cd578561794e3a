-- Up Migration

-- The first release passes over events that it does not know. Without these it cannot start,
-- read or write.
DROP FUNCTION run_ticket.append, run_ticket.read_streams, run_ticket.read_page, run_ticket.sweep,
  run_ticket.iso;
