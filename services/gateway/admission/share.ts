import { setTimeout as sleep } from 'node:timers/promises';
import type { onSendHookHandler } from 'fastify';
import { COSTS, DAY_MS, MIB, SHARE_LIMITS, STORED_BYTES } from '#contracts';
import { overLimit, Refused } from '../http/refused';
import { whenOver } from '../http/when-over';
import { CostBucket } from './cost-bucket';

const [SECOND_MS, MINUTE_MS] = [1000, 60_000];

export interface ShareLimits {
  /** Of expensive work, each minute. */
  workMs: number;
  bytes: number;
  streams: number;
  /** How many of the boards that its streams follow are checked for a change at one time. */
  looks: number;
  accountsPerHour: number;
  storedBytes: number;
}

export const NO_LIMITS: ShareLimits = {
  workMs: Infinity,
  bytes: Infinity,
  streams: Infinity,
  looks: Infinity,
  accountsPerHour: Infinity,
  storedBytes: Infinity,
};

/**
 * What one client is taking of this gateway. Budgets count requests, but some requests cost a
 * thousand times more than others, so those are also charged here, in milliseconds of work. A
 * client that has had more than its share waits for it to be paid off, and nobody else does.
 */
export class Share {
  /** In milliseconds. */
  readonly work: CostBucket;
  /** In bytes added to the log. */
  readonly stored: CostBucket;
  /** In bytes of refused bodies, since even dropping them takes work. */
  readonly dropped: CostBucket;
  /** Of large bodies and replies. */
  bytesInFlight = 0;

  constructor(
    readonly client: string,
    readonly limits: ShareLimits,
  ) {
    this.work = new CostBucket(limits.workMs, MINUTE_MS, SHARE_LIMITS.advanceMs);
    this.stored = new CostBucket(limits.storedBytes, DAY_MS / STORED_BYTES.refillsPerDay);
    this.dropped = new CostBucket(
      this.isLimited ? SHARE_LIMITS.droppedBytesPerSecond : Infinity,
      SECOND_MS,
    );
  }

  get isLimited(): boolean {
    return this.limits.workMs !== Infinity;
  }

  /** Charges for work, and waits until it may begin. If that would be too long, it refuses at once. */
  async afford(workMs: number, patienceMs: number = SHARE_LIMITS.patienceMs): Promise<void> {
    const waitMs = this.requireCredit(patienceMs);
    this.work.charge(workMs);
    if (waitMs === 0) return;
    await sleep(waitMs);
    // The work that went before may have cost far more than its estimate.
    this.requireCredit(2 * patienceMs, -workMs);
  }

  /** Gives the wait for more work, and refuses if it is over `patienceMs`. */
  requireCredit(patienceMs: number = SHARE_LIMITS.patienceMs, workMs = 0): number {
    const waitMs = this.work.waitMs(workMs);
    if (waitMs <= patienceMs) return waitMs;
    const limit = `${this.limits.workMs} ms of work a minute for expensive requests`;
    throw overLimit(limit, { resetS: Math.ceil(waitMs / 1000) });
  }

  requireRoomInFlight(bytes: number): void {
    if (this.bytesInFlight + bytes <= this.limits.bytes) return;
    const limit = `${this.limits.bytes / MIB} MiB of large bodies and replies in flight`;
    throw new Refused('rate_limited', `The limit is ${limit}; try again when some are through`);
  }

  requireRoomToStore(bytes: number): void {
    const waitMs = this.stored.waitMs(bytes);
    if (waitMs === 0) return;
    const mib = this.limits.storedBytes / MIB;
    const limit = `${mib} MiB stored at once, and ${mib * STORED_BYTES.refillsPerDay} MiB a day`;
    throw overLimit(limit, { resetS: Math.ceil(waitMs / 1000) });
  }
}

/** For an expensive route: a large reply is charged by its size, and is in flight until it has been read. */
export const chargeForReply: onSendHookHandler = ({ share }, reply, payload, done) => {
  const isStream = !!payload && typeof payload !== 'string' && !Buffer.isBuffer(payload);
  // A stream of known length is a file, and any other is an export.
  const fileBytes = isStream ? Number(reply.getHeader('content-length')) : NaN;
  const streamBytes = Number.isNaN(fileBytes) ? SHARE_LIMITS.exportBytes : fileBytes;
  const bytes = isStream ? streamBytes : ((payload as string | Buffer | null)?.length ?? 0);
  if (bytes > SHARE_LIMITS.largeBytes) {
    share.work.charge((bytes / MIB) * (fileBytes ? COSTS.fileMsPerMib : COSTS.replyMsPerMib));
    share.bytesInFlight += bytes;
    whenOver(reply, () => (share.bytesInFlight -= bytes));
    reply.raw.setTimeout(SHARE_LIMITS.stalledReplyMs);
  }
  done(null, payload);
};
