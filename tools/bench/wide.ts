/** Times every operation, command and page once, on a store and on one with ten times its data. */
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { PACKAGE_ROOT } from '../../libs/runtime/package-root';
import { playerIdFrom } from '../../services/gateway/auth/guest-token';
import { launchBrowser } from '../harness/browser';
import { operationsOf, type Document } from '../fuzz/api';
import { startReceiver } from '../harness/receiver';
import { builtFile } from '../stack/built-file';
import type { Rig } from '../stack/rig';
import { report, whole } from './bench';
import type { World } from './seed-log';
import { tour, type Tourist } from './wide-tour';

/** In the order of the tour. */
type Timings = { name: string; ms: number; bytes: number }[];

const MOST_MS = 1000;
/** Below this, a single timing says little about growth. */
const NOISE_MS = 10;
/** These are timed to their first bytes. */
const STREAMS = ['streamBoard', 'getSnapshot', 'exportMe', 'exportBoard', 'exportEvents'];
const SECRET = 'regular'.repeat(7);
const regular = playerIdFrom(SECRET);

export const WIDE: World = {
  game: 'surge',
  players: 1_000_000,
  teams: 2000,
  regular,
  withLevels: 'racing',
};
export const WIDE_ENV = {
  GAME_MODULES: join(PACKAGE_ROOT, 'examples/racing/game.mjs'),
  WEBHOOK_ALLOW_PRIVATE: 'on',
};

/** It bans and erases, so the store cannot be used again. */
export async function timeEverything(rig: Rig): Promise<Timings> {
  const document = (await (await fetch(`${rig.url}/api/openapi.json`)).json()) as Document;
  const operations = new Map(operationsOf(document).map((each) => [each.operationId, each]));
  const untimed = new Set(operations.keys());
  const timings: Timings = [];
  const [browser, receiver] = [await launchBrowser(), await startReceiver()];

  async function time(what: string, work: () => Promise<string>): Promise<string> {
    const start = performance.now();
    const text = await work().catch((cause: Error) => Promise.reject(new Error(what, { cause })));
    timings.push({ name: what, ms: performance.now() - start, bytes: text.length });
    return text;
  }

  const tourist: Tourist = {
    ...{ rig, receiver: receiver.url, secret: SECRET, token: '' },
    async ask(id, given = {}) {
      const { method, path, parameters = [], security = [] } = operations.get(id)!;
      const [rest, query] = [{ ...given }, new URLSearchParams()];
      let target = path;
      for (const { name, in: place } of parameters.filter(({ name }) => name in given)) {
        if (place === 'path') target = target.replace(`{${name}}`, `${given[name]}`);
        else query.set(name, `${given[name]}`);
        delete rest[name];
      }
      const isPlayers = security.some((each) => 'playerToken' in each);
      const token = path.startsWith('/api/admin/') ? rig.adminToken : isPlayers && tourist.token;
      const text = await time(`${id} ${query}`, async () => {
        const reply = await fetch(`${rig.url}${target}?${query}`, {
          method,
          headers: token ? { authorization: `Bearer ${token}` } : {},
          body: method === 'GET' ? undefined : JSON.stringify(rest),
        });
        if (!reply.ok) throw new Error(await reply.text());
        if (!STREAMS.includes(id)) return reply.text();
        const reader = reply.body!.getReader();
        await reader.read();
        return reader.cancel().then(() => '');
      });
      untimed.delete(id);
      return text && JSON.parse(text);
    },
    run(line) {
      const env = {
        REPLAYBOARD_URL: rig.url,
        ADMIN_TOKEN: rig.adminToken,
        REPLAYBOARD_PLAYER_TOKEN: tourist.token,
      };
      const args = [builtFile('tools/cli/main.js'), '--json', ...line.split(' ')];
      const run = () => promisify(execFile)(process.execPath, args, { env, maxBuffer: Infinity });
      return time(`$ ${line}`, async () => (await run()).stdout);
    },
    async visit(path) {
      const { page, problems } = await browser.visit(rig.url);
      await page.addInitScript(
        `if (self === top) sessionStorage.setItem('replayboard.adminToken', '${rig.adminToken}')`,
      );
      // Until the last reply that it waits for. Its stream never ends.
      let [open, last] = [0, 0];
      const note = (change: number) => (request: { url(): string }) => {
        if (!request.url().includes('/stream')) [open, last] = [open + change, performance.now()];
      };
      page.on('request', note(1)).on('requestfinished', note(-1)).on('requestfailed', note(-1));
      const start = performance.now();
      await page.goto(path);
      while (open > 0 || performance.now() - last < 250) await page.waitForTimeout(20);
      timings.push({ name: path, ms: last - start, bytes: (await page.content()).length });
      await browser.endVisits();
      if (problems.length > 0) throw new Error(`${path}: ${problems.join('\n')}`);
    },
  };
  try {
    await tour(tourist);
  } catch (error) {
    for (const { name, ms } of timings) report(name, `${whole(ms)} ms`);
    throw error;
  } finally {
    receiver.stop();
    await browser.close();
  }
  if (untimed.size > 0) throw new Error(`These operations were not timed: ${[...untimed]}`);
  return timings;
}

/** Slowest first. The benchmark fails if any takes too long, or grows with the data while its reply does not. */
export function compareTimings(small: Timings, large: Timings): void {
  const pairs = large.map((timing, index) => ({ ...timing, before: small[index] }));
  for (const { name, ms, bytes, before } of pairs.sort((a, b) => b.ms - a.ms)) {
    const grows = ms >= 10 * Math.max(before.ms, NOISE_MS) && bytes < 2 * before.bytes;
    const fault = ms > MOST_MS ? ', TOO SLOW' : grows ? ', GROWS' : '';
    report(name.slice(0, 70).padEnd(70), `${whole(before.ms)} ms, then ${whole(ms)} ms${fault}`);
    if (fault) process.exitCode = 1;
  }
}
