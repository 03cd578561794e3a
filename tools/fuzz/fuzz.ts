import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { Random } from '#games';
import { PACKAGE_ROOT } from '../../libs/runtime/package-root';
import { HttpClient } from '../harness/http';
import { startReceiver } from '../harness/receiver';
import { type Rig, startRig } from '../stack/rig';
import { newSecret } from '../stack/secrets';
import type { Document, Operation } from './api';
import { Caller, PATIENCE_MS } from './caller';
import { furnish, STEP_MS } from './furnish';
import { Memory } from './memory';
import { requestsFor, type Surroundings } from './requests';
import { TicketHolder } from './ticket-holder';

export interface FuzzOptions {
  seed: number;
  requests: number;
  /** Stops it sooner. */
  seconds?: number;
  logDir?: string;
  /** Hears how far it has got, now and then. */
  onProgress?(caller: Caller): void;
}

export interface Findings {
  caller: Caller;
  /** Refused finishes whose ticket was then seen to be unspent. */
  ticketsChecked: number;
  webhookPosts: number;
}

/** Enough that the services batch their work, and that routes which only wait leave no core idle. */
const AT_ONCE = 64;
const REQUESTS_A_CYCLE = 4000;
/**
 * The store is then emptied. It has more changes to webhooks and words by then than a server sees in
 * years, and each further change reads them all.
 */
const CYCLES_A_STORE = 5;
const FLAWED_SHARE = 0.7;
/** Many times as long as a service keeps a line of its log to itself. */
const LOG_FLUSH_MS = 250;
/** How often an operation that has yet to succeed is tried after a furnishing, and after how many. */
const SECOND_CHANCES = { tries: 60, cycles: 10 };

/** How often each operation is chosen. Players' input is what a server meets most. */
const USUAL_WEIGHT = 100;
const WEIGHTS: Record<string, number> = {
  finishRun: 600,
  step: 600,
  checkpoint: 300,
  getBoard: 300,
  getAround: 200,
  // These use up the tokens that other operations need.
  eraseMe: 20,
  replaceToken: 20,
  // A page of either is up to a thousand events.
  readFeed: 30,
  listEvents: 30,
  // These cost as much as the log is long, or start such work.
  exportEvents: 1,
  reverifyGame: 1,
  rebuildProjections: 1,
  startCheck: 2,
};

/** Starts a stack and a webhook receiver on loopback, and sends the stack generated requests. */
export async function fuzz(options: FuzzOptions): Promise<Findings> {
  const receiver = await startReceiver();
  const [apiKey, moderator, viewer, server] = Array.from({ length: 4 }, () => newSecret());
  let rig: Rig | undefined;
  try {
    rig = await startRig({
      logDir: options.logDir,
      env: {
        ADMIN_TOKENS: `mo:moderator:${moderator},vi:viewer:${viewer},se:server:${server}`,
        GAME_MODULES: join(PACKAGE_ROOT, 'examples/racing/game.mjs'),
        API_KEYS: apiKey,
        AUTH_JWT_SECRET: newSecret(),
        WEBHOOK_ALLOW_PRIVATE: 'on',
        LOG_LEVEL: 'warn',
      },
    });
    const found = await sendAll(rig, options, {
      document: (await (await fetch(`${rig.url}/api/openapi.json`)).json()) as Document,
      memory: new Memory(),
      receiver: receiver.url,
      adminTokens: [rig.adminToken, moderator, viewer, server],
      apiKey,
    });
    const { caller } = found;
    for (const { operationId } of caller.without(2))
      caller.fault(`${operationId}: never succeeded`);
    await inspect(rig, caller);
    return { ...found, webhookPosts: receiver.requests.length };
  } finally {
    await rig?.stop();
    receiver.stop();
  }
}

async function sendAll(
  rig: Rig,
  { seed, requests, seconds = Infinity, onProgress }: FuzzOptions,
  given: Omit<Surroundings, 'now'>,
): Promise<Omit<Findings, 'webhookPosts'>> {
  let aheadMs = 0;
  const around = { ...given, now: () => Date.now() + aheadMs };
  const http = new HttpClient(PATIENCE_MS);
  const caller = new Caller({ send: (request) => http.send(rig.url, request) }, around);
  const random = new Random(seed);
  const operations = [...caller.operations.values()];
  const stale = Object.keys(WEIGHTS).find((id) => !caller.operations.has(id));
  if (stale) throw new Error(`${stale} has a weight, but is no operation`);
  const makers = new Map(operations.map((each) => [each, requestsFor(each, around)]));
  const lottery = operations.flatMap((each) =>
    Array<Operation>(WEIGHTS[each.operationId] ?? USUAL_WEIGHT).fill(each),
  );
  const holders = Array.from({ length: AT_ONCE }, () => new TicketHolder(caller));

  let cycle = 0;
  /** Of this cycle. To repeat one would cost the most and show the least. */
  const reads = new Set<string>();
  const nextCycle = async () => {
    reads.clear();
    if (cycle > 0 && cycle % CYCLES_A_STORE === 0) {
      await inspect(rig, caller);
      await rig.reset();
      for (const holder of holders) holder.forget();
      await rig.advanceClock(aheadMs);
    }
    await furnish(++cycle, rig, caller, around, async () => {
      await rig.advanceClock(STEP_MS);
      aheadMs += STEP_MS;
    });
  };
  const sendOne = async (holder: TicketHolder, operation: Operation, flawed: boolean) => {
    const maker = makers.get(operation)![flawed ? 'flawed' : 'sound'];
    const [request] = fc.sample(maker, { seed: random.next(), numRuns: 1, unbiased: true });
    if (request.method === 'GET' && reads.size === reads.add(JSON.stringify(request)).size) return;
    if (operation.operationId === 'finishRun') await holder.finish(operation, request);
    else await caller.send(operation, request);
  };

  const deadline = performance.now() + seconds * 1000;
  while (caller.sent < requests && performance.now() < deadline) {
    await nextCycle();
    const until = Math.min(requests, caller.sent + REQUESTS_A_CYCLE);
    const keepSending = async (holder: TicketHolder): Promise<void> => {
      while (caller.sent < until) {
        const operation = lottery[random.pick(lottery.length)];
        await sendOne(holder, operation, random.draw() < FLAWED_SHARE);
      }
    };
    await Promise.all(holders.map(keepSending));
    onProgress?.(caller);
  }

  // A short run may by chance have seen an operation only refuse, or only succeed.
  for (let cycles = 0; cycles < SECOND_CHANCES.cycles; cycles++) {
    if (caller.without(2).length > 0) await nextCycle();
    for (const [hundred, flawed] of [
      [2, false],
      [4, true],
    ] as const) {
      for (let tries = 0; tries < SECOND_CHANCES.tries; tries++) {
        for (const each of caller.without(hundred)) await sendOne(holders[0], each, flawed);
      }
    }
  }
  http.close();
  return { caller, ticketsChecked: holders.reduce((sum, { checked }) => sum + checked, 0) };
}

/** What no reply shows: a request may have been answered well, and then have broken a follower. */
async function inspect(rig: Rig, caller: Caller): Promise<void> {
  await rig.ready().catch(() => caller.fault('the stack is not ready afterwards'));
  await sleep(LOG_FLUSH_MS);
  for (const replica of rig.replicas()) {
    if (replica.pid === undefined) caller.fault(`${replica.name} has ended`);
    for (const line of replica.logs().filter((each) => /"level":"(error|fatal)"/.test(each))) {
      caller.fault(
        `${replica.name} logged ${line.replace(/"(time|requestId)":[^,]+,/g, '').slice(0, 600)}`,
      );
    }
  }
}
