import type { onSendHookHandler } from 'fastify';
import { COSTS, MIB, SHARE_LIMITS } from '#contracts';
import { whenOver } from './when-over';

/** For a dear route: a large reply is charged by its size, and is in flight until it has been read. */
export const meterReply: onSendHookHandler = ({ share }, reply, payload, done) => {
  const bytes = bytesOf(payload, reply.getHeader('content-length'));
  if (bytes > SHARE_LIMITS.largeBytes) {
    share.charge((bytes / MIB) * COSTS.replyMsPerMib);
    share.hold(bytes);
    whenOver(reply, () => share.hold(-bytes));
    reply.raw.setTimeout(SHARE_LIMITS.stalledReplyMs);
  }
  done(null, payload);
};

function bytesOf(payload: unknown, contentLength: unknown): number {
  if (typeof payload === 'string' || Buffer.isBuffer(payload)) return payload.length;
  return payload ? Number(contentLength ?? SHARE_LIMITS.exportBytes) : 0;
}
