/** The most expensive legal request of each route, at one client's whole budget. */
import { randomUUID } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { DAY_MS, GAME_LIMITS, LIMITS, LOG_LIMITS, MIB, SHARE_LIMITS } from '#contracts';
import { tidehook } from '#games';
import { longRun } from '../long-run';
import type { Flood } from './flood';
import { addSums, TEAMS, type Scene } from './scene';

/** The default budgets, by the second. */
const [WRITES, READS, STEPS] = [10, 100, 1000];
const STEP = '/api/games/tidehook/action';
const LONGEST_LOG = `S${'H1F1'.repeat(162_000)}E`;
const LEVELS = '/api/games/tracks/modes';
const HOLD = { type: 'tick', hold: true };

export interface ExpensiveRequest extends Flood {
  /** The status that some must get, or the case has not shown what it is meant to. */
  expected: number;
  /** Takes away what would weigh on later cases. */
  tidy?(): Promise<unknown>;
}

type Prepare = (scene: Scene, seconds: number) => ExpensiveRequest | Promise<ExpensiveRequest>;

const times = <T>(length: number, make: (index: number) => T): T[] =>
  Array.from({ length }, (_, index) => make(index));
const reading = (...paths: string[]): ExpensiveRequest => ({
  paths,
  perSecond: READS,
  expected: 200,
});
const friends = (one: string): string =>
  [one, ...times(LIMITS.friends - 1, () => randomUUID())].join();
const asHeavy = ({ heavy }: Scene): Flood['headers'] => ({
  authorization: `Bearer ${heavy.token}`,
});
const asOwner = ({ rig }: Scene): Flood['headers'] => ({
  authorization: `Bearer ${rig.adminToken}`,
});
const daysAgo = (days: number): string =>
  new Date(Date.now() - days * DAY_MS).toISOString().slice(0, 10);
/** Nearly the most JSON values that fit, and unlike those of any other `index`. */
const filling = (bytes: number, index: number): number[] => [
  index,
  ...times(bytes / 2 - 10, (at) => at % 10),
];
const asList = (): string =>
  JSON.stringify({ name: 'list', actions: tidehook.decodeLog(longRun().play.log) });

/** On whose seed the three-hour run stays alive. */
async function longTickets({ rig, client }: Scene, count: number): Promise<string[]> {
  const runIds: string[] = [];
  for (let each = 0; each < count; each++) {
    await rig.nextSeed(longRun().seed);
    runIds.push((await client.openRun('tidehook')).runId);
  }
  return runIds;
}

async function finishing(
  scene: Scene,
  seconds: number,
  body: string | Buffer,
): Promise<ExpensiveRequest> {
  const paths = (await longTickets(scene, WRITES * seconds)).map((id) => `/api/runs/${id}/finish`);
  return { paths, bodies: [Buffer.from(body)], perSecond: WRITES, expected: 201 };
}

async function longReplays(scene: Scene, count: number): Promise<ExpensiveRequest> {
  const runIds = await longTickets(scene, count);
  for (const runId of runIds) await scene.client.finish(runId, { name: 'long', log: LONGEST_LOG });
  return reading(...runIds.map((runId) => `/api/runs/${runId}/replay`));
}

export const REQUESTS: Record<string, Prepare> = {
  /** With a whole state, padded to the most that is not charged as a large body. */
  steps() {
    const { init, act, toState } = tidehook.rules.stepping!;
    const run = init(7);
    act(run, { type: 'start' });
    const body = JSON.stringify({ state: toState(run), action: HOLD }).padEnd(
      SHARE_LIMITS.largeBytes,
    );
    return { paths: [STEP], bodies: [body], perSecond: STEPS, expected: 200 };
  },

  /** As long as one that claims 84,000 spent snags, and compressed so that it costs its sender little. */
  'long-token': () => ({
    paths: [STEP],
    bodies: [gzipSync(JSON.stringify({ stateToken: `th1_${'3.'.repeat(84_000)}`, action: HOLD }))],
    headers: { 'content-encoding': 'gzip' },
    perSecond: STEPS,
    expected: 400,
  }),

  /** The most JSON values that a body may have without being large. */
  checkpoints: () => ({
    paths: [`/api/runs/${randomUUID()}/checkpoint`],
    bodies: [JSON.stringify({ length: times(SHARE_LIMITS.largeBytes / 3 - 10, () => ({})) })],
    perSecond: READS,
    expected: 400,
  }),

  'long-logs': (scene, seconds) =>
    finishing(scene, seconds, JSON.stringify({ name: 'log', log: longRun().play.log })),

  /** The most entries that a log may have. */
  'longest-logs': (scene, seconds) =>
    finishing(scene, seconds, JSON.stringify({ name: 'log', log: LONGEST_LOG })),

  'long-lists': (scene, seconds) => finishing(scene, seconds, asList()),

  'gzip-lists': async (scene, seconds) => ({
    ...(await finishing(scene, seconds, gzipSync(asList().padEnd(LIMITS.finishBodyBytes)))),
    headers: { 'content-encoding': 'gzip' },
  }),

  'stalled-uploads': async (scene) => ({
    ...(await finishing(scene, 2, ' '.repeat(15 * MIB))),
    count: 20,
    stalls: true,
    expected: 429,
  }),

  'one-replay': (scene) => longReplays(scene, 1),

  /** More than the cache holds. */
  'many-replays': (scene) => longReplays(scene, 55),

  /** Each on a board of its own. */
  streams: ({ heavy }) => ({
    ...reading(...times(1000, () => `/api/scores/stream?players=${friends(heavy.playerId)}`)),
    count: 1000,
  }),

  /** None that a cache has seen: lists of friends, past days, and the page of the heavy player. */
  boards: ({ heavy }) =>
    reading(
      ...times(250, (day) => [
        `/api/scores?limit=100&players=${friends(heavy.playerId)}`,
        `/api/scores?limit=100&window=day&period=${daysAgo(day)}`,
        `/api/players?playerId=${heavy.playerId}`,
      ]).flat(),
    ),

  searches: () => reading(...times(1000, (n) => `/api/scores?limit=100&q=${n}`)),

  podiums: () =>
    reading(...['day', 'week', 'month'].map((window) => `/api/podiums?limit=50&window=${window}`)),

  snapshots: () => reading('/api/scores/snapshot', '/api/scores/snapshot?per=player'),

  /** More filtered boards than are kept, so that each is added up anew. */
  sums: async (scene) => ({
    ...reading(
      ...times(150, (n) => [
        `/api/scores?limit=100&board=clans&window=day&period=${daysAgo(n)}`,
        `/api/scores?limit=100&board=totals&window=month&period=${daysAgo(31 * n).slice(0, 7)}`,
        `/api/scores?limit=100&board=totals&team=Team+${n % TEAMS}`,
      ]).flat(),
    ),
    tidy: await addSums(scene),
  }),

  'counted-runs': async (scene) => ({
    ...reading(
      ...['totals', 'totals&window=day', 'clans'].map(
        (board) => `/api/scores/runs?limit=100&playerId=${scene.heavy.playerId}&board=${board}`,
      ),
    ),
    tidy: await addSums(scene),
  }),

  'new-levels': (scene, seconds) => ({
    method: 'PUT',
    paths: times(WRITES * seconds, (n) => `/api/admin/games/tracks/modes/new-${n}`),
    bodies: times(WRITES * seconds, (n) =>
      JSON.stringify({ data: filling(GAME_LIMITS.modeDataBytes, n) }),
    ),
    headers: asOwner(scene),
    perSecond: WRITES,
    expected: 201,
  }),

  async 'level-data'({ rig }) {
    const modes = times(10, (n) => `large-${n}`);
    for (const [n, mode] of modes.entries())
      await rig.client.admin.publishMode('tracks', mode, {
        data: filling(GAME_LIMITS.modeDataBytes, n),
      });
    return {
      ...reading(...modes.map((mode) => `${LEVELS}/${mode}`)),
      headers: { 'accept-encoding': 'gzip' },
    };
  },

  async 'level-lists'({ rig }) {
    for (let round = 0; round < 40; round++)
      await Promise.all(times(25, () => rig.client.admin.publishMode('tracks', randomUUID(), {})));
    return reading(`${LEVELS}?q=nowhere`, `${LEVELS}?limit=100`);
  },

  'vouched-tickets': (scene) => ({
    paths: ['/api/admin/tickets'],
    bodies: [
      JSON.stringify({
        game: 'surge',
        subject: 'driver',
        params: filling(GAME_LIMITS.paramsBytes, 0),
      }),
    ],
    headers: asOwner(scene),
    perSecond: WRITES,
    expected: 200,
  }),

  'own-runs': (scene) => ({
    ...reading('/api/me/runs?limit=100', '/api/me/bests'),
    headers: asHeavy(scene),
  }),

  'own-export': (scene) => ({ ...reading('/api/me/export'), headers: asHeavy(scene) }),

  accounts: (_, seconds) => ({
    paths: ['/api/players'],
    bodies: times(WRITES * seconds, () => JSON.stringify({ name: randomUUID() })),
    perSecond: WRITES,
    expected: 201,
  }),

  async competitions(scene) {
    const [opensAt, closesAt] = [1, 2].map((days) =>
      new Date(Date.now() + days * DAY_MS).toISOString(),
    );
    const { competitions } = scene.rig.client.admin;
    const slugs = times(LOG_LIMITS.listedCompetitions, (index) => `cup-${index}`);
    const terms = { game: 'surge', seed: 'shared', opensAt, closesAt } as const;
    await Promise.all(slugs.map((slug) => competitions.create({ slug, name: slug, ...terms })));
    const tidy = (): Promise<unknown> =>
      Promise.all(slugs.map((slug) => competitions.cancel(slug)));
    return { ...reading('/api/competitions'), headers: asHeavy(scene), tidy };
  },

  documents: () => reading('/docs/api/swagger-ui-bundle.js', '/api/openapi.json'),
};
