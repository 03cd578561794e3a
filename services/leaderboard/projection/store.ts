import { Injectable } from '@nestjs/common';
import type { LoggedEvent } from '#contracts';
import { Database } from '#postgres';
import { changesFrom } from './changes';
import type { StoredEntry } from './entry';
import type { Rankings } from './rankings';
import { loadRankings } from './snapshot';

/** A generation, and the last event that it reflects. */
export interface Head {
  generation: number;
  checkpoint: number;
}

const HEAD = {
  name: 'head',
  text: "SELECT id AS generation, checkpoint FROM leaderboard.generations WHERE state = 'live'",
};
const COMMIT = {
  name: 'commit',
  text: 'SELECT leaderboard.commit_changes($1, $2, $3, $4, $5, $6) AS state',
};
const JUDGED = {
  name: 'judged',
  text: `
    SELECT position, run_id AS "runId", game, rules_version AS "rulesVersion", name, player,
      submitted_at AS "submittedAt", status, flags, score, tie_break AS "tieBreak", details, result
    FROM leaderboard.live_entries($1) WHERE status <> 'pending'`,
};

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

  /** The entries at these positions that have a verdict. */
  async judged(positions: number[]): Promise<StoredEntry[]> {
    const rows = await this.database.query<
      Omit<StoredEntry, 'submittedAt'> & { submittedAt: Date }
    >(JUDGED, positions);
    return rows.map((row) => ({ ...row, submittedAt: row.submittedAt.toISOString() }));
  }

  /** The live generation as of its checkpoint. */
  load(): Promise<Rankings> {
    return this.database.inSnapshot(async (query) => {
      const [{ generation, checkpoint }] = await query<Head>(HEAD.text);
      return loadRankings(query, generation, checkpoint);
    });
  }
}
