-- Up Migration

-- What the feed's stream should hold. No row means zeros.
CREATE TABLE leaderboard.feed (
  only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
  -- Of its last message, once the follower `feed` has reached its checkpoint.
  sequence bigint NOT NULL DEFAULT 0,
  -- It has dropped the events up to this position, so a stream that is lost is filled from there.
  dropped bigint NOT NULL DEFAULT 0
);

-- A log that is older than the feed gives it its last week.
WITH start AS (
  INSERT INTO leaderboard.feed (dropped)
  SELECT coalesce(max(position), 0) FROM run_ticket.events WHERE at < now() - interval '7 days'
  RETURNING dropped)
INSERT INTO leaderboard.followers SELECT 'feed', dropped FROM start;
