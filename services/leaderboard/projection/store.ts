import { Injectable } from '@nestjs/common';
import { Catalogue } from '#catalogue';
import { Database } from '#postgres';
import type { Place } from '../ranking/podiums';
import type { Rankings } from '../ranking/rankings';
import type { BrokenRecord, Change, StoredEntry } from './changes';
import { loadRankings } from './snapshot';

/** One whole copy of the tables, and the position of the last event that it reflects. */
export interface Generation {
  id: number;
  checkpoint: number;
}

/** The changes of the events after one position, through another. */
export interface Stretch {
  after: number;
  through: number;
  changes: (Change | BrokenRecord)[];
}

const LIVE = {
  name: 'live-generation',
  text: 'SELECT id, checkpoint FROM leaderboard.live_generation',
};
const COMMIT_LIVE = {
  name: 'commit-live',
  text: 'SELECT * FROM leaderboard.commit_live($1, $2, $3, $4, $5, $6)',
};
const COMMIT_REBUILD = {
  name: 'commit-rebuild',
  text: 'SELECT * FROM leaderboard.commit_rebuild($1, $2, $3, $4, $5, $6)',
};
const JUDGED = {
  name: 'judged-entries',
  text: `
    SELECT position, as_of AS "asOf", run_id AS "runId", game, rules_version AS "rulesVersion", mode,
      competition, round, shared_seed AS "sharedSeed", name, player, submitted_at AS "submittedAt",
      status, listed, flags, score, details, result
    FROM leaderboard.live_entries($1) WHERE status <> 'pending'`,
};

/** The tables, as the projection writes and loads them. */
@Injectable()
export class Store {
  constructor(
    private readonly database: Database,
    private readonly catalogue: Catalogue,
  ) {}

  async live(): Promise<Generation> {
    return (await this.database.query<Generation>(LIVE))[0];
  }

  /** The live generation as of its checkpoint. */
  load(): Promise<{ generation: Generation; rankings: Rankings }> {
    return this.database.inSnapshot(async (query) => {
      const [generation] = await query<Generation>(LIVE.text);
      return { generation, rankings: await loadRankings(query, this.catalogue, generation) };
    });
  }

  /** Gives the live checkpoint, whoever has moved it, and whether the places were stored. */
  async commit(
    loadedFrom: number,
    stretch: Stretch,
    places: Place[],
  ): Promise<{ stored: number; placed: boolean }> {
    const values = [loadedFrom, ...toValues(stretch), JSON.stringify(places)];
    const rows = await this.database.query<{ stored: number; placed: boolean }>(
      COMMIT_LIVE,
      ...values,
    );
    return rows[0];
  }

  /** Gives the generation's state afterwards, or null if it is no longer this worker's to fill. */
  async commitRebuild(id: number, worker: string, stretch: Stretch): Promise<string | null> {
    const values = [id, worker, ...toValues(stretch)];
    const rows = await this.database.query<{ outcome: string | null }>(COMMIT_REBUILD, ...values);
    return rows[0].outcome;
  }

  /** The entries at these positions that have a verdict. */
  async judged(positions: number[]): Promise<StoredEntry[]> {
    type Found = Omit<StoredEntry, 'submittedAt'> & { submittedAt: Date };
    const rows = await this.database.query<Found>(JUDGED, positions);
    return rows.map((row) => ({ ...row, submittedAt: row.submittedAt.toISOString() }));
  }
}

/** Of several changes to one thing, only the last is sent. */
function toValues({ after, through, changes }: Stretch): unknown[] {
  const last = [...new Map(changes.map((change) => [subjectOf(change), change])).values()];
  const entry = last.filter(({ kind }) => kind === 'entry');
  const competition = last.filter(({ kind }) => kind === 'competition');
  const erasures = last.filter(({ kind }) => kind === 'erasure');
  const other = last.filter(({ kind }) => !['entry', 'competition', 'erasure'].includes(kind));
  const tables = JSON.stringify({ entry, competition, other });
  return [after, through, tables, erasures.length > 0 ? JSON.stringify(erasures) : null];
}

function subjectOf(change: Change | BrokenRecord): string {
  if (change.kind === 'erasure' || change.kind === 'competition' || change.kind === 'record')
    return `${change.kind} ${change.asOf}`;
  if ('position' in change) return `${change.kind} ${change.position}`;
  return `${change.kind === 'unban' ? 'ban' : change.kind} ${change.player}`;
}
