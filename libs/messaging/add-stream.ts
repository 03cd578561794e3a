import { DiscardPolicy, JetStreamApiError, type JetStreamManager } from '@nats-io/jetstream';
import { PLATFORM_LIMITS } from '#contracts';

type StreamConfig = Parameters<JetStreamManager['streams']['add']>[0];

const SIZE_REQUIRED = 10_113;
/** The size is more than the account has left, than the server has left, or than a stream may have. */
const TOO_LARGE = [10_002, 10_047, 10_122];

/**
 * A stream's size is reserved in advance, so the job queue has one only where the account demands it
 * (`max_bytes_required`). A full queue drops new jobs, and the reconciler offers them again.
 */
const QUEUE_SIZES = [
  {},
  ...PLATFORM_LIMITS.queueBytes.map((max_bytes) => ({ max_bytes, discard: DiscardPolicy.New })),
];

/** Makes a stream with the first of `sizes` that NATS takes. */
export async function addStream(
  manager: JetStreamManager,
  config: StreamConfig,
  [size, ...smaller]: Partial<StreamConfig>[] = QUEUE_SIZES,
): Promise<void> {
  try {
    await manager.streams.add({ ...config, ...size });
  } catch (error) {
    const code = error instanceof JetStreamApiError ? error.code : 0;
    if (smaller.length === 0 || ![SIZE_REQUIRED, ...TOO_LARGE].includes(code)) throw error;
    await addStream(manager, config, smaller);
  }
}
