import { setTimeout as sleep } from 'node:timers/promises';
import { connect, type ConnectionOptions, type NatsConnection } from '@nats-io/transport-node';
import type { Logger } from 'pino';
import { DELIVERY_LIMITS } from '#contracts';
import { refuseIfUnfit, tlsOptionsFor } from './server-checks';

export type MessagingLog = Pick<Logger, 'info' | 'warn' | 'error'>;

/** The client ignores credentials in a URL, so they are passed beside it. */
export function serverOptions(natsUrl: string): ConnectionOptions {
  const urls = natsUrl.split(',').map((url) => new URL(url));
  const [user, pass] = [urls[0].username, urls[0].password].map(decodeURIComponent);
  return {
    servers: urls.map((url) => url.host),
    ...(pass ? { user, pass } : user ? { token: user } : {}),
    ...(urls[0].protocol === 'tls:' ? { tls: tlsOptionsFor(urls) } : {}),
  };
}

/** Tries until NATS answers or `signal` aborts. */
export async function connectPatiently(
  options: ConnectionOptions,
  log: MessagingLog,
  signal: AbortSignal,
): Promise<NatsConnection | undefined> {
  let lastCause = '';
  while (!signal.aborted) {
    try {
      const connection = await connect({
        ...options,
        timeout: DELIVERY_LIMITS.natsCallMs,
        // Before the client reconnects, it flushes the old socket, which never ends if a silent
        // server has let the buffers fill. So a connection is used once, and then replaced.
        reconnect: false,
        pingInterval: DELIVERY_LIMITS.pingIntervalMs,
        maxPingOut: DELIVERY_LIMITS.unansweredPings,
        // Otherwise each request builds an Error in case it times out.
        noAsyncTraces: true,
      });
      // An account's own limits are told only after the greeting.
      await settleWithin(connection.flush());
      await refuseIfUnfit(connection);
      return connection;
    } catch (error) {
      const cause = (error as Error).message;
      if (cause !== lastCause) log.warn({ cause }, 'waiting for NATS');
      lastCause = cause;
      await sleep(DELIVERY_LIMITS.redialPauseMs);
    }
  }
  return undefined;
}

/** Resolves once the connection is closed, which it is as soon as the server stops answering. */
export async function untilLost(connection: NatsConnection, log: MessagingLog): Promise<void> {
  const watch = async (): Promise<void> => {
    for await (const status of connection.status()) {
      if (status.type === 'staleConnection') return connection.close();
      if (status.type === 'error') {
        log.error({ cause: status.error.message }, 'NATS reported an error');
      }
    }
  };
  await Promise.race([watch(), connection.closed()]);
}

/** Waits for work that needs NATS to answer, but not for ever, and whether or not it fails. */
export async function settleWithin(
  work: Promise<unknown> | undefined,
  ms: number = DELIVERY_LIMITS.roundTripMs,
): Promise<void> {
  await Promise.race([work?.catch(() => undefined), sleep(ms, undefined, { ref: false })]);
}
