import { setTimeout as sleep } from 'node:timers/promises';
import { connect, type ConnectionOptions, type NatsConnection } from 'nats';
import { NodeTransport } from 'nats/lib/src/node_transport';
import type { Logger } from 'pino';

const RETRY_MS = 200;

// nats.js 2.29 leaves the socket of a dial that timed out open. A frozen server greets it on waking
// and then drops it, which the client takes for the loss of its good connection: it opens a second,
// and both feed one parser. It calls this hook, which is empty, on each transport that it replaces.
NodeTransport.prototype.discard = function (this: NodeTransport): void {
  this.socket?.destroy();
  // For a socket that has yet to connect.
  this.setupHandlers = () => {
    throw new Error('this dial was given up');
  };
};
// Its own first flushes the socket, which never ends if a silent server has let the buffers fill.
NodeTransport.prototype.disconnect = function (this: NodeTransport): void {
  void this.close();
};

/** The client ignores credentials in a URL, so they are passed beside it. */
export function serverOptions(natsUrl: string): ConnectionOptions {
  const urls = natsUrl.split(',').map((url) => new URL(url));
  const [user, pass] = [urls[0].username, urls[0].password].map(decodeURIComponent);
  return {
    servers: urls.map((url) => url.host),
    ...(pass ? { user, pass } : user ? { token: user } : {}),
    ...(urls[0].protocol === 'tls:' ? { tls: {} } : {}),
  };
}

/** Tries until NATS answers or `signal` aborts. The connection then mends itself for ever. */
export async function connectPatiently(
  options: ConnectionOptions,
  log: Logger,
  signal: AbortSignal,
): Promise<NatsConnection | undefined> {
  let lastCause = '';
  while (!signal.aborted) {
    try {
      return await connect({
        ...options,
        timeout: 2000,
        maxReconnectAttempts: -1,
        reconnectTimeWait: RETRY_MS,
        ignoreAuthErrorAbort: true,
        // The default takes minutes to notice a server that is frozen or cut off.
        pingInterval: 2000,
        maxPingOut: 3,
        // Otherwise each request builds an Error in case it times out.
        noAsyncTraces: true,
      });
    } catch (error) {
      const cause = (error as Error).message;
      if (cause !== lastCause) log.warn({ cause }, 'waiting for NATS');
      lastCause = cause;
      await sleep(RETRY_MS);
    }
  }
  return undefined;
}
