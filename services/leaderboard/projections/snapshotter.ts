import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { BOARD_LIMITS } from '#contracts';
import { Database } from '#postgres';
import { Throttle, Log, repeat, type Running } from '#runtime';
import { writeSnapshot, type SnapshotEntry } from './snapshot';
import { Tables } from './tables';

// At random, so that replicas seldom make the same one.
const DUE = {
  name: 'snapshot-due',
  text: `
    SELECT due.*, leaderboard.snapshot_entries(generation, first) AS entries,
      leaderboard.tally(generation, first) AS tally FROM (
      SELECT generation, first_position AS first, revision
      FROM leaderboard.snapshots JOIN leaderboard.generations ON id = generation
      WHERE bytes IS NULL AND state <> 'retired' AND last_position <= checkpoint_position
        AND changed_at < now() - interval '${BOARD_LIMITS.snapshotRestMs} ms'
      ORDER BY random() LIMIT 1) due`,
};

type Due = {
  generation: number;
  first: number;
  revision: number;
  entries: SnapshotEntry[];
  tally: Buffer;
};

/** Makes a snapshot of each stretch of entries once it is whole and at rest, for starts and stats. */
@Injectable()
export class Snapshotter implements OnApplicationBootstrap, OnModuleDestroy {
  private loop: Running | undefined;

  constructor(
    private readonly database: Database,
    private readonly tables: Tables,
    private readonly log: Log,
    private readonly throttle: Throttle,
  ) {}

  onApplicationBootstrap(): void {
    this.loop = repeat(this.log, 'making snapshots', BOARD_LIMITS.snapshotRestMs, () =>
      this.throttle.piece(() => this.step()),
    );
  }

  async onModuleDestroy(): Promise<void> {
    await this.loop?.stop();
  }

  /** Says whether there was one to make. */
  async step(): Promise<boolean> {
    const [due] = await this.database.query<Due>(DUE);
    if (!due) return false;
    const { entries, tally, ...unchanged } = due;
    const data = { bytes: new Uint8Array(writeSnapshot(entries)), tally: new Uint8Array(tally) };
    await this.tables.query(({ snapshot }) => snapshot.updateMany({ where: unchanged, data }));
    return true;
  }
}
