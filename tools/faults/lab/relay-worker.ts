/** A thread that passes TCP connections on, late if need be. It works on kernels without netem. */
import { connect, createServer, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { parentPort } from 'node:worker_threads';
import { LOOPBACK } from '../../stack/ports';

export interface Route {
  port: number;
  target: number;
  /** Each way. It is shared with the main thread, which sets it. */
  delayMs: Int32Array;
}

function forward(from: Socket, to: Socket, delayMs: Int32Array): void {
  let line = Promise.resolve();
  let inLine = 0;
  const inTurn = (act: () => void): void => {
    const ms = Atomics.load(delayMs, 0);
    if (ms === 0 && inLine === 0) return act();
    inLine++;
    line = Promise.all([line, sleep(ms)]).then(() => {
      inLine--;
      act();
    });
  };
  from.on('data', (chunk) => inTurn(() => to.write(chunk) || from.pause()));
  to.on('drain', () => from.resume());
  // An error is followed by a close.
  from.on('error', () => undefined).on('close', () => inTurn(() => to.destroySoon()));
}

parentPort!.on('message', ({ port, target, delayMs }: Route) => {
  const relay = createServer({ noDelay: true }, (client) => {
    const server = connect({ host: LOOPBACK, port: target, noDelay: true });
    forward(client, server, delayMs);
    forward(server, client, delayMs);
  });
  relay.listen(port, LOOPBACK, () => parentPort!.postMessage('listening'));
});
