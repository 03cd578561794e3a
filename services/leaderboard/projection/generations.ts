import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { Rebuild } from '#contracts';
import { Database } from '#postgres';
import type { Head } from './store';

const POSITIONS_PER_CLEAR = 15_000;

const BEGIN = {
  name: 'begin-rebuild',
  text: `
    INSERT INTO leaderboard.generations (state, started_at) VALUES ('building', $1)
    ON CONFLICT (state) WHERE state <> 'retired' DO UPDATE SET state = 'building'
    RETURNING id AS generation, checkpoint, started_at AS "startedAt",
      (SELECT checkpoint FROM leaderboard.generations WHERE state = 'live') AS target`,
};
const PROGRESS = {
  name: 'rebuild-progress',
  text: `
    SELECT g.id AS generation, g.checkpoint, g.started_at AS "startedAt", live.checkpoint AS target
    FROM leaderboard.generations g, leaderboard.generations live
    WHERE live.state = 'live' AND (g.state = 'building' OR g.state = 'live' AND g.id <> $1)
    ORDER BY g.id DESC LIMIT 1`,
};
const LEASE = {
  name: 'lease-generation',
  text: `
    UPDATE leaderboard.generations
    SET worker = $2, leased_until = clock_timestamp() + interval '3 seconds'
    WHERE id = (SELECT min(id) FROM leaderboard.generations WHERE state = $1)
      AND (worker = $2 OR leased_until < clock_timestamp())
    RETURNING id AS generation, checkpoint`,
};
// A retired generation has no more use for its checkpoint, so that counts down what is cleared.
const CLEAR = {
  // Unnamed, and so planned for the table as it is now.
  name: '',
  text: `
    WITH cleared AS (
      DELETE FROM leaderboard.entries WHERE generation = $1 AND position > $2)
    UPDATE leaderboard.generations SET checkpoint = $2 WHERE id = $1`,
};
const FORGET = {
  name: 'forget-generation',
  text: `
    WITH cleared AS (DELETE FROM leaderboard.bans WHERE generation = $1)
    DELETE FROM leaderboard.generations WHERE id = $1`,
};

type Progress = Omit<Rebuild, 'startedAt'> & { startedAt: Date };

/** The generations other than the live one: that being built, and those to be cleared away. */
@Injectable()
export class Generations {
  private readonly worker = randomUUID();

  constructor(private readonly database: Database) {}

  /** Gives the rebuild that is under way, having begun one if none was. */
  async begin(now: number): Promise<Rebuild> {
    return toRebuild((await this.database.query<Progress>(BEGIN, new Date(now)))[0]);
  }

  /** A rebuild counts as under way until the asker is serving from its generation. */
  async progress(serving: number): Promise<Rebuild | null> {
    const [progress] = await this.database.query<Progress>(PROGRESS, serving);
    return progress?.startedAt ? toRebuild(progress) : null;
  }

  /** Takes or renews the right to work on such a generation, if there is one that nobody else has. */
  async lease(state: 'building' | 'retired'): Promise<Head | undefined> {
    return (await this.database.query<Head>(LEASE, state, this.worker))[0];
  }

  /** Deletes a little of a retired generation, and at last the generation itself. */
  async clearSome({ generation, checkpoint }: Head): Promise<void> {
    if (checkpoint === 0) await this.database.query(FORGET, generation);
    else
      await this.database.query(CLEAR, generation, Math.max(0, checkpoint - POSITIONS_PER_CLEAR));
  }
}

function toRebuild(progress: Progress): Rebuild {
  return { ...progress, startedAt: progress.startedAt.toISOString() };
}
