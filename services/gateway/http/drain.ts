import type { Server } from 'node:http';
import { Server as Listener, type Socket } from 'node:net';

/** A busy client uses its connection again within this, and is told in that reply to close it. */
const IDLE_GRACE_MS = 500;
/** Every request ends within 6 s, so only exports and slow uploads are cut off. */
const LAST_CALL_MS = 10_000;

/** Returns the function that closes `server` without cutting off a request that is on its way. */
export function prepareDrain(server: Server): () => Promise<void> {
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

  return async () => {
    const sweep = setInterval(closeIdle, IDLE_GRACE_MS);
    const lastCall = setTimeout(() => server.closeAllConnections(), LAST_CALL_MS);
    // The HTTP server's own `close` drops idle connections at once, under any request in flight.
    await new Promise((resolve) => Listener.prototype.close.call(server, resolve));
    clearInterval(sweep);
    clearTimeout(lastCall);
  };
}
