import type { Server } from 'node:net';
import { GATEWAY_LIMITS, GATEWAY_WAITS } from '#contracts';
import { Deadline } from '../deadline';

/**
 * libuv accepts one connection per turn of the event loop, and a busy gateway's turns are long, so
 * a burst of new clients would wait for seconds where no deadline sees them. The returned function
 * runs a request's work at once, or after the burst if one is being accepted.
 */
export function acceptFirst(server: Server): (work: () => void) => void {
  const held: (() => void)[] = [];
  /** In the burst under way, and so 0 when there is none. */
  let accepted = 0;

  const endOfTurn = (acceptedBefore: number, startedAt: number): void => {
    const heldMs = performance.now() - startedAt;
    const mayGoOn = accepted < GATEWAY_LIMITS.acceptsInARow && heldMs < GATEWAY_WAITS.acceptingMs;
    if (accepted > acceptedBefore && mayGoOn) {
      return void setImmediate(endOfTurn, accepted, startedAt);
    }
    accepted = 0;
    Deadline.noteHeld(heldMs);
    for (const work of held.splice(0)) work();
  };

  server.on('connection', () => {
    if (accepted === 0) setImmediate(endOfTurn, 0, performance.now());
    accepted++;
  });

  return (work) => void (accepted > 0 ? held.push(work) : work());
}
