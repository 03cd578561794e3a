import { Connection, type Reply } from './connection';

export interface Exchange {
  request: string | Buffer;
  status: number;
  /** Whether the body is the right answer. A wrong one fails the benchmark. */
  check(body: Buffer): boolean;
}

export interface Load {
  /** Undefined when there is no more to send. */
  next(connection: number): Exchange | undefined;
  connections?: number;
  seconds?: number;
  /** For all connections together. Without it, each sends as soon as it has its answer. */
  perSecond?: number;
}

export interface Measured {
  count: number;
  perSecond: number;
  medianMs: number;
  p99Ms: number;
  maxMs: number;
}

export const CONNECTIONS = 64;

export async function drive(url: string, load: Load): Promise<Measured> {
  const { connections = CONNECTIONS, seconds = Infinity, perSecond = Infinity } = load;
  const open = await Promise.all(Array.from({ length: connections }, () => Connection.open(url)));
  const latencies: number[] = [];
  const start = performance.now();
  let planned = 0;

  const keepBusy = (connection: Connection, index: number): Promise<void> =>
    new Promise((resolve, reject) => {
      const send = (): void => {
        const sentAt = performance.now();
        const exchange = sentAt - start < seconds * 1000 ? load.next(index) : undefined;
        if (!exchange) return resolve();
        connection.send(exchange.request, (reply) => {
          latencies.push(performance.now() - sentAt);
          const fault = faultIn(reply, exchange);
          if (fault) reject(fault);
          else plan();
        });
      };
      const plan = (): void => {
        const waitMs = start + (1000 * planned++) / perSecond - performance.now();
        if (waitMs > 0) setTimeout(send, waitMs);
        else send();
      };
      plan();
    });
  await Promise.all(open.map(keepBusy)).finally(() => open.forEach((each) => each.close()));

  const elapsedS = (performance.now() - start) / 1000;
  const sorted = Float64Array.from(latencies).sort();
  const at = (share: number): number => sorted[Math.ceil(share * sorted.length) - 1];
  return {
    count: sorted.length,
    perSecond: sorted.length / elapsedS,
    medianMs: at(0.5),
    p99Ms: at(0.99),
    maxMs: at(1),
  };
}

/** Sends each exchange once. */
export function from(exchanges: Exchange[]): Load['next'] {
  return () => exchanges.pop();
}

function faultIn(reply: Reply | Error, exchange: Exchange): Error | undefined {
  if (reply instanceof Error) return reply;
  if (reply.status === exchange.status && exchange.check(reply.body)) return undefined;
  const asked = exchange.request.slice(0, 200).toString().split('\r\n')[0];
  return new Error(
    `wrong answer to ${asked}: ${reply.status} ${reply.body.toString('utf8', 0, 400)}`,
  );
}
