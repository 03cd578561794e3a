import type { Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { FEED_LIMITS, FEED_TYPES, LIMITS, type FeedPage, type FeedQuery } from '#contracts';
import { Bus } from '#messaging';
import { Lifecycle, Throttle } from '#runtime';
import { ASK_ONCE } from '../../admission/fair-queue';
import { orRefuse } from '../../http/refused';

@Injectable()
export class Feed {
  constructor(
    private readonly bus: Bus,
    private readonly lifecycle: Lifecycle,
    private readonly throttle: Throttle,
  ) {}

  /** The waiting is done here, so that no leaderboard replica holds a request for long. */
  async page(query: FeedQuery, reader: Socket): Promise<FeedPage> {
    const { wait = 0, limit = LIMITS.eventPage } = query;
    const types = query.types?.length ? query.types : FEED_TYPES;
    const startedAt = performance.now();
    for (let after = String(query.after ?? 0); ;) {
      const askedAt = performance.now();
      const answer = await this.bus.request('leaderboard.feed', { after, types, limit }, ASK_ONCE);
      const { events, next, isAtHead } = orRefuse(answer);
      // Catching up is a long job. The rest is short, so that a reader still keeps up with a busy log.
      if (!isAtHead)
        await this.throttle.restSince(askedAt, { until: performance.now() + FEED_LIMITS.followMs });
      const patienceMs = Math.max(wait * 1000, isAtHead ? 0 : FEED_LIMITS.scanMs);
      const leftMs = startedAt + patienceMs - performance.now();
      if (events.length > 0 || leftMs <= 0 || reader.destroyed || this.lifecycle.stopping)
        return { events, next };
      if (isAtHead) await sleep(Math.min(leftMs, FEED_LIMITS.lookMs));
      after = next;
    }
  }
}
