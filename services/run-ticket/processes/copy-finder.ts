import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import {
  isFirstScore,
  isVerdict,
  runIdOf,
  runStream,
  LOG_LIMITS,
  type Course,
  type LoggedEvent,
  type VerdictData,
} from '#contracts';
import { runDecider } from '#domain';
import { CommandHandler } from '#event-store';
import { Bus, cutIntoBatches } from '#messaging';
import { Clock, Log, repeat, type Running } from '#runtime';
import { Archive } from '../log/archive';
import { Followers } from '../log/followers';
import { PlayerRuns } from '../queries/player-runs';
import { Candidates, findSource, specimenOf, type Specimen } from './likeness';

/** A run that may be a copy, or the source of one. */
interface Compared {
  runId: string;
  position: number;
  player: string;
}

const boardOf = ({ game, rulesVersion, mode, competition, round }: Course): string =>
  JSON.stringify({ game, rulesVersion, mode, competition, round } satisfies Course);

const ordinaryBoardOf = ({ game, rulesVersion, mode }: Course): string =>
  boardOf({ game, rulesVersion, mode });

/**
 * Compares runs with the earlier leaders of their board, well after their finishes were answered:
 * every entry in a competition, and any other run when it comes to be among the leaders itself.
 */
@Injectable()
export class CopyFinder implements OnModuleInit, OnModuleDestroy {
  /** Of the leaders that have been compared, by board and run. */
  private readonly specimens = new LRUCache<string, Specimen>({ max: LOG_LIMITS.keptLeaders });
  private loop: Running | undefined;

  constructor(
    private readonly followers: Followers,
    private readonly handler: CommandHandler,
    private readonly archive: Archive,
    private readonly runs: PlayerRuns,
    private readonly bus: Bus,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {}

  onModuleInit(): void {
    const follower = this.followers.follow({
      name: 'copies',
      handle: (events) => this.search(events),
    });
    this.loop = repeat(this.log, 'searching for copies', LOG_LIMITS.copyPauseMs, () =>
      follower.step(),
    );
  }

  async onModuleDestroy(): Promise<void> {
    await this.loop?.stop();
  }

  private async search(events: LoggedEvent[]): Promise<void> {
    for (const [board, entries] of await this.boardsMovedBy(events))
      await this.compare(board, entries);
  }

  /** The boards whose leaders may have changed. A round's comes with its new entries. */
  private async boardsMovedBy(events: LoggedEvent[]): Promise<Map<string, Compared[]>> {
    const boards = new Map<string, Compared[]>();
    const courses: Course[] = [];
    const players: string[] = [];
    const erased: number[] = [];
    for (const event of events) {
      const { type, data } = event;
      if (type === 'PlayerErased') erased.push(...(data.positions ?? []));
      else if (type === 'PlayerBanned' || type === 'PlayerUnbanned') players.push(data.player);
      else if (isVerdict(event) || type === 'RunDisqualified' || type === 'RunReinstated')
        courses.push((data as VerdictData).submission);

      if (type !== 'RunVerified' || event.erased || !data.submission.competition) continue;
      if (!isFirstScore(data)) continue;
      const entry = { runId: runIdOf(event.stream), ...data.submission };
      if (!boards.get(boardOf(entry))?.push(entry)) boards.set(boardOf(entry), [entry]);
    }
    courses.push(...(await this.runs.coursesOf(players)));
    for (const batch of cutIntoBatches(erased, { maxItems: LOG_LIMITS.pageEvents })) {
      for (const { type, data } of await this.archive.eventsAt(batch))
        if (type === 'RunSubmitted') courses.push(data);
    }
    for (const course of courses) boards.set(ordinaryBoardOf(course), []);
    return boards;
  }

  private async compare(board: string, entries: Compared[]): Promise<void> {
    const [listed] = await this.bus.request('leaderboard.leaders', [JSON.parse(board) as Course]);
    const keyOf = ({ runId }: Compared): string => `${board} ${runId}`;
    const known = listed.flatMap((leader) => {
      const specimen = this.specimens.get(keyOf(leader));
      return specimen ? { ...leader, specimen } : [];
    });
    const isKnown = new Set(known.map(({ position }) => position));
    const newLeaders = await this.withSpecimens(listed.filter((run) => !isKnown.has(run.position)));
    const suspects = entries.length > 0 ? await this.withSpecimens(entries) : newLeaders;
    if (suspects.length === 0) return;

    const leaders = new Candidates(
      [...known, ...newLeaders].sort((a, b) => a.position - b.position),
    );
    const flagged = suspects.map((run) => {
      const source = findSource(
        run.specimen,
        leaders,
        ({ position, player }) => position < run.position && player !== run.player,
      );
      return source && this.flag(run.runId, source.runId);
    });
    await Promise.all(flagged);
    for (const leader of newLeaders) this.specimens.set(keyOf(leader), leader.specimen);
  }

  /** Leaves out the runs whose logs are gone. */
  private async withSpecimens(runs: Compared[]): Promise<(Compared & { specimen: Specimen })[]> {
    const found = [];
    for (const batch of cutIntoBatches(runs, { maxItems: LOG_LIMITS.logsPerRead })) {
      const logs = await this.archive.logsAt(batch.map(({ position }) => position));
      for (const run of batch) {
        const log = logs.get(run.position);
        if (log !== undefined) found.push({ ...run, specimen: specimenOf(log) });
      }
    }
    return found;
  }

  private flag(runId: string, copiedFrom: string): Promise<unknown> {
    return this.handler.handle(runDecider, {
      streams: () => [runStream(runId)],
      command: () => ({ type: 'flag-copy' as const, copiedFrom }),
      metadata: {},
      now: this.clock.now(),
    });
  }
}
