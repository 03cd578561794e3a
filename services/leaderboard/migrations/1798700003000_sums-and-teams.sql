-- Up Migration

-- Only the definitions: memory adds the boards up from the entries.
CREATE TABLE leaderboard.summed_boards (
  generation integer NOT NULL,
  slug text NOT NULL,
  position bigint NOT NULL,
  definition json NOT NULL,
  PRIMARY KEY (generation, slug)
);

ALTER TABLE leaderboard.accounts ADD COLUMN team text;
ALTER TABLE leaderboard.entries ADD COLUMN team text;
