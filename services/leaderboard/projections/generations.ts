import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { BOARD_LIMITS, type Rebuild, type Stopped } from '#contracts';
import { Database } from '#postgres';
import { Clock } from '#runtime';
import { command, once } from './once';
import type { Generation } from './store';
import { Tables } from './tables';

const BEGIN = command(
  'begin-rebuild',
  `answer AS (
    INSERT INTO leaderboard.generations (state, started_at) VALUES ('building', $2)
    ON CONFLICT (state) WHERE state <> 'retired' DO UPDATE SET state = 'building'
    RETURNING id AS generation, checkpoint_position AS checkpoint, started_at AS "startedAt",
      (SELECT checkpoint FROM leaderboard.live_generation) AS target)`,
);
const STOP = command(
  'stop-rebuild',
  `retired AS (
    UPDATE leaderboard.generations SET state = 'retired', worker = NULL, leased_until = '-infinity'
    WHERE state = 'building' RETURNING id, started_at),
  ended AS (
    INSERT INTO leaderboard.rebuilds (generation, started_at, ended_at, runs, changed)
    SELECT id, started_at, $2, (SELECT count(*) FROM leaderboard.entries WHERE generation = id), 0
    FROM retired),
  answer AS (SELECT EXISTS (SELECT FROM retired) AS stopped)`,
);
const LEASE = {
  name: 'lease-generation',
  text: `
    UPDATE leaderboard.generations
    SET worker = $2, leased_until = clock_timestamp() + interval '3 seconds'
    WHERE id = (SELECT min(id) FROM leaderboard.generations WHERE state = $1)
      AND state = $1 AND (worker = $2 OR leased_until < clock_timestamp()
        -- No lease is this long, unless Postgres's clock has gone back since it was taken.
        OR isfinite(leased_until) AND leased_until > clock_timestamp() + interval '4 seconds')
    RETURNING id, checkpoint_position AS checkpoint,
      (SELECT generation FROM leaderboard.rebuilds WHERE replaced = id AND runs IS NULL) AS successor`,
};

const FACTS = `run_id game rules_version mode name player submitted_at status disqualified listed
  score tie_break previous_score flags details::text competition round shared_seed unplaced pace
  copied_from approved team`.split(/\s+/);
const factsOf = (entry: string): string => `(${FACTS.map((fact) => `${entry}.${fact}`).join()})`;
const entriesOf = (generation: string): string =>
  `(SELECT * FROM leaderboard.entries WHERE generation = ${generation} AND position <= $3)`;
// An entry that a later event has changed is not counted as changed by the rebuild.
const COMPARE = `
  SELECT count(new.position) AS runs, count(*) FILTER (
    WHERE ${factsOf('new')} IS DISTINCT FROM ${factsOf('old')} AND coalesce(new.as_of, 0) <= $3) AS changed
  FROM ${entriesOf('$1')} new FULL JOIN ${entriesOf('$2')} old USING (position)`;

// A retired generation's checkpoint is reused: its entries above that position have been deleted.
const CLEAR_ENTRIES = {
  // Unnamed, and so planned for the table as it is now.
  name: '',
  text: `
    WITH cleared AS (DELETE FROM leaderboard.entries WHERE generation = $1 AND position > $2)
    UPDATE leaderboard.generations SET checkpoint_position = $2 WHERE id = $1`,
};
const CLEAR_THE_REST = {
  name: '',
  text: `
    WITH bans AS (DELETE FROM leaderboard.bans WHERE generation = $1),
    snapshots AS (DELETE FROM leaderboard.snapshots WHERE generation = $1),
    sums AS (DELETE FROM leaderboard.summed_boards WHERE generation = $1),
    competitions AS (DELETE FROM leaderboard.competition_changes WHERE generation = $1), accounts AS (
      DELETE FROM leaderboard.accounts WHERE ctid = ANY (ARRAY(
        SELECT ctid FROM leaderboard.accounts WHERE generation = $1 LIMIT $2)) RETURNING 1)
    DELETE FROM leaderboard.generations WHERE id = $1 AND NOT EXISTS (SELECT FROM accounts)`,
};

/** `successor` is the rebuild that took over from it, until the two have been compared. */
type Leased = Generation & { successor: number | null };

/** The generations other than the live one: that being built, and those to be cleared away. */
@Injectable()
export class Generations {
  readonly worker = randomUUID();

  constructor(
    private readonly database: Database,
    private readonly tables: Tables,
    private readonly clock: Clock,
  ) {}

  /** Gives the rebuild that is under way, having begun one if none was. */
  async begin(commandId: string): Promise<Rebuild> {
    return (await once<Rebuild>(this.database, BEGIN, commandId, this.now()))!;
  }

  async stop(commandId: string): Promise<Stopped> {
    return (await once<Stopped>(this.database, STOP, commandId, this.now()))!;
  }

  /** Takes or renews the right to work on such a generation, if there is one that nobody else has. */
  async lease(state: 'building' | 'retired'): Promise<Leased | undefined> {
    return (await this.database.query<Leased>(LEASE, state, this.worker))[0];
  }

  /** Counts how a retired generation differs from its successor, then deletes it a little at a time. */
  async clearSome({ id, checkpoint, successor }: Leased): Promise<void> {
    const { database } = this;
    const { rowsPerClear } = BOARD_LIMITS;
    if (successor) {
      const [counts] = await database.inSnapshot((query) =>
        query<{ runs: number; changed: number }>(COMPARE, successor, id, checkpoint),
      );
      const ended = {
        where: { generation: successor, runs: null },
        data: { endedAt: this.now(), ...counts },
      };
      await this.tables.query(({ rebuild }) => rebuild.updateMany(ended));
    } else if (checkpoint > 0) {
      await database.query(CLEAR_ENTRIES, id, Math.max(0, checkpoint - rowsPerClear));
    } else await database.query(CLEAR_THE_REST, id, rowsPerClear);
  }

  private now(): Date {
    return new Date(this.clock.now());
  }
}
