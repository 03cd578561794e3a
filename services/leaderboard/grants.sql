-- The leaderboard has its own tables, and no way to the log.
REVOKE ALL ON ALL FUNCTIONS IN SCHEMA leaderboard FROM PUBLIC;
GRANT USAGE ON SCHEMA leaderboard TO replayboard_boards;
GRANT EXECUTE ON ALL FUNCTIONS IN SCHEMA leaderboard TO replayboard_boards;
GRANT SELECT, INSERT, UPDATE, DELETE
  ON leaderboard.generations, leaderboard.entries, leaderboard.bans TO replayboard_boards;
