import { createHash, randomUUID } from 'node:crypto';
import { createParamDecorator } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import type { Opening } from '#contracts';
import { tokenHashOf } from '../../auth/guest-token';
import { signedInPlayer } from '../../auth/player.guard';
import { bearerMeant } from '../../http/bearer';
import { clientOf } from '../../http/client-address';
import { describeIdempotencyKey, idempotencyKeyOf } from '../../http/idempotency-key';

/** Who asks for a ticket, and how a second copy of their request is known for a repeat. */
export type Opener = Pick<
  Opening,
  'runId' | 'requestId' | 'playerId' | 'tokenHash' | 'idempotencyKey'
>;

/** The gateway chooses a run's id, so that its own retry cannot open a second run. */
export const Opens = createParamDecorator(
  (_, context): Opener => {
    const request = context.switchToHttp().getRequest<FastifyRequest>();
    const playerId = signedInPlayer(request)?.playerId;
    const tokenHash = tokenHashOf(bearerMeant(request));
    const opener = { runId: randomUUID(), requestId: request.id, playerId, tokenHash };
    const key = idempotencyKeyOf(request);
    // With a key, run-ticket derives another id, so this one stays out of the request's log line.
    if (key === undefined) request.runId = opener.runId;
    return { idempotencyKey: key && ownKey(key, playerId, request), ...opener };
  },
  [
    describeIdempotencyKey(
      'Random text. The same key and request from the same caller gives the same ticket, and spends no attempt.',
    ),
  ],
);

/** Two callers who choose the same key must not share a ticket. Hashing also bounds its length. */
function ownKey(key: string, playerId: string | undefined, request: FastifyRequest): string {
  const caller =
    playerId ?? request.admin?.token ?? (request.headers['x-api-key'] || clientOf(request));
  return createHash('sha256')
    .update(JSON.stringify([caller, key]))
    .digest('base64url');
}
