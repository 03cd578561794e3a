import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { runIdOf, type Justification, type Reverification } from '#contracts';
import { Database } from '#postgres';
import { Host, repeat, type Running } from '#runtime';
import { Commands } from '../commands';
import { Backlog } from './backlog';

/** A live submission never finds more than two slices of this work ahead of it. */
const SLICE_RUNS = 32;
const SLICE_POSITIONS = 20_000;
const SLICE_PAUSE_MS = 10;
const IDLE_PAUSE_MS = 500;

const NEXT = {
  name: 'next-reverification',
  text: `
    SELECT r.position, r.game, r.cursor, e.data ->> 'actor' AS actor, e.data ->> 'reason' AS reason
    FROM run_ticket.reverifications r JOIN run_ticket.moderation_events e USING (position)
    WHERE r.cursor < r.position ORDER BY r.position LIMIT 1`,
};
const SLICE = {
  name: 'reverification-slice',
  text: `
    SELECT position, stream FROM run_ticket.events
    WHERE position > $1 AND position <= $2 AND type = 'RunSubmitted' AND data ->> 'game' = $3
    ORDER BY position LIMIT $4`,
};
const ADVANCE = {
  name: 'advance-reverification',
  text: `
    UPDATE run_ticket.reverifications SET cursor = $3, requested = requested + $4
    WHERE position = $1 AND cursor = $2`,
};
const LATEST = {
  name: 'latest-reverifications',
  text: `
    SELECT position AS id, game, cursor, position AS target, requested, cursor >= position AS done
    FROM run_ticket.reverifications ORDER BY position DESC LIMIT 5`,
};

type Unfinished = Justification & { position: number; game: string; cursor: number };

/**
 * Works through the re-verification of a whole game, a slice at a time and only while the verifiers
 * have little else to do. Replicas may take the same slice: a run joins each re-verification once.
 */
@Injectable()
export class Reverifier implements OnModuleInit, OnModuleDestroy {
  private loop: Running | undefined;

  constructor(
    private readonly host: Host,
    private readonly database: Database,
    private readonly backlog: Backlog,
    private readonly commands: Commands,
  ) {}

  onModuleInit(): void {
    this.loop = repeat(this.host.log, 're-verifying', IDLE_PAUSE_MS, () => this.step());
  }

  async onModuleDestroy(): Promise<void> {
    await this.loop?.stop();
  }

  latest(): Promise<Reverification[]> {
    return this.database.query<Reverification>(LATEST);
  }

  private async step(): Promise<boolean> {
    const [next] = await this.database.query<Unfinished>(NEXT);
    if (!next) return false;
    const { pending } = await this.backlog.refresh();
    if (pending <= SLICE_RUNS) await this.request(next);
    await sleep(SLICE_PAUSE_MS);
    return pending <= 2 * SLICE_RUNS;
  }

  private async request({ position, game, cursor, actor, reason }: Unfinished): Promise<void> {
    const end = Math.min(position, cursor + SLICE_POSITIONS);
    const runs = await this.database.query<{ position: number; stream: string }>(
      SLICE,
      cursor,
      end,
      game,
      SLICE_RUNS,
    );
    const requestId = `reverify-${position}`;
    await Promise.all(
      runs.map(({ stream }) =>
        this.commands.onRun(runIdOf(stream), {
          type: 'reverify',
          actor,
          reason,
          requestId,
          partOf: position,
        }),
      ),
    );
    const reached = runs.length === SLICE_RUNS ? runs[SLICE_RUNS - 1].position : end;
    await this.database.query(ADVANCE, position, cursor, reached, runs.length);
  }
}
