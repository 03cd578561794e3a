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
  /** Since when every turn has found a connection waiting. The next may have waited all that time. */
  let queuedSince: number | undefined;

  const endOfTurn = (acceptedBefore: number, startedAt: number): void => {
    const now = performance.now();
    const isQueueEmpty = accepted === acceptedBefore;
    const mayGoOn =
      accepted < GATEWAY_LIMITS.acceptsInARow && now - startedAt < GATEWAY_WAITS.acceptingMs;
    if (!isQueueEmpty && mayGoOn) return void setImmediate(endOfTurn, accepted, startedAt);

    queuedSince ??= startedAt;
    Deadline.noteHeld(now - queuedSince);
    accepted = 0;
    if (isQueueEmpty) queuedSince = undefined;
    else setImmediate(afterPause);
    for (const work of held.splice(0)) work();
  };

  /** A burst that was cut short goes on in the next turn, unless it had just ended anyway. */
  const afterPause = (): void => {
    if (accepted === 0) queuedSince = undefined;
  };

  server.on('connection', () => {
    if (accepted === 0) setImmediate(endOfTurn, 0, performance.now());
    accepted++;
  });

  return (work) => void (accepted > 0 ? held.push(work) : work());
}
