import type { Server } from 'node:http';
import type { Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { GATEWAY_WAITS } from '#contracts';

/**
 * Returns the function that closes `server` without cutting off a request that is on its way. By
 * then every reply must say `Connection: close`. `endStreams` is called once the port is closed.
 */
export function prepareDrain(server: Server): (endStreams: () => void) => Promise<void> {
  const sockets = new Set<Socket>();
  server.on('connection', (socket: Socket) => {
    sockets.add(socket);
    socket.once('close', () => sockets.delete(socket));
  });

  const closeIdle = (): void => {
    server.closeIdleConnections();
    // Node does not count a connection as idle before its first request; browsers open such spares.
    for (const socket of sockets) if (socket.bytesRead === 0) socket.destroy();
  };

  return async (endStreams) => {
    // `close` drops idle connections at once, so busy clients first get time to hear that they should go.
    if (sockets.size > 0) await sleep(GATEWAY_WAITS.idleGraceMs);
    const closed = new Promise((resolve) => server.close(resolve));
    endStreams();
    const sweep = setInterval(closeIdle, GATEWAY_WAITS.idleGraceMs);
    const lastCall = setTimeout(() => server.closeAllConnections(), GATEWAY_WAITS.lastCallMs);
    await closed;
    clearInterval(sweep);
    clearTimeout(lastCall);
  };
}
