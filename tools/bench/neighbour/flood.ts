/** The greedy client. It runs in a thread, so that its own work is not in the neighbour's times. */
import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads';

export interface Flood {
  /** Taken in turn. */
  paths: string[];
  /** Taken in turn. */
  bodies?: (string | Uint8Array)[];
  /** By default POST if there are bodies, and else GET. */
  method?: 'PUT';
  headers?: Record<string, string>;
  /** It keeps to this whether or not it has been answered. */
  perSecond: number;
  /** It stops after this many. */
  count?: number;
  /** It declares one byte more than it sends. */
  stalls?: boolean;
}

/** How many answers had each status. */
export type Tally = Record<string, number>;

/** Under the 1,024 files that a process may commonly have open. */
const MOST_CONNECTIONS = 1000;

/** Gives the function that stops it. */
export async function startFlood(url: string, flood: Flood): Promise<() => Promise<Tally>> {
  const worker = new Worker(__filename, { workerData: { url, flood } });
  await once(worker, 'message');
  return async () => {
    worker.postMessage('stop');
    const [tally] = await once(worker, 'message');
    await worker.terminate();
    return tally as Tally;
  };
}

const READ_BUFFER = Buffer.allocUnsafe(256 * 1024);

/** Node's own client costs more than the gateway does, and the two share the cores. */
function send(url: string, flood: Flood): void {
  const { paths, headers = {}, perSecond, count = Infinity, stalls = false } = flood;
  const bodies = flood.bodies?.map((body) => Buffer.from(body));
  const lines = Object.entries(headers)
    .map(([name, value]) => `${name}: ${value}\r\n`)
    .join('');
  const tally: Tally = {};
  const note = (outcome: string): number => (tally[outcome] = (tally[outcome] ?? 0) + 1);
  const idle: Socket[] = [];
  let connections = 0;

  const open = (): Socket => {
    /** Of the reply that is being read. One without a length never ends. */
    let bytesLeft = 0;
    const callback = (bytes: number): true => {
      if (bytesLeft === 0) {
        const headBytes = READ_BUFFER.indexOf('\r\n\r\n') + 4;
        const head = READ_BUFFER.toString('latin1', 0, headBytes);
        note(head.slice(9, 12));
        bytesLeft = headBytes + Number(/content-length: (\d+)/i.exec(head)?.[1] ?? Infinity);
      }
      bytesLeft -= bytes;
      if (bytesLeft === 0 && !stalls) idle.push(socket);
      return true;
    };
    const port = Number(new URL(url).port);
    const socket = connect({
      host: '127.0.0.1',
      port,
      noDelay: true,
      onread: { buffer: READ_BUFFER, callback },
    });
    connections++;
    return socket.on('error', ({ code }: NodeJS.ErrnoException) => note(String(code)));
  };

  const sendOne = (index: number): void => {
    const socket = idle.pop() ?? open();
    const body = bodies?.[index % bodies.length];
    const length = body ? `content-length: ${body.length + Number(stalls)}\r\n` : '';
    socket.cork();
    socket.write(
      `${flood.method ?? (body ? 'POST' : 'GET')} ${paths[index % paths.length]} HTTP/1.1\r\n${lines}${length}\r\n`,
    );
    if (body) socket.write(body);
    socket.uncork();
  };

  const start = performance.now();
  let sent = 0;
  setInterval(() => {
    const due = Math.min(count, ((performance.now() - start) / 1000) * perSecond);
    while (sent < due && (idle.length > 0 || connections < MOST_CONNECTIONS)) sendOne(sent++);
  }, 5);
  parentPort!.once('message', () => parentPort!.postMessage(tally)).postMessage('started');
}

if (!isMainThread) send(workerData.url, workerData.flood);
