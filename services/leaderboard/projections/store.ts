import { Injectable } from '@nestjs/common';
import { Catalogue } from '#catalogue';
import type { RunResult } from '#contracts';
import { NameFilters } from '#event-store';
import { Database } from '#postgres';
import type { Change, Entry } from '../boards/changes';
import { inKeyOrder } from './fold';
import { loadRankings, storedPodiums } from './load';
import type { Rankings } from './rankings';
import { toBatches, type DatedChange } from './writes';

/** One whole copy of the tables, and the position of the last event that it reflects. */
export interface Generation {
  id: number;
  checkpoint: number;
}

/** The changes of the events after one position, through another. */
export interface Stretch {
  after: number;
  through: number;
  /** Of the event at `through`. Nothing is stored if the log has another there. */
  fingerprint?: number;
  changes: DatedChange[];
}

/** The live generation in memory, with the fingerprint of the event at its checkpoint. */
export type Loaded = Generation & { fingerprint: number; rankings: Rankings };

/** `stored` is the live checkpoint, whoever has moved it, or null if the log lacks the stretch. */
type Committed = { stored: number | null; placed: boolean };

const DROP_UNFOUNDED = {
  name: 'drop-unfounded',
  text: 'SELECT leaderboard.drop_unfounded() AS dropped',
};
const LIVE = `
  SELECT id, checkpoint_position AS checkpoint, coalesce(checkpoint_fingerprint, logged) AS fingerprint
  FROM leaderboard.generations,
    run_ticket.check_log(checkpoint_position - 1, checkpoint_position) AS log (head, logged)
  WHERE state = 'live'`;
const COMMIT_LIVE = {
  name: 'commit-live',
  text: 'SELECT * FROM leaderboard.commit_live($1, $2, $3, $4, $5, $6, $7)',
};
const COMMIT_REBUILD = {
  name: 'commit-rebuild',
  text: 'SELECT * FROM leaderboard.commit_rebuild($1, $2, $3, $4, $5, $6, $7)',
};
const JUDGED = {
  name: 'judged-entries',
  text: `
    SELECT position, as_of AS "asOf", verdict_position AS "verdictPosition", run_id AS "runId", game,
      rules_version AS "rulesVersion", mode, competition, round, shared_seed AS "sharedSeed", name,
      player, team, search_key AS "searchKey", submitted_at AS "submittedAt", status, listed, unplaced, flags,
      pace, previous_score AS "previousScore", score, tie_break AS "tieBreak", details,
      (SELECT data -> 'result' FROM run_ticket.read_log(verdict_position - 1, 1)) AS result
    FROM leaderboard.entries_at($1, $2) WHERE status <> 'pending'`,
};

/** The tables, as the projection writes and loads them. */
@Injectable()
export class Store {
  constructor(
    private readonly database: Database,
    private readonly catalogue: Catalogue,
    readonly nameFilters: NameFilters,
  ) {}

  /** Empties the tables if the log has gone back without them, and says whether it had. */
  async dropUnfounded(): Promise<boolean> {
    return (await this.database.query<{ dropped: boolean }>(DROP_UNFOUNDED))[0].dropped;
  }

  load(): Promise<Loaded> {
    return this.database.inSnapshot(async (query) => {
      const [live] = await query<Omit<Loaded, 'rankings'>>(LIVE);
      return { ...live, rankings: await loadRankings(query, this.catalogue, live) };
    });
  }

  /** Finds the podiums that the table has wrong, for the next commit to put right. */
  async comparePodiums({ ordinary }: Rankings): Promise<void> {
    const stored = await this.database.inSnapshot((query) => storedPodiums(query, this.catalogue));
    await ordinary.podiums.compareWith(stored);
  }

  /** `places` are changes to the podiums, which are stored only if `loadedFrom` is still live. */
  async commit(loadedFrom: number, stretch: Stretch, places: Change[]): Promise<Committed> {
    const dated = places.map((place) => ({ ...place, asOf: stretch.through }));
    const values = [loadedFrom, ...toValues(stretch), toBatches(dated)];
    return (await this.database.query<Committed>(COMMIT_LIVE, ...values))[0];
  }

  /** Gives the generation's state afterwards, or null if it is no longer this worker's to fill. */
  async commitRebuild(id: number, worker: string, stretch: Stretch): Promise<string | null> {
    const values = [id, worker, ...toValues(stretch)];
    const rows = await this.database.query<{ outcome: string | null }>(COMMIT_REBUILD, ...values);
    return rows[0].outcome;
  }

  /** The entries at these positions that have a verdict, by default in the live generation. */
  async judged(positions: number[], generation?: number): Promise<(Entry & { asOf: number })[]> {
    type Found = Record<string, unknown> & { submittedAt: Date; result?: Record<string, number> };
    const rows = await this.database.query<Found>(JUDGED, generation, positions);
    return rows.map((row) => {
      for (const field in row) row[field] ??= undefined;
      const result = row.result && (inKeyOrder(row.result) as unknown as RunResult);
      return { ...row, submittedAt: row.submittedAt.toISOString(), result } as Entry & {
        asOf: number;
      };
    });
  }
}

function toValues({ after, through, fingerprint, changes }: Stretch): unknown[] {
  const erasures = changes.filter(({ action }) => action === 'erase');
  const others = changes.filter(({ action }) => action !== 'erase');
  return [after, through, fingerprint, toBatches(others), toBatches(erasures)];
}
