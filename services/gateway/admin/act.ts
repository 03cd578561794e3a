/** What the routes of all moderators' acts have in common. */
import { createParamDecorator, type Type } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { ModerationReceipt } from '#dto';
import type { Route } from '../http/endpoint';
import { describeIdempotencyKey, idempotencyKeyOf } from '../http/idempotency-key';

/** For the log, where a reason may be left out. */
export const NO_REASON = 'no reason given';

/** The request that asks for an act. */
export interface ActRequest {
  requestId: string;
  idempotencyKey?: string;
}

export const Asked = createParamDecorator(
  (_, context): ActRequest => {
    const request = context.switchToHttp().getRequest<FastifyRequest>();
    return { requestId: request.id, idempotencyKey: idempotencyKeyOf(request) };
  },
  [
    describeIdempotencyKey(
      'Any text. The same key with the same act changes nothing, and gives the receipt.',
    ),
  ],
);

export function act(
  type: Type<ModerationReceipt> = ModerationReceipt,
): Pick<Route, 'access' | 'replies' | 'statusOf'> {
  return {
    access: 'admin',
    replies: {
      200: { description: 'The boards show the effect.', type },
      202: { description: 'Recorded; the boards will follow.', type },
    },
    statusOf: ({ applied }: ModerationReceipt) => (applied ? 200 : 202),
  };
}
