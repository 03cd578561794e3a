import { Injectable } from '@nestjs/common';
import type { LoggedEvent } from '#contracts';
import { Database } from '#postgres';
import type { RankedRun } from '../ranking/ladder';
import { changesFrom } from './changes';
import type { StoredEntry } from './entry';
import { Rankings } from './rankings';

/** A generation, and the last event that it reflects. */
export interface Head {
  generation: number;
  checkpoint: number;
}

export interface StoredListing {
  position: number;
  verdictPosition: number;
  listing: string | null;
}

export type Judged = Pick<
  StoredEntry,
  | 'position'
  | 'game'
  | 'rulesVersion'
  | 'player'
  | 'status'
  | 'score'
  | 'tieBreak'
  | 'listing'
  | 'result'
>;

const HEAD = {
  name: 'head',
  text: "SELECT id AS generation, checkpoint FROM leaderboard.generations WHERE state = 'live'",
};
const COMMIT = {
  name: 'commit',
  text: 'SELECT leaderboard.commit_changes($1, $2, $3, $4, $5, $6) AS state',
};
const LISTINGS = {
  name: 'listings',
  text: `
    SELECT position, verdict_position AS "verdictPosition", listing::text
    FROM leaderboard.live_entries($1)`,
};
const JUDGED = {
  name: 'judged',
  text: `
    SELECT position, game, rules_version AS "rulesVersion", player, status, score,
      tie_break AS "tieBreak", listing, result
    FROM leaderboard.live_entries($1) WHERE status <> 'pending'`,
};

// In board order, so that each run is appended to the index rather than searched into it.
const OPEN_RUNS = `
  DECLARE runs NO SCROLL CURSOR FOR
  SELECT game, rules_version AS "rulesVersion", score, tie_break AS "tieBreak", position, player,
    (submitted_at AT TIME ZONE 'UTC')::date - date '1970-01-01' AS day
  FROM leaderboard.entries WHERE generation = $1 AND score > 0
  ORDER BY score DESC, tie_break DESC, position`;
const NEXT_RUNS = 'FETCH 2000 FROM runs';
const BANNED = 'SELECT player FROM leaderboard.bans WHERE generation = $1';
const DISQUALIFIED =
  'SELECT position FROM leaderboard.entries WHERE generation = $1 AND disqualified';

/** The projections in Postgres. */
@Injectable()
export class Store {
  constructor(private readonly database: Database) {}

  async head(): Promise<Head> {
    return (await this.database.query<Head>(HEAD))[0];
  }

  /** Stores the events that follow `head`. Gives null if the generation has moved on without us. */
  async commit(head: Head, events: readonly LoggedEvent[]): Promise<'live' | 'building' | null> {
    const { entries, disqualified, banned } = changesFrom(events);
    const [{ state }] = await this.database.query<{ state: 'live' | 'building' | null }>(
      COMMIT,
      head.generation,
      head.checkpoint,
      head.checkpoint + events.length,
      JSON.stringify([...entries.values()]),
      JSON.stringify(Object.fromEntries(disqualified)),
      JSON.stringify(Object.fromEntries(banned)),
    );
    return state;
  }

  listings(positions: number[]): Promise<StoredListing[]> {
    return this.database.query<StoredListing>(LISTINGS, `{${positions.join()}}`);
  }

  judged(positions: number[]): Promise<Judged[]> {
    return this.database.query<Judged>(JUDGED, `{${positions.join()}}`);
  }

  /** The live generation as of its checkpoint. */
  load(): Promise<Rankings> {
    return this.database.inSnapshot(async (query) => {
      const [{ generation, checkpoint }] = await query<Head>(HEAD.text);
      const rankings = new Rankings(generation, checkpoint);
      const { banned, disqualified } = rankings.exclusions;
      for (const { player } of await query<{ player: string }>(BANNED, generation))
        banned.add(player);
      for (const { position } of await query<{ position: number }>(DISQUALIFIED, generation))
        disqualified.add(position);

      await query("SET LOCAL work_mem = '128MB'");
      await query(OPEN_RUNS, generation);
      for (;;) {
        const runs = await query<RankedRun & { game: string; rulesVersion: number }>(NEXT_RUNS);
        if (runs.length === 0) return rankings;
        for (const run of runs) rankings.ladder(run.game, run.rulesVersion).add(run);
      }
    });
  }
}
