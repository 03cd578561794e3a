import { DiscardPolicy, JetStreamApiError, type JetStreamManager } from '@nats-io/jetstream';
import { PLATFORM_LIMITS } from '#contracts';

type StreamConfig = Parameters<JetStreamManager['streams']['add']>[0];

const SIZE_REQUIRED = 10_113;
/** The size is more than the account has left, than the server has left, or than a stream may have. */
const TOO_LARGE = [10_002, 10_047, 10_122];

/**
 * A stream's size is reserved in advance, so one is given only where the account demands it
 * (`max_bytes_required`). A full queue drops new jobs, and the reconciler offers them again.
 */
export async function addStream(manager: JetStreamManager, config: StreamConfig): Promise<void> {
  const sizes = [...PLATFORM_LIMITS.queueBytes];
  for (let size = {}; ; size = { max_bytes: sizes.shift(), discard: DiscardPolicy.New }) {
    try {
      await manager.streams.add({ ...config, ...size });
      return;
    } catch (error) {
      const code = error instanceof JetStreamApiError ? error.code : 0;
      if (sizes.length === 0 || ![SIZE_REQUIRED, ...TOO_LARGE].includes(code)) throw error;
    }
  }
}
