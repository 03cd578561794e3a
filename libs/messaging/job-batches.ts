import { DELIVERY_LIMITS, type Job } from '#contracts';
import type { BatchOptions } from './batcher';

/** How many jobs one message holds, on the queue or in a direct ask. */
export const JOB_BATCHES: BatchOptions<Job> = {
  maxItems: DELIVERY_LIMITS.jobsPerMessage,
  maxBytes: DELIVERY_LIMITS.jobMessageBytes,
  weigh: (job) => Buffer.byteLength(job.log) + DELIVERY_LIMITS.jobOverheadBytes,
};
