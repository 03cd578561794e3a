import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { PostgresServer } from '../stack/rig';

/** The whole database as `pg_dump` writes it. */
export async function* dumpLines({ url, programs }: PostgresServer): AsyncGenerator<string> {
  const dump = spawn(join(programs.bin, 'pg_dump'), [url], {
    env: programs.env,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const closed = once(dump, 'close');
  yield* createInterface({ input: dump.stdout });
  const [code] = await closed;
  if (code !== 0) throw new Error(`pg_dump exited with code ${code}`);
}

/** Those of `texts` that a dump holds. None may need escaping in SQL or JSON. */
export async function tracesInDump(postgres: PostgresServer, texts: string[]): Promise<string[]> {
  const literal = (text: string): string => text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&');
  // One pass for all, since a long run's dump has hundreds of megabytes.
  const anyText = new RegExp(texts.map(literal).join('|'));
  const found = new Set<string>();
  for await (const line of dumpLines(postgres)) {
    if (!anyText.test(line)) continue;
    for (const text of texts) if (line.includes(text)) found.add(text);
  }
  return [...found];
}
