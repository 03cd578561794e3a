/** The test kit, made from a stack's private folder alone, so that any process can have it. */
import * as fs from 'node:fs';
import { join } from 'node:path';
import { createClient } from '#client';
import { RUNTIME_LIMITS, SERVICES, WEBHOOK_EVENTS, type ServiceName } from '#contracts';
import { lastLines, type Env } from './child';
import { callees } from './control-calls';
import { Controls, msOf } from './controls';
import type { TestStack } from './kit';
import { oneAtATime } from './one-at-a-time';
import { emptyFeed, emptyQueue, emptyTables, whileHalted } from './reset';
import { runMaker } from './run-maker';
import type { ServiceCalls } from './test-entry';
import { captureWebhooks, type Capture } from './webhook-capture';

interface Description {
  url: string;
  adminToken: string;
  env: Env;
  logDir: string;
  /** Absent if the kit was given its database, which may then hold what is not a test's. */
  ownDatabaseUrl?: string;
  feedUrl: string;
  /** With all rights, in the services' account and in the feed's. */
  natsUrl: string;
  feedAdminUrl: string;
}

/** What only the process that started the stack can do. */
export type Owner = Pick<TestStack, 'setReplicas'>;

const descriptionFile = (dir: string): string => join(dir, 'stack.json');

export function describeStack(dir: string, description: Description): void {
  fs.writeFileSync(descriptionFile(dir), JSON.stringify(description));
}

/** The handle is that folder's path. */
export function attach(handle: string | undefined): TestStack {
  if (!handle || !fs.existsSync(descriptionFile(handle)))
    throw new Error(`No running stack has the handle ${JSON.stringify(handle)}`);
  const description = JSON.parse(fs.readFileSync(descriptionFile(handle), 'utf8')) as Description;
  const { url, adminToken, env, logDir, ownDatabaseUrl, feedUrl, natsUrl, feedAdminUrl } =
    description;
  const client = createClient(url, { adminToken });
  const controls = new Controls(handle);
  const captures: Capture[] = [];
  const logFiles = (services: readonly ServiceName[]): string[] =>
    fs
      .readdirSync(logDir)
      .filter((name) => services.some((service) => name.startsWith(service)))
      .map((name) => join(logDir, name));
  const inTurn = oneAtATime();

  async function reset(): Promise<void> {
    if (!ownDatabaseUrl)
      throw new Error('reset() empties only a database that the kit made, not DATABASE_URL’s');
    await whileHalted(controls.dir, async () => {
      controls.resetClock();
      controls.dropSeeds();
      for (const capture of captures.splice(0)) capture.close();
      await Promise.all([
        emptyTables(ownDatabaseUrl),
        emptyQueue(natsUrl),
        emptyFeed(feedAdminUrl),
      ]);
      for (const file of logFiles(SERVICES)) fs.truncateSync(file);
    });
  }

  return {
    url,
    adminToken,
    client,
    feedUrl,
    handle,
    ...runMaker(client, adminToken, controls, env),
    reset: () => inTurn(reset),
    nextSeed: async (seed) => controls.queueSeed(seed),
    setClock: async (time) => controls.freeze(time),
    advanceClock: async (ms) => controls.advance(ms),
    resetClock: async () => controls.resetClock(),
    async seedScores(scores) {
      const [call] = callees<ServiceCalls>(handle, 'run-ticket');
      if (!call) throw new Error('Scores cannot be seeded while run-ticket is not running');
      const now = controls.now();
      const dated = scores.map(({ at = now, player, ...score }) => {
        return { ...score, at: msOf(at), player: player && { playerId: player.playerId } };
      });
      return call('seedScores', dated);
    },
    async captureWebhooks(events) {
      const capture = await captureWebhooks(client, events ?? (WEBHOOK_EVENTS as never));
      captures.push(capture);
      return capture;
    },
    async setReplicas(service, count) {
      if (!SERVICES.includes(service))
        throw new RangeError(
          `There is no service "${service}"; choose from ${SERVICES.join(', ')}`,
        );
      if (!Number.isInteger(count) || count < 0)
        throw new RangeError(`A number of replicas is whole and not below 0, unlike ${count}`);
      const [call] = callees<Owner>(handle, 'owner');
      await call('setReplicas', service, count);
    },
    logs(service) {
      // The services gather their lines for a moment before they write them.
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 3 * RUNTIME_LIMITS.logFlushMs);
      return logFiles(service ? [service] : SERVICES)
        .flatMap(lastLines)
        .join('\n');
    },
    stop: async () => void (await Promise.all(captures.splice(0).map((each) => each.stop()))),
  };
}
