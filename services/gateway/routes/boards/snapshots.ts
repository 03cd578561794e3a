import { Injectable } from '@nestjs/common';
import { COSTS, FEED_LIMITS, type OpenedSnapshot, type SnapshotQuery } from '#contracts';
import { Bus } from '#messaging';
import { Log, Throttle } from '#runtime';
import { ASK_ONCE, FairQueue, type Job } from '../../admission/fair-queue';
import type { Share } from '../../admission/share';
import { orRefuse } from '../../http/refused';
import { download, NDJSON, type CustomReply } from '../../http/replies';
import { Games } from '../games/games';
import { Boards } from './boards';

/** Whole boards, each as of one position. Their client pays for the time that each piece takes. */
@Injectable()
export class Snapshots {
  constructor(
    private readonly bus: Bus,
    private readonly boards: Boards,
    private readonly games: Games,
    private readonly queue: FairQueue,
    private readonly throttle: Throttle,
    private readonly log: Log,
  ) {}

  async stream(given: SnapshotQuery, share: Share): Promise<CustomReply> {
    const opened = await this.open(given, share);
    const head = JSON.stringify({ position: opened.position, total: opened.total });
    const pieces = this.linesOf({ ...opened, lines: `${head}\n${opened.lines}` }, share);
    return download({ mediaType: NDJSON, pieces, compress: true }, this.log);
  }

  async open({ keys = true, ...given }: SnapshotQuery, share: Share): Promise<OpenedSnapshot> {
    const body = { ...this.boards.pageQuery(given).query, keys: keys && !given.board };
    const ask = () => this.bus.request('leaderboard.snapshot', body, ASK_ONCE);
    await this.games.requireMode(body);
    return orRefuse(await this.queue.runTimed(jobOf(share), ask));
  }

  /** All its rows as NDJSON, in pieces of whole lines. */
  async *linesOf(opened: OpenedSnapshot, share: Share): AsyncGenerator<string> {
    const { holder, id, total } = opened;
    const ask = (from: number) =>
      this.bus.request(`leaderboard.snapshot-${holder}`, { id, from }, ASK_ONCE);
    let { lines, next } = opened;
    try {
      for (yield lines; next < total; yield lines) {
        const job = { ...jobOf(share), patienceMs: FEED_LIMITS.pieceWaitMs };
        const startedAt = performance.now();
        ({ lines, next } = orRefuse(await this.queue.runTimed(job, () => ask(next))));
        await this.throttle.restSince(startedAt);
      }
    } finally {
      if (next < total) ask(total).catch(() => undefined);
    }
  }
}

function jobOf(share: Share): Job {
  return { kind: 'pieces of snapshots', share, costMs: COSTS.snapshotPieceMs };
}
