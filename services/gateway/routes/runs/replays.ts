import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { ModeData } from '#catalogue';
import {
  COSTS,
  DOWNLOAD_LIMITS,
  MESSAGE_BYTES,
  type AdminReplay,
  type BodyOf,
  type ReplyOf,
} from '#contracts';
import { Bus } from '#messaging';
import { ASK_ONCE, FairQueue, type Job } from '../../admission/fair-queue';
import type { Share } from '../../admission/share';
import type { Visitor } from '../../admission/viewer';
import { SignIn } from '../../auth/sign-in';
import { orRefuse } from '../../http/refused';
import { compress, compressed, type CustomReply, type Compressed } from '../../http/replies';

type Asked = BodyOf<'run-ticket.replay'>;

const jobOf = (share: Share): Job => ({ kind: 'replays', share, costMs: COSTS.replayMs });

/**
 * A run's inputs, for those who may see them. run-ticket is asked every time who that is, so a ban
 * or an erasure holds at once. The log, which is the expensive part, is read only if there is no copy.
 */
@Injectable()
export class Replays {
  private readonly copies = new LRUCache<string, Compressed>({
    maxSize: DOWNLOAD_LIMITS.replayCacheBytes,
    sizeCalculation: ({ plain, zipped }) => plain.length + zipped.length + MESSAGE_BYTES.cacheEntry,
    ttl: DOWNLOAD_LIMITS.replayCacheMs,
    ttlAutopurge: true,
  });
  private readonly loading = new Map<string, Promise<Compressed>>();

  constructor(
    private readonly bus: Bus,
    private readonly queue: FairQueue,
    private readonly signIn: SignIn,
    private readonly modeData: ModeData,
  ) {}

  /** Also that of a run which is hidden or has no score. */
  forModerator(runId: string, share: Share): Promise<AdminReplay> {
    return this.queue.run(jobOf(share), () => this.read({ runId, moderator: true }));
  }

  async forVisitor(runId: string, visitor: Visitor): Promise<CustomReply> {
    const { share } = visitor;
    const asked: Asked = { runId, moderator: false };
    let answer = await this.check(asked);
    // Most replays are public, so it matters who asks only once one has turned out to be hidden.
    if (!answer.ok && answer.code === 'replay_hidden') {
      asked.viewer = await this.signIn.recognise(visitor);
      if (asked.viewer) answer = await this.check(asked);
    }
    const { hash, verifiedScore, restricted } = orRefuse(answer);
    const key = `${runId} ${hash} ${verifiedScore}`;
    const copy = await (this.copyOf(key) ??
      this.queue.runTimed(jobOf(share), async () => this.copyOf(key) ?? this.load(key, asked)));
    return compressed(copy, restricted ? 'private, no-store' : 'no-cache');
  }

  private check(asked: Asked): Promise<ReplyOf<'run-ticket.replay'>> {
    return this.bus.request('run-ticket.replay', { ...asked, withoutLog: true });
  }

  private copyOf(key: string): Compressed | Promise<Compressed> | undefined {
    return this.copies.get(key) ?? this.loading.get(key);
  }

  private async load(key: string, asked: Asked): Promise<Compressed> {
    const loading = this.read(asked).then(compress);
    this.loading.set(key, loading);
    const copy = await loading.finally(() => this.loading.delete(key));
    this.copies.set(key, copy);
    return copy;
  }

  private async read(asked: Asked): Promise<AdminReplay> {
    const answer = await this.bus.request('run-ticket.replay', asked, ASK_ONCE);
    const { hash, restricted, modeHash, ...replay } = orRefuse(answer);
    return modeHash ? { ...replay, modeData: await this.modeData.get(modeHash) } : replay;
  }
}
