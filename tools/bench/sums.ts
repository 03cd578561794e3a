/** Summed boards beside ordinary ones, on a stack whose runs are spread over 40 modes. */
import { randomInt } from 'node:crypto';
import { LIMITS, type NewSummedBoard, type Ticket } from '#contracts';
import { builtFile } from '../stack/built-file';
import type { Rig } from '../stack/rig';
import { describeLatency, report, secondsFor, WAIT_LIMIT_MS, whole } from './bench';
import type { Scenario, Workload } from './bench';
import { get, post } from './connection';
import { drive, from, type Exchange } from './load';
import { seededName, type World } from './seed-log';
import { compare } from './throughput';
import { game as tracks } from './tracks';
import { memoryOf } from './usage';

const { slug: game, modes } = tracks;
export const TRACKS_ENV = { GAME_MODULES: builtFile('tools/bench/tracks.js') };
export const TRACKS: World = { game, modes, players: 100_000, teams: 2000 };

const FINISHES_PER_SECOND = 3000;
/** A sum is added up when it is read. This is how often a stream reads its board. */
const WATCH_MS = 200;
const points = Array.from({ length: 100 }, (_, place) => 100 - place);
const BOARDS: NewSummedBoard[] = [
  { slug: 'best', game, score: 'best' },
  { slug: 'latest', game, score: 'latest' },
  { slug: 'total', game, score: 'total' },
  { slug: 'points', game, score: 'points', points },
  { slug: 'teams', game, score: 'best', by: 'team', teamBest: 10 },
];
const SUMMED = BOARDS.map(({ slug }) => `board=${slug}`);
const ORDINARY = BOARDS.map((_, n) => `game=${game}&mode=${modes[n]}&per=player`);

const reading = (path: string, text: string): Exchange => ({
  request: Buffer.from(get(path)),
  status: 200,
  check: (body) => body.includes(text),
});
const topOf = (query: string): Exchange =>
  reading(`/api/scores?${query}`, `"rank":${LIMITS.topRows},`);

async function define({ client }: Rig, terms: NewSummedBoard): Promise<void> {
  await client.admin.boards.create(terms);
  await client.scores({ board: terms.slug }, { retryForMs: WAIT_LIMIT_MS });
}

async function deleteAll({ client }: Rig): Promise<void> {
  for (const { slug } of (await client.boards()).boards) await client.admin.boards.remove(slug);
}

function inTurn(exchanges: Exchange[]): Workload {
  let sent = 0;
  const next = (): Exchange => exchanges[sent++ % exchanges.length];
  return { name: '', prepare: async (_, seconds) => ({ next, seconds }) };
}

/** Around each of the first 10,000 players of a board. */
async function aroundEach({ client }: Rig, query: string): Promise<Workload> {
  const exchanges: Exchange[] = [];
  for await (const { name } of client.allScores(Object.fromEntries(new URLSearchParams(query)))) {
    const path = `/api/scores/around?${query}&name=${encodeURIComponent(name)}`;
    if (exchanges.push(reading(path, `"name":"${name}"`)) === 10_000) break;
  }
  return inTurn(exchanges);
}

/** Of players who have runs already, while five boards are being watched. */
function finishes(withSums: boolean): Workload {
  const finishing = ({ runId }: Ticket, played: number): Exchange => {
    const [name, score] = [
      seededName(randomInt(Math.min(played, TRACKS.players))),
      randomInt(1, 5000),
    ];
    const request = post(`/api/runs/${runId}/finish`, JSON.stringify({ name, log: `${score}` }));
    return { request, status: 201, check: (body) => body.includes(`"verifiedScore":${score},`) };
  };
  return {
    name: '',
    async prepare({ rig, runs: played }, seconds) {
      await deleteAll(rig);
      for (const terms of withSums ? BOARDS : []) await define(rig, terms);
      const runs: Exchange[] = [];
      const openings = Array.from({ length: FINISHES_PER_SECOND * seconds }, (_, n) => ({
        request: post('/api/runs', JSON.stringify({ game, mode: modes[n % modes.length] })),
        status: 200,
        check: (body: Buffer) => runs.push(finishing(JSON.parse(body.toString()), played)) > 0,
      }));
      await drive(rig.url, { next: from(openings) });
      const tops = (withSums ? SUMMED : ORDINARY).map(topOf);
      const watching = drive(rig.url, {
        next: (connection) => (runs.length > 0 ? tops[connection] : undefined),
        connections: tops.length,
        perSecond: (tops.length * 1000) / WATCH_MS,
      });
      return { next: from(runs), checkAfterwards: async () => void (await watching) };
    },
  };
}

export const sums: Scenario = async (bench) => {
  const { rig } = bench;
  await deleteAll(rig);
  const top = topOf(ORDINARY[0]);
  await drive(rig.url, { next: () => top, connections: 1, seconds: 1 });
  const memory = memoryOf(rig, 'leaderboard');
  let [slowest, isBuilding] = [0, true];
  const build = async (): Promise<void> => {
    for (const terms of BOARDS)
      slowest = Math.max(slowest, await secondsFor(() => define(rig, terms)));
  };
  const [others] = await Promise.all([
    drive(rig.url, { next: () => (isBuilding ? top : undefined), connections: 1, perSecond: 200 }),
    build().finally(() => (isBuilding = false)),
  ]);
  report('A new summed board is ready', `in at most ${slowest.toFixed(1)} s`);
  report('  other reads meanwhile', describeLatency(others));
  report('  memory for all five', `${whole(memoryOf(rig, 'leaderboard') - memory)} MB`);

  const against = (name: string, summed: Workload, ordinary: Workload): Promise<void> =>
    compare(
      name,
      { label: 'summed', bench, workload: summed },
      { label: 'ordinary', bench, workload: ordinary },
    );
  await against('Top 25 of five boards', inTurn(SUMMED.map(topOf)), inTurn(ORDINARY.map(topOf)));
  await against(
    'Rows around a player',
    await aroundEach(rig, SUMMED[0]),
    await aroundEach(rig, ORDINARY[0]),
  );
  await against('Finishes beside five boards', finishes(true), finishes(false));
};
