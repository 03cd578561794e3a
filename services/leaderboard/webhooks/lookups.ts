import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import {
  playerIdOf,
  WEBHOOK_LIMITS,
  type LoggedEvent,
  type RoundRef,
  type RunSubmitted,
} from '#contracts';
import { Database } from '#postgres';
import { History } from '../feed/history';
import type { BrokenRecord } from './announcements';

type Placed = { position: number };

const RECHECK_MS = 25;

const CHECKPOINT = {
  name: 'boards-checkpoint',
  text: 'SELECT checkpoint, run_ticket.head() AS head FROM leaderboard.live_generation',
};
const RECORDS = {
  name: 'records-between',
  text: `
    SELECT position AS "brokenAt", previous_position AS position, previous_score AS score
    FROM leaderboard.records WHERE position BETWEEN $1 AND $2`,
};
/** No index leads to a run's id, but the round's opening spares the search all that is older. */
const ENTRIES = {
  name: 'round-entries',
  text: `
    SELECT position FROM leaderboard.runs WHERE run_id = ANY ($3)
      AND position > (SELECT position FROM leaderboard.rounds WHERE competition = $1 AND round = $2)`,
};
const ACCOUNT = {
  name: 'account-name',
  text: `
    SELECT name FROM leaderboard.accounts
    WHERE generation = (SELECT id FROM leaderboard.live_generation) AND player = $1`,
};
const RULINGS = {
  name: 'rulings-on-run',
  text: 'SELECT banned, disqualified FROM leaderboard.runs WHERE position = $1',
};

/** All that webhooks read of the boards' tables. */
@Injectable()
export class Lookups {
  constructor(
    private readonly database: Database,
    private readonly history: History,
  ) {}

  async boardsCheckpoint(): Promise<number> {
    return (await this.database.query<{ checkpoint: number }>(CHECKPOINT))[0].checkpoint;
  }

  /** Whether the boards' tables soon reach all that the log holds now. */
  async boardsCatchUp(): Promise<boolean> {
    const deadline = performance.now() + WEBHOOK_LIMITS.boardsWaitMs;
    const [{ head }] = await this.database.query<{ head: number }>(CHECKPOINT);
    while ((await this.boardsCheckpoint()) < head) {
      if (performance.now() > deadline) return false;
      await sleep(RECHECK_MS);
    }
    return true;
  }

  /** Whether a submission has been disqualified, or its player banned. */
  async isExcluded({ position }: Placed): Promise<boolean> {
    const [run] = await this.database.query<{ banned: boolean; disqualified: boolean }>(
      RULINGS,
      position,
    );
    return run !== undefined && (run.banned || run.disqualified);
  }

  /** For a stretch of the log that the boards' tables have reached. */
  async recordsAmong(events: LoggedEvent[]): Promise<Map<number, BrokenRecord>> {
    const span = [events.at(0)?.position, events.at(-1)?.position];
    const rows = await this.database.query<BrokenRecord & { brokenAt: number }>(RECORDS, ...span);
    return new Map(rows.map(({ brokenAt, ...record }) => [brokenAt, record]));
  }

  /** The submissions of some of a round's entries. An erased one may be missing. */
  async entries(of: RoundRef, runIds: string[]): Promise<LoggedEvent<RunSubmitted>[]> {
    const rows = await this.database.query<Placed>(ENTRIES, of.competition, of.round, runIds);
    return this.history.events(rows.map(({ position }) => position));
  }

  /** An event has the name of its time, and an account may have taken another since. */
  async playerNow({
    name,
    player,
  }: {
    name: string;
    player: string;
  }): Promise<{ name: string; playerId: string | null }> {
    const playerId = playerIdOf(player);
    const [account] = playerId ? await this.database.query<{ name: string }>(ACCOUNT, player) : [];
    return { name: account?.name ?? name, playerId };
  }
}
