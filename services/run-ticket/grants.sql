-- run-ticket reads the log, and writes it only through append(). It cannot even INSERT.
REVOKE ALL ON ALL FUNCTIONS IN SCHEMA run_ticket FROM PUBLIC;
GRANT USAGE ON SCHEMA run_ticket TO replayboard_run_ticket;
GRANT EXECUTE ON ALL FUNCTIONS IN SCHEMA run_ticket TO replayboard_run_ticket;
GRANT SELECT ON run_ticket.events, run_ticket.moderation_events TO replayboard_run_ticket;
GRANT SELECT, INSERT, UPDATE, DELETE ON run_ticket.pending TO replayboard_run_ticket;
GRANT SELECT, INSERT, UPDATE ON run_ticket.reverifications TO replayboard_run_ticket;
GRANT SELECT, UPDATE ON run_ticket.swept TO replayboard_run_ticket;
GRANT SELECT ON run_ticket.whole_events, run_ticket.aliases TO replayboard_run_ticket;
