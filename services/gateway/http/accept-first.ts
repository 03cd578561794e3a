import type { Server } from 'node:net';

/** Some tens of milliseconds' worth, so that a flood of connections cannot starve the requests. */
export const MAX_ACCEPTS_IN_A_ROW = 256;

/**
 * libuv accepts one connection per turn of the event loop, and a busy gateway's turns are long, so
 * a burst of new clients would wait for seconds where no deadline sees them. The returned function
 * runs a request's work at once, or after the burst if one is being accepted.
 */
export function acceptFirst(server: Server): (work: () => void) => void {
  let held: (() => void)[] | undefined;
  let accepted = 0;

  const endOfTurn = (acceptedBefore: number): void => {
    if (accepted > acceptedBefore && accepted < MAX_ACCEPTS_IN_A_ROW) {
      return void setImmediate(endOfTurn, accepted);
    }
    const released = held!;
    held = undefined;
    accepted = 0;
    for (const work of released) work();
  };

  server.on('connection', () => {
    accepted++;
    if (held) return;
    held = [];
    setImmediate(endOfTurn, 0);
  });

  return (work) => void (held ? held.push(work) : work());
}
