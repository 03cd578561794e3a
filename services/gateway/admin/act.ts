/** What the routes of all moderators' acts have in common. */
import { createParamDecorator, type Type } from '@nestjs/common';
import { ApiHeader } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import { ModerationReceipt } from '#dto';
import type { Route } from '../http/endpoint';

/** The request that asks for an act. */
export interface ActRequest {
  requestId: string;
  idempotencyKey?: string;
}

const KEY_HEADER = ApiHeader({
  name: 'Idempotency-Key',
  required: false,
  description: 'Any text. The same key with the same act changes nothing, and gives the receipt.',
});

export const Asked = createParamDecorator(
  (_, context): ActRequest => {
    const { id, headers } = context.switchToHttp().getRequest<FastifyRequest>();
    return { requestId: id, idempotencyKey: headers['idempotency-key']?.toString() || undefined };
  },
  [
    (target, method) =>
      KEY_HEADER(target, method!, Object.getOwnPropertyDescriptor(target, method!)!),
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
