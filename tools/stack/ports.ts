import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type Server } from 'node:net';
import { StartError } from './start-error';

export const LOOPBACK = '127.0.0.1';

/** Below the range that outgoing connections draw from, so a stopped child's port stays free. */
const FIRST_PORT = 20_480;
const BLOCK_SIZE = 32;
const BLOCKS = 384;

/**
 * Hands out ports that no other stack will take. A stack owns a block of ports for as long as it
 * listens on the block's first one, a claim that ends with its process.
 */
export class Ports {
  private readonly claims: Server[] = [];
  private readonly spare: number[] = [];

  /** `reserved` are ports that settings have named but that nothing listens on yet. */
  constructor(private readonly reserved: number[] = []) {}

  async take(): Promise<number> {
    for (;;) {
      const port = this.spare.shift();
      if (port === undefined) await this.claimBlock();
      else if (!this.reserved.includes(port) && !(await listenError(LOOPBACK, port))) return port;
    }
  }

  release(): void {
    for (const claim of this.claims.splice(0)) claim.close();
  }

  private async claimBlock(): Promise<void> {
    const offset = randomInt(BLOCKS);
    for (let tried = 0; tried < BLOCKS; tried++) {
      const first = FIRST_PORT + ((offset + tried) % BLOCKS) * BLOCK_SIZE;
      const claim = this.reserved.includes(first) || (await listen(LOOPBACK, first));
      if (claim === true || 'message' in claim) continue;
      this.claims.push(claim.unref());
      for (let port = first + 1; port < first + BLOCK_SIZE; port++) this.spare.push(port);
      return;
    }
    throw new StartError(`No port from ${FIRST_PORT} up is free on ${LOOPBACK}`);
  }
}

/** Why a server could not listen there now, if it could not. */
export async function listenError(host: string, port: number): Promise<Error | undefined> {
  const server = await listen(host, port);
  if ('message' in server) return server;
  await once(server.close(), 'close');
  return undefined;
}

function listen(host: string, port: number): Promise<Server | Error> {
  return new Promise((resolve) => {
    const server = createServer((socket) => socket.destroy());
    server.on('error', resolve).listen({ host, port, exclusive: true }, () => resolve(server));
  });
}
