import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { builtFile } from '../../stack/built-file';
import type { Ports } from '../../stack/ports';
import type { Route } from './relay-worker';

/** The way from one process to one server. It has a port of its own, so it can be broken alone. */
export type Link = Route;

/** Packets to the server, or from it. */
export type Direction = 'requests' | 'replies';
export const BOTH_WAYS: Direction[] = ['requests', 'replies'];

// On the way in, so that the sender gets no error.
const RULES = `
  table ip faults {
    set requests { type inet_service; }
    set replies { type inet_service; }
    chain input {
      type filter hook input priority 0;
      tcp dport @requests drop
      tcp sport @replies drop
    }
  }`;

const nft = (command: string): void => void execFileSync('nft', [command]);

/** Partitions by nftables, and delays by a relay. */
export class Network {
  private readonly relay = new Worker(builtFile('tools/faults/lab/relay-worker.js'));

  constructor(private readonly ports: Ports) {}

  async linkTo(target: number): Promise<Link> {
    const delayMs = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
    const link = { port: await this.ports.take(), target, delayMs };
    this.relay.postMessage(link);
    await once(this.relay, 'message');
    return link;
  }

  /** Packets vanish, with no reset, until the function that it gives is called. */
  cut(links: { port: number }[], directions = BOTH_WAYS): () => void {
    const ports = links.map(({ port }) => port).join();
    const change = (verb: string): void =>
      nft(directions.map((set) => `${verb} element ip faults ${set} { ${ports} }`).join(';'));
    change('add');
    return () => change('delete');
  }

  delay(links: Link[], ms: number): void {
    for (const { delayMs } of links) Atomics.store(delayMs, 0, ms);
  }

  async close(): Promise<void> {
    await this.relay.terminate();
  }
}

export function installFirewall(): void {
  nft(RULES);
}
