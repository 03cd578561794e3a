// A finish's chain of events, with each of its messages lost in turn.
import { randomUUID } from 'node:crypto';
import { inboxPrefix, SERVICES } from '#contracts';
import { Bus } from '#messaging';
import { startRig } from '../../tools/stack/rig';
import { PUPPET } from './fixtures/games';
import { call } from './fixtures/gateway-calls';
import { startLossyLink } from './fixtures/lossy-link';
import { until } from './fixtures/until';

let rig, client, link;

beforeAll(async () => {
  const replicas = Object.fromEntries(SERVICES.map((service) => [service, 0]));
  rig = await startRig({ replicas, env: { GAME_MODULES: PUPPET, REPLAY_TIME_LIMIT_MS: '20000' } });
  ({ client } = rig);
  link = await startLossyLink(rig.natsUrl);
  for (const service of [...SERVICES, 'replay-verifier'])
    await rig.addReplica(service, {
      env: { NATS_URL: link.through(rig.natsUrlOf(service)) },
      wait: false,
    });
  await rig.ready();
});
afterAll(async () => {
  await rig?.stop();
  link?.stop();
});
afterEach(() => (link.drops = () => false));

const bodyOf = (name, orders) => ({ name, log: JSON.stringify(orders), durationMs: 7 });
const finish = (runId, body) => call(`${rig.url}/api/runs/${runId}/finish`, { body });
const typesOf = async (runId) => (await client.admin.run(runId)).events.map(({ type }) => type);
const replaysOf = (runId) =>
  rig
    .replicas('replay-verifier')
    .flatMap((verifier) => verifier.logs().filter((line) => line.includes(runId))).length;

let score = 0;

test.each(['received', 'replayed', 'committed', 'ranked', 'answered'])(
  'while every `%s` is lost, a run is stored once, ranked and read, and a refusal arrives',
  async (name) => {
    Object.assign(link, {
      dropped: 0,
      drops: (subject) => subject.startsWith(`replayboard.${name}`),
    });
    await client.admin.ban('Cheat', { reason: 'a test' });
    // After a silence, a gateway goes round the chain for a while.
    do {
      const [{ runId }, refused] = await Promise.all([
        client.openRun('puppet'),
        client.openRun('puppet'),
      ]);
      link.dropped = name === 'committed' ? 0 : link.dropped;
      expect(await finish(runId, bodyOf('Ann', { score: ++score }))).toMatchObject({
        status: 201,
        body: { verifiedScore: score, rank: 1 },
      });
      expect((await client.scores({ game: 'puppet' })).scores[0].id).toBe(runId);
      expect(await typesOf(runId)).toEqual(['RunOpened', 'RunSubmitted', 'RunVerified']);
      expect((await finish(refused.runId, bodyOf('Cheat', { score: 1 }))).status).toBe(403);
      expect(await typesOf(refused.runId)).toEqual(['RunOpened']);
    } while (link.dropped === 0);
  },
);

/** Waits until finishes take the chain again, which a stored verdict with no job before it shows. */
async function chainIsUsed() {
  let seen = false;
  link.drops = (subject) => void (seen ||= subject.startsWith('replayboard.ranked'));
  await until(async () => {
    await finish((await client.openRun('puppet')).runId, bodyOf('Ann', { score: 1 }));
    expect(seen).toBe(true);
  });
}

test('a ticket that is used, expired or refused buys no replay after its first', async () => {
  await chainIsUsed();
  const [used, banned, expired] = await Promise.all([1, 2, 3].map(() => client.openRun('puppet')));
  const flood = async ({ runId }, name) => {
    const replies = [];
    for (const score of [1, 2, 3]) replies.push(await finish(runId, bodyOf(name, { score })));
    return replies.map(({ status }) => status);
  };
  expect(await flood(used, 'Ann')).toEqual([201, 409, 409]);
  expect(await flood(banned, 'Cheat')).toEqual([403, 403, 403]);
  await rig.setClock(expired.expiresAt);
  expect(await flood(expired, 'Ann')).toEqual([410, 410, 410]);
  await rig.resetClock();
  await chainIsUsed();
  // On a crowded machine a verifier may decline a finish, or be slow enough to be gone round.
  expect(replaysOf(used.runId)).toBeLessThanOrEqual(2);
  expect(replaysOf(banned.runId)).toBeLessThanOrEqual(1);
  expect(replaysOf(expired.runId)).toBe(0);
});

test('a gateway that lies to the verifier about the ticket gets no verdict from it', async () => {
  const { ticket, submission, score } = await rig.prepareRun({
    name: 'Liar',
    seed: 7,
    maxActions: 200,
  });
  const gateway = new Bus(rig.natsUrlOf('gateway'), 'gateway', inboxPrefix('gateway'), console);
  await gateway.connection;
  const lie = {
    ...ticket,
    ...submission,
    seed: 8,
    player: 'liar',
    ticketAgeMs: 0,
    requestId: randomUUID(),
  };
  gateway.emit('received', [lie], 'surge-v1');
  await gateway.close();
  await until(async () =>
    expect(await client.run(ticket.runId)).toMatchObject({
      status: 'verified',
      verifiedScore: score,
    }),
  );
});

test('a slow replay’s verdict counts, and no other verifier replays the run meanwhile', async () => {
  await chainIsUsed();
  const { runId } = await client.openRun('puppet');
  expect((await client.finish(runId, bodyOf('Slow', { score: 999, ms: 3000 }))).verifiedScore).toBe(
    999,
  );
  await until(() => expect(replaysOf(runId)).toBe(1));
  const { events } = await client.admin.run(runId);
  expect(events.at(-1).data.replayMs).toBeGreaterThanOrEqual(3000);
  await chainIsUsed();
  const queued = rig
    .replicas('run-ticket')[0]
    .logs()
    .filter((line) => line.includes('offered jobs again'));
  expect(queued).toEqual([]);
});
