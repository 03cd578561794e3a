import type { FastifyReply } from 'fastify';

/** Calls back once, when the reply to a GET has left or its client has gone. */
export function whenOver({ raw, request }: FastifyReply, callback: () => void): void {
  let called = false;
  const call = (): void => {
    if (called) return;
    called = true;
    callback();
  };
  if (raw.destroyed || request.raw.destroyed) return call();
  raw.once('close', call);
  // A reply that waits behind another on its connection never closes. Its request does.
  request.raw.once('close', call);
}
