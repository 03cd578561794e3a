-- Up Migration

-- A week that does not start on Monday is named by its first day, so a name no longer tells its window.
ALTER TABLE leaderboard.podiums
  ALTER COLUMN time_window DROP EXPRESSION,
  DROP CONSTRAINT podiums_pkey,
  ADD PRIMARY KEY (game, rules_version, mode, time_window, period, place);
