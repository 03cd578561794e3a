-- The leaderboard has its own tables. Of the log it gets the head, and events without their logs
-- and secrets, but for the webhooks', which it posts to.
REVOKE ALL ON ALL FUNCTIONS IN SCHEMA leaderboard FROM PUBLIC;
GRANT USAGE ON SCHEMA leaderboard, run_ticket TO replayboard_boards;
GRANT EXECUTE ON ALL FUNCTIONS IN SCHEMA leaderboard TO replayboard_boards;
GRANT EXECUTE ON FUNCTION run_ticket.head, run_ticket.check_log, run_ticket.read_log, run_ticket.skim_log,
    run_ticket.read_types, run_ticket.last_event, run_ticket.player_of, run_ticket.as_of,
    run_ticket.keys_of, run_ticket.iso_time, run_ticket.latest_webhook_event, run_ticket.read_webhooks
  TO replayboard_boards;
GRANT SELECT, INSERT, UPDATE, DELETE
  ON leaderboard.generations, leaderboard.entries, leaderboard.bans, leaderboard.accounts,
    leaderboard.erased, leaderboard.podiums, leaderboard.rebuilds, leaderboard.records,
    leaderboard.competition_changes, leaderboard.snapshots, leaderboard.webhooks, leaderboard.deliveries,
    leaderboard.summed_boards, leaderboard.followers, leaderboard.feed
  TO replayboard_boards;
GRANT SELECT, INSERT ON leaderboard.answers TO replayboard_boards;
GRANT SELECT ON leaderboard.live_generation, leaderboard.runs, leaderboard.rounds, leaderboard.desyncs
  TO replayboard_boards;
GRANT SELECT ON run_ticket.judged_runs, run_ticket.recorded_rules, run_ticket.name_rules,
    run_ticket.summed_boards
  TO replayboard_boards;
GRANT USAGE ON SCHEMA reports TO replayboard_boards;
GRANT SELECT ON reports.runs TO replayboard_boards;
