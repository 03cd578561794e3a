/** Reads of boards other than the whole all-time one. */
import { randomBytes, randomInt } from 'node:crypto';
import { DAY_MS, LIMITS, type Guest, type Ticket } from '#contracts';
import type { Rig } from '../stack/rig';
import { describeLatency, report, secondsFor, type Scenario, type Workload } from './bench';
import { get, post } from './connection';
import { finishing, topOfBoard } from './exchanges';
import { drive, from, type Exchange } from './load';

const ACCOUNTS = 2000;
const FRIENDS = 100;
/** Far more than any cache of the gateway holds, so that each list is checked and ranked anew. */
const FRIEND_LISTS = 5000;
const COUNTRIES = 'BR CA DE ES FR GB IN IT JP KR MX NG NL PL SE TR UA US VN ZA'.split(' ');
const PAST_PERIODS = 6;

interface Community {
  competition: string;
  playerIds: string[];
}

const communities = new WeakMap<Rig, Promise<Community>>();
const pick = <T>(items: T[]): T => items[randomInt(items.length)];

function communityOf(rig: Rig): Promise<Community> {
  if (!communities.has(rig)) communities.set(rig, gather(rig));
  return communities.get(rig)!;
}

/** Accounts from many countries, each with one run that counts both for a competition and for all time. */
async function gather({ url, client }: Rig): Promise<Community> {
  const competition = `bench-${randomBytes(4).toString('hex')}`;
  await client.admin.competitions.create({
    ...{ slug: competition, name: 'Benchmark', game: 'surge', seed: 'per-run', guests: true },
    opensAt: new Date().toISOString(),
    closesAt: new Date(Date.now() + DAY_MS).toISOString(),
  });
  const exchangeAll = async <Reply>(requests: string[], status: number): Promise<Reply[]> => {
    const replies: Reply[] = [];
    const check = (body: Buffer): boolean => replies.push(JSON.parse(body.toString())) > 0;
    await drive(url, { next: from(requests.map((request) => ({ request, status, check }))) });
    return replies;
  };
  const registrations = Array.from({ length: ACCOUNTS }, (_, n) => {
    const guest = {
      name: randomBytes(7).toString('hex'),
      country: COUNTRIES[n % COUNTRIES.length],
    };
    return post('/api/players', JSON.stringify(guest));
  });
  const guests = await exchangeAll<Guest>(registrations, 201);
  const entries = guests.map(({ token }) =>
    post('/api/runs', JSON.stringify({ competition }), `Authorization: Bearer ${token}\r\n`),
  );
  await drive(url, { next: from((await exchangeAll<Ticket>(entries, 200)).map(finishing)) });
  // Each country's board is built when it is first read.
  for (const country of COUNTRIES) await client.scores({ country });
  return { competition, playerIds: guests.map(({ playerId }) => playerId) };
}

/** A full page of accounts' rows, whose reply has this text too. */
function pageOf(query: string, text: string): Exchange {
  const lastRank = `"rank":${LIMITS.topRows},`;
  return {
    request: Buffer.from(get(`/api/scores?${query}`)),
    status: 200,
    check: (body) =>
      body.includes(text) && body.includes(lastRank) && !body.includes('"playerId":null'),
  };
}

function readsOf(name: string, exchangesFor: (community: Community) => Exchange[]): Workload {
  return {
    name,
    async prepare({ rig }, seconds) {
      const exchanges = exchangesFor(await communityOf(rig));
      let sent = 0;
      return { next: () => exchanges[sent++ % exchanges.length], seconds };
    },
  };
}

export const friends = readsOf(`Friends, ${FRIENDS} ids`, ({ playerIds }) =>
  Array.from({ length: FRIEND_LISTS }, () => {
    const ids = new Set<string>();
    while (ids.size < FRIENDS) ids.add(pick(playerIds));
    return pageOf(`players=${[...ids].join()}`, `"total":${FRIENDS},`);
  }),
);

export const country = readsOf('A country’s top', () =>
  COUNTRIES.map((code) => pageOf(`country=${code}&per=player`, '"per":"player"')),
);

export const competition = readsOf('A competition’s top', ({ competition: slug }) => [
  pageOf(`competition=${slug}`, `"total":${ACCOUNTS},`),
]);

/** One client reads boards that nobody has read yet, while another reads the top. */
export const history: Scenario = async ({ rig: { url, client }, runs }) => {
  const dayAgo = (days: number): string => new Date(Date.now() - days * DAY_MS).toISOString();
  const queries = Array.from({ length: PAST_PERIODS }, (_, n) => [
    { window: 'day' as const, period: dayAgo(40 * (n + 1)).slice(0, 10) },
    { window: 'month' as const, period: dayAgo(40 * (n + 1)).slice(0, 7) },
    { country: COUNTRIES[n], pace: 'live' as const },
  ]).flat();
  const top = topOfBoard(runs);
  await drive(url, { next: () => top, connections: 1, seconds: 1 });

  let slowest = 0;
  let isBrowsing = true;
  const browse = async (): Promise<void> => {
    for (const query of queries)
      slowest = Math.max(slowest, await secondsFor(() => client.scores(query)));
  };
  const [others] = await Promise.all([
    drive(url, { next: () => (isBrowsing ? top : undefined), connections: 1, perSecond: 200 }),
    browse().finally(() => (isBrowsing = false)),
  ]);
  report('First read of a filtered board', `at most ${(1000 * slowest).toFixed(0)} ms`);
  report('  other reads meanwhile', describeLatency(others));
};
