-- Up Migration

-- Neither table is a projection, so a rebuild leaves both alone. A hook is not in the log, because
-- its secret and its URL must not be.
CREATE TABLE leaderboard.webhooks (
  id uuid PRIMARY KEY,
  url text NOT NULL,
  secret text NOT NULL,
  events text[] NOT NULL,
  game text,
  format text NOT NULL,
  created_at timestamptz NOT NULL DEFAULT now(),
  -- The position through which its deliveries have been queued. It starts at the log's head.
  checkpoint bigint NOT NULL,
  -- From its receiver's Retry-After.
  paused_until timestamptz NOT NULL DEFAULT '-infinity'
);

-- A delivery points into the log and holds nothing personal, so an erasure has no work here.
CREATE TABLE leaderboard.deliveries (
  id uuid PRIMARY KEY,
  webhook_id uuid NOT NULL REFERENCES leaderboard.webhooks ON DELETE CASCADE,
  -- Orders a hook's list.
  number bigint GENERATED ALWAYS AS IDENTITY,
  type text NOT NULL,
  -- Of its event. Null for a test.
  position bigint,
  -- The record that was broken. It is copied, as a rebuild after an erasure may find another.
  previous jsonb,
  status text NOT NULL DEFAULT 'pending' CHECK (status IN ('pending', 'delivered', 'failed')),
  created_at timestamptz NOT NULL DEFAULT now(),
  attempts integer NOT NULL DEFAULT 0,
  -- These two start anew when it is sent again.
  queued_at timestamptz NOT NULL DEFAULT now(),
  failures integer NOT NULL DEFAULT 0,
  -- Names the attempt under way, whose lease ends at next_attempt_at.
  claim uuid,
  next_attempt_at timestamptz DEFAULT now(),
  last_attempt_at timestamptz,
  last_status integer,
  last_error text
);
CREATE INDEX deliveries_by_hook ON leaderboard.deliveries (webhook_id, number);
CREATE INDEX deliveries_due ON leaderboard.deliveries (webhook_id, next_attempt_at, number)
  WHERE status = 'pending';
CREATE INDEX deliveries_by_age ON leaderboard.deliveries (queued_at);
