import type { IncomingMessage } from 'node:http';
import { Injectable } from '@nestjs/common';
import { COSTS, MIB, SHARE_LIMITS, UPLOAD_LIMITS } from '#contracts';
import { Refused } from '../http/refused';
import { FairQueue, type Job } from './fair-queue';
import type { Share } from './share';
import { Upload } from './upload';

/** `waitedMs` is how much of the time for an answer has gone on waiting. */
type Use<T> = (body: Buffer, waitedMs: number) => T | Promise<T>;

const { largeBytes, patienceMs } = SHARE_LIMITS;

/** The work that a body makes in all services. Past the size of the longest log, it is only parsed. */
export function costOfBody(bytes: number): number {
  const mib = bytes / MIB;
  return Math.min(mib, 1) * COSTS.logMsPerMib + Math.max(mib - 1, 0) * COSTS.listMsPerMib;
}

/** Reads request bodies, whatever their `Content-Type`, and bounds the memory and the work that they take. */
@Injectable()
export class BodyReader {
  /** The bytes that each has in memory, and their sum. */
  private readonly inMemory = new Map<Upload, number>();
  private memoryBytes = 0;
  /** The bytes of each large one that count as in flight for its client. */
  private readonly inFlight = new Map<Upload, number>();

  constructor(private readonly queue: FairQueue) {}

  /** `maxBytes` is of the inflated body, which counts against the limits until `use` is done. */
  async read<T>(message: IncomingMessage, maxBytes: number, use: Use<T>): Promise<T> {
    const upload = new Upload(message, maxBytes, this.grew);
    try {
      await upload.receive(largeBytes);
      if (upload.body && upload.bytes <= largeBytes) return await use(upload.body, 0);
      return await this.readLarge(upload, message, use);
    } catch (error) {
      upload.refuse(error);
      throw error;
    } finally {
      this.forget(upload);
    }
  }

  /** It is paid for and queued before it is read, so a burst waits in its senders' sockets. */
  private async readLarge<T>(
    upload: Upload,
    { response }: IncomingMessage,
    use: Use<T>,
  ): Promise<T> {
    const { share, length } = upload;
    // Until it is read, such a body cannot have been sent, so its sender is not yet waiting for an answer.
    const stillSending = (length ?? 0) > UPLOAD_LIMITS.socketBytes;
    const allowedMs = stillSending ? UPLOAD_LIMITS.patienceMs : patienceMs;
    const depositMs = costOfBody(length ?? upload.bytes);
    const job: Job = { kind: 'large bodies', share, costMs: costOfBody(length ?? MIB) };
    const askedAt = performance.now();
    try {
      this.countInFlight(upload, length ?? upload.bytes);
      await share.afford(depositMs, allowedMs);
      await this.queue.enter(
        Object.assign(job, { patienceMs: askedAt + allowedMs - performance.now() }),
      );
      const waitedMs = stillSending ? 0 : performance.now() - askedAt;
      this.queue.leaveAfter(job, UPLOAD_LIMITS.arrivalSlotMs);
      await upload.receive();

      const arrivedAt = performance.now();
      const costMs = costOfBody(upload.bytes);
      if (length === undefined) {
        // Only now is its cost known. The deposit goes back first, or a small share would refuse it for that.
        share.work.charge(-depositMs);
        await share.afford(costMs, patienceMs - waitedMs);
      }
      if (!this.queue.isRunning(job))
        await this.queue.enter(Object.assign(job, { costMs, patienceMs }));
      this.queue.leaveAfter(job, UPLOAD_LIMITS.workSlotMs);
      return await use(upload.body!, waitedMs + performance.now() - arrivedAt);
    } finally {
      if (length === undefined) share.work.charge((upload.bytes / MIB) * COSTS.arrivalMsPerMib);
      share.bytesInFlight -= this.inFlight.get(upload) ?? 0;
      this.inFlight.delete(upload);
      // The slot is kept until the answer, since a finish has most of its work still ahead.
      if (response.destroyed) this.queue.leave(job);
      else response.once('close', () => this.queue.leave(job));
    }
  }

  private readonly grew = (upload: Upload, bytes: number): void => {
    if (upload.length === undefined && this.inFlight.has(upload)) this.countInFlight(upload, bytes);
    this.inMemory.set(upload, (this.inMemory.get(upload) ?? 0) + bytes);
    this.memoryBytes += bytes;
    while (this.memoryBytes > UPLOAD_LIMITS.heldBytes) {
      const victim = this.largestOfGreediest();
      this.forget(victim);
      victim.refuse(new Refused('unavailable', 'Too many large bodies are arriving at once'));
    }
  };

  private countInFlight(upload: Upload, bytes: number): void {
    upload.share.requireRoomInFlight(bytes);
    upload.share.bytesInFlight += bytes;
    this.inFlight.set(upload, (this.inFlight.get(upload) ?? 0) + bytes);
  }

  /** Among the unfinished uploads, so that a client who stalls them harms nobody else. */
  private largestOfGreediest(): Upload {
    const unfinished = [...this.inMemory.keys()].filter(({ body }) => !body);
    const totals = new Map<Share, number>();
    for (const { share, bytes } of unfinished) totals.set(share, (totals.get(share) ?? 0) + bytes);
    return unfinished.sort(
      (a, b) => totals.get(b.share)! - totals.get(a.share)! || b.bytes - a.bytes,
    )[0];
  }

  private forget(upload: Upload): void {
    this.memoryBytes -= this.inMemory.get(upload) ?? 0;
    this.inMemory.delete(upload);
  }
}
