import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import {
  GATEWAY_LIMITS,
  GATEWAY_WAITS,
  type Course,
  type Progress,
  type RunPositions,
} from '#contracts';
import { Batcher, Bus } from '#messaging';
import { within, nullIfUnavailable } from '../../http/deadline';
import { standingBytes } from '../boards/batching';

/** A run's progress, with the JSON text of its board's top if it is on one. */
export interface ProgressWithTop {
  progress: Progress;
  top: string;
}

type Asker = Batcher<RunPositions, ProgressWithTop>;

/** Asks the leaderboard where submitted runs stand. */
@Injectable()
export class RunStandings {
  /** A reply holds the top of each board that its runs are on, so a batch keeps to one board. */
  private readonly askers = new LRUCache<string, Asker>({ max: GATEWAY_LIMITS.batchedCourses });

  constructor(private readonly bus: Bus) {}

  async now(course: Course, run: RunPositions): Promise<Progress> {
    return (await this.askerFor(course, false).add(run)).progress;
  }

  /** The run is safe by now, so an outage is only one more reason for it to be pending. */
  async afterVerdict(
    course: Course,
    run: RunPositions,
    deadline: AbortSignal,
  ): Promise<ProgressWithTop> {
    const asker = this.askerFor(course, true);
    while (!deadline.aborted) {
      const found = await within(deadline, asker.add(run)).catch(nullIfUnavailable);
      if (!found) await sleep(GATEWAY_WAITS.verdictRetryMs);
      else if (found.progress.status !== 'pending') return found;
    }
    return { progress: { status: 'pending' }, top: '' };
  }

  private askerFor(course: Course, wait: boolean): Asker {
    const { game, rulesVersion, mode, competition, round } = course;
    const key = `${wait} ${game} ${rulesVersion} ${competition} ${round} ${mode}`;
    let asker = this.askers.get(key);
    if (!asker) {
      const bytes = standingBytes(game);
      const options = { patienceMs: GATEWAY_WAITS.standingsPatienceMs, weigh: () => bytes };
      this.askers.set(key, (asker = new Batcher((runs) => this.ask(runs, wait), options)));
    }
    return asker;
  }

  private async ask(runs: RunPositions[], wait: boolean): Promise<ProgressWithTop[]> {
    const reply = await this.bus.request('leaderboard.standings', { runs, wait });
    return reply.runs.map((progress) => ({
      progress,
      top: 'top' in progress ? reply.tops[progress.top] : '',
    }));
  }
}
