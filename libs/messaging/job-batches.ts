import { DELIVERY_LIMITS, extraBytes, type RunInput } from '#contracts';
import type { BatchOptions } from './batcher';

/** How many jobs or finishes one message holds. */
export const JOB_BATCHES: BatchOptions<RunInput> = {
  maxItems: DELIVERY_LIMITS.jobsPerMessage,
  maxBytes: DELIVERY_LIMITS.jobMessageBytes,
  weigh: (job) => Buffer.byteLength(job.log) + extraBytes(job) + DELIVERY_LIMITS.jobOverheadBytes,
};
