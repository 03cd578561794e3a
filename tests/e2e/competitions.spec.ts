import { createHash, randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { GAMES } from '#games';
import { startDialRig } from './fixtures/dial-rig';
import { collect } from './fixtures/plain-sort';
import { settle } from './fixtures/settle';
import { until } from './fixtures/until';

const SECRET = 'a secret that is long enough for HS256';
const HOUR_MS = 3_600_000;
const why = { reason: 'a test' };
const modulesWith = (links) =>
  ['dial-game.cjs', links].map((file) => join(__dirname, 'fixtures', file)).join();
let rig, admin;
/** Each test has a day of its own, later than all before it. */
let now = Date.parse('2031-05-01T12:00:00Z');

beforeAll(async () => {
  const env = { AUTH_JWT_SECRET: SECRET, GAME_MODULES: modulesWith('links-game.cjs'), DAILY: 'on' };
  rig = await startDialRig({ replicas: { 'run-ticket': 2 }, env });
  ({ admin } = rig.client);
});
afterAll(() => rig?.stop());
beforeEach(() => rig.setClock((now += 72 * HOUR_MS)));

const iso = (hours) => new Date(now + hours * HOUR_MS).toISOString();
const sha256 = (text) => createHash('sha256').update(text).digest('hex');

async function call(method, path, { token, body, key } = {}) {
  const headers = {
    ...(token && { authorization: `Bearer ${token}` }),
    ...(key && { 'idempotency-key': key }),
  };
  const response = await fetch(`${rig.url}/api/${path}`, {
    method,
    headers,
    body: body && JSON.stringify(body),
  });
  return { status: response.status, body: await response.json(), headers: response.headers };
}
const asAdmin = (method, path, body, key) =>
  call(method, `admin/${path}`, { token: rig.adminToken, body, key });
const read = async (path, token) => (await call('GET', path, { token })).body;

async function create(slug, terms = {}) {
  const body = { slug, game: 'dial', opensAt: iso(0), closesAt: iso(1), seed: 'shared', ...terms };
  const { status } = await asAdmin('POST', 'competitions', body);
  expect(status).toBe(201);
}
const enter = (competition, token, key) =>
  call('POST', 'runs', { token, key, body: { competition } });
const guest = async () => (await rig.client.createGuest({ name: randomUUID().slice(0, 13) })).token;

async function play(competition, token, score, how = 'finish') {
  const { body: ticket } = await enter(competition, token);
  return {
    ticket,
    ...(await rig.client[how](ticket.runId, { name: `anon ${score}`, log: '', durationMs: score })),
  };
}
const whenIt = (slug, fields, query = '') =>
  until(async () => {
    const competition = await read(`competitions/${slug}${query}`);
    expect(competition).toMatchObject(fields);
    return competition;
  });
const eventsOf = async (stream) =>
  (await collect(admin.exportEvents()))
    .filter((event) => event.stream === stream)
    .map(({ type }) => type);

test('a shared seed is committed to, kept from all but its owner, and revealed at the close', async () => {
  await create('sealed', { opensAt: iso(1), closesAt: iso(2), attemptTtlMs: 60_000 });
  const upcoming = await read('competitions/sealed');
  expect(upcoming).toMatchObject({ status: 'upcoming', round: 1 });
  expect((await enter('sealed')).body.code).toBe('competition_closed');

  await rig.advanceClock(HOUR_MS);
  const [ann, bo] = [await guest(), await guest()];
  const [first, second] = [await play('sealed', ann, 30), await play('sealed', bo, 20)];
  const { seed, runId } = first.ticket;
  expect(second.ticket).toMatchObject({ seed, round: 1, expiresAt: iso(1 + 1 / 60) });
  expect(second).toMatchObject({ playerRank: 2, podium: [{ id: runId }, { id: second.runId }] });
  expect(JSON.stringify(await read('competitions'))).not.toContain(String(seed));
  expect(JSON.stringify((await admin.moderation()).events)).not.toContain('secret');
  for (const token of [undefined, bo]) {
    expect(await read(`runs/${runId}`, token)).not.toHaveProperty('seed');
    expect(await read(`runs/${runId}/replay`, token)).toMatchObject({
      status: 403,
      code: 'replay_hidden',
    });
  }
  expect((await read(`runs/${runId}`, ann)).seed).toBe(seed);
  const own = await call('GET', `runs/${runId}/replay`, { token: ann });
  expect([own.body.seed, own.headers.get('cache-control')]).toEqual([
    seed,
    expect.stringContaining('no-store'),
  ]);
  expect((await read('scores?game=dial&window=day')).total).toBe(0);

  await rig.advanceClock(HOUR_MS);
  expect((await enter('sealed', ann)).status).toBe(409);
  const { revealedSeed, salt, standings } = await whenIt('sealed', { status: 'final' });
  expect([revealedSeed, sha256(`${revealedSeed}:${salt}`)]).toEqual([
    seed,
    upcoming.seedCommitment,
  ]);
  expect(salt).toMatch(/^[\da-f]{64}$/);
  expect(standings).toMatchObject([
    { total: 2, digest: sha256(`${runId} 30\n${second.runId} 20\n`) },
  ]);
  expect((await read(`runs/${runId}/replay`)).seed).toBe(seed);
});

test('50 entries at once over two replicas spend exactly the attempts, and a retry spends none', async () => {
  await create('three', { attempts: 3, seed: 'per-run' });
  expect((await enter('three')).status).toBe(401);
  const token = await guest();
  const retries = await Promise.all([1, 2, 3, 4].map(() => enter('three', token, 'one key')));
  expect(new Set(retries.map(({ body }) => `${body.runId} ${body.seed}`)).size).toBe(1);
  expect((await read('competitions/three', token)).attemptsLeft).toBe(2);
  expect((await enter('three', await guest(), 'one key')).body.runId).not.toBe(
    retries[0].body.runId,
  );

  const replies = await Promise.all(Array.from({ length: 50 }, () => enter('three', token)));
  const codes = replies.map(({ status, body }) => body.code ?? status).sort();
  expect(codes).toEqual([200, 200, ...Array(48).fill('no_attempts_left')]);
  expect((await enter('three', token, 'one key')).body).toEqual(retries[0].body);
});

test('erasure gives a studio’s player no new attempts, and guests can be kept out', async () => {
  const member = () => rig.createPlayer({ subject: 'member' });
  await create('members', { attempts: 1, guests: false });
  expect((await enter('members', await guest())).status).toBe(403);
  expect((await enter('members', (await member()).token)).status).toBe(200);
  for (let times = 0; times < 2; times++) {
    await (await member()).client.me.erase();
    expect((await enter('members', (await member()).token)).body.code).toBe('no_attempts_left');
  }
});

test('a run from before the close counts, and the round is final once, though all was down', async () => {
  await create('outage', { seed: 'per-run' });
  await Promise.all(rig.replicas('replay-verifier').map((replica) => replica.stop()));
  const { runId } = await play('outage', undefined, 40, 'submit');
  const down = [...rig.replicas('run-ticket'), ...rig.replicas('leaderboard')];
  await Promise.all(down.map((replica) => replica.kill()));
  await rig.advanceClock(2 * HOUR_MS);
  await Promise.all(down.map((replica) => replica.start().ready()));
  await until(async () => expect(await eventsOf('round:outage:1')).toContain('RoundClosed'));
  expect((await read('competitions/outage')).status).toBe('closed');

  await rig.replicas('replay-verifier')[0].start().ready();
  await whenIt('outage', { status: 'final', standings: [{ top: [{ runId, score: 40 }] }] });
  expect((await read('scores?game=dial&window=day')).scores[0].id).toBe(runId);

  await admin.disqualify(runId, why);
  await whenIt('outage', { standings: [{ total: 1 }, { total: 0 }] });
  expect(await eventsOf('round:outage:1')).toEqual([
    'RoundOpened',
    'RoundClosed',
    'RoundFinalized',
    'RoundAmended',
  ]);
});

test("a review counts only an account's last 1,000 tickets", async () => {
  await create('shopped', { finalize: 'manual' });
  const token = await guest();
  await play('shopped', token, 10);
  for (let opened = 0; opened < 1000; opened += 50) {
    const open = () => call('POST', 'runs', { token, body: { game: 'dial' } });
    await Promise.all(Array.from({ length: 50 }, open));
  }
  const winner = await play('shopped', token, 20);
  await rig.advanceClock(HOUR_MS);
  await whenIt('shopped', { status: 'provisional' });
  const { runs } = (await asAdmin('GET', 'review')).body;
  expect(runs.find(({ runId }) => runId === winner.runId).tickets).toEqual({
    opened: 1000,
    dropped: 999,
  });
  await asAdmin('POST', 'competitions/shopped/cancel', {});
});

test('a manual round waits for an admin, who can also end one that waits on a verdict', async () => {
  await create('prize', { finalize: 'manual', repeat: 'day' });
  const winner = await play('prize', await guest(), 50);
  expect((await asAdmin('POST', 'competitions/prize/finalize', {})).status).toBe(409);
  await rig.advanceClock(24 * HOUR_MS);
  await whenIt('prize', { status: 'provisional' }, '?round=1');
  expect((await asAdmin('GET', 'review')).body.runs[0]).toMatchObject({
    runId: winner.runId,
    why: expect.arrayContaining(['winner']),
    tickets: { opened: 1, dropped: 0 },
  });
  expect((await asAdmin('POST', 'competitions/prize/finalize', {})).body).toMatchObject({
    round: 1,
    status: 'final',
  });

  const [verifier] = rig.replicas('replay-verifier');
  await verifier.stop();
  const late = await play('prize', undefined, 60, 'submit');
  expect(late.ticket.round).toBe(2);
  expect(late.ticket.seed).not.toBe(winner.ticket.seed);
  await rig.advanceClock(HOUR_MS);
  expect((await asAdmin('POST', 'competitions/prize/finalize', { round: 2 })).body.status).toBe(
    'final',
  );
  await verifier.start().ready();
  await until(async () => expect((await read(`runs/${late.runId}`)).status).toBe('verified'));
  expect((await read('scores?competition=prize&round=2')).total).toBe(0);
  expect((await read('scores?competition=prize&round=1')).scores[0].id).toBe(winner.runId);
  await asAdmin('POST', 'competitions/prize/cancel', {});
});

test('a competition can be changed before it opens, and cancelled after', async () => {
  await create('moved', { opensAt: iso(1), closesAt: iso(2), attempts: 1 });
  expect(
    (
      await asAdmin('POST', 'competitions', {
        slug: 'moved',
        game: 'dial',
        opensAt: iso(1),
        closesAt: iso(2),
        seed: 'shared',
      })
    ).status,
  ).toBe(409);
  expect((await asAdmin('PATCH', 'competitions/moved', { closesAt: iso(0) })).status).toBe(400);
  const { body } = await asAdmin('PATCH', 'competitions/moved', {
    opensAt: iso(0),
    attempts: null,
  });
  expect(body).toMatchObject({ status: 'open', attempts: null, closesAt: iso(2) });
  expect((await asAdmin('PATCH', 'competitions/moved', { closesAt: iso(3) })).status).toBe(409);

  expect((await asAdmin('POST', 'competitions/moved/cancel', {})).body.status).toBe('cancelled');
  expect((await enter('moved')).body.code).toBe('competition_closed');
  expect((await read('competitions')).competitions.map(({ slug }) => slug)).not.toContain('moved');
});

test('a repeated finalize gets its first answer, and two racing ones take a round each', async () => {
  await create('held', { finalize: 'manual', repeat: 'day' });
  const finalize = async (key) =>
    (await asAdmin('POST', 'competitions/held/finalize', {}, key)).body;
  expect((await finalize('too early')).code).toBe('conflict');
  await rig.advanceClock(50 * HOUR_MS);

  const [first, copy] = await Promise.all([finalize('once'), finalize('once')]);
  expect(first).toMatchObject({ round: 1, status: 'final' });
  expect([copy, await finalize('once')]).toEqual([first, first]);
  expect((await finalize('too early')).code).toBe('conflict');
  await whenIt('held', { status: 'provisional' }, '?round=2');

  const raced = await Promise.all([finalize(), finalize()]);
  expect(raced.map(({ round }) => round).sort()).toEqual([2, 3]);
  await asAdmin('POST', 'competitions/held/cancel', {});
});

test('racing changes are all kept, and a repeat of one undoes no later change', async () => {
  await create('edited', { opensAt: iso(1), closesAt: iso(2) });
  const change = (body, key) => asAdmin('PATCH', 'competitions/edited', body, key);
  const changes = { name: 'Edited', attempts: 2, guests: false, closesAt: iso(3), seed: 'per-run' };
  await Promise.all(Object.entries(changes).map(([field, value]) => change({ [field]: value })));
  expect(await read('competitions/edited')).toMatchObject(changes);

  const first = await change({ attempts: 5 }, 'once');
  await change({ attempts: 6 });
  expect((await change({ attempts: 5 }, 'once')).body).toEqual(first.body);
  expect((await read('competitions/edited')).attempts).toBe(6);
});

test('a time without an offset is in the competition’s zone, and no round loses its length', async () => {
  const times = { opensAt: '2040-06-01T19:00', closesAt: '2040-06-02' };
  await create('local', { ...times, timeZone: 'Europe/Stockholm' });
  expect(await read('competitions/local')).toMatchObject({
    opensAt: '2040-06-01T17:00:00.000Z',
    closesAt: '2040-06-01T22:00:00.000Z',
  });
  const closingAt = async (closesAt) =>
    (await asAdmin('PATCH', 'competitions/local', { closesAt })).body;
  expect((await closingAt('2040-06-01 23:00')).closesAt).toBe('2040-06-01T21:00:00.000Z');
  expect((await closingAt('2040-06-01T23:00-01:00')).closesAt).toBe('2040-06-02T00:00:00.000Z');
  expect((await closingAt('2040-10-28T02:30')).closesAt).toBe('2040-10-28T00:30:00.000Z');
  expect(await closingAt('2041-03-31T02:30')).toMatchObject({
    status: 400,
    detail: expect.stringContaining('skips'),
  });

  await create('night', {
    opensAt: '2027-03-13T02:00',
    closesAt: '2027-03-13T03:00',
    repeat: 'day',
    timeZone: 'America/New_York',
  });
  expect(await read('competitions/night?round=2')).toMatchObject({
    opensAt: '2027-03-14T07:00:00.000Z',
    closesAt: '2027-03-14T08:00:00.000Z',
  });
  await asAdmin('POST', 'competitions/night/cancel', {});
});

test('a zone’s abbreviation is refused, and so is a live pace for a game that has none', async () => {
  const terms = { slug: 'wrong', game: 'dial', seed: 'shared', opensAt: iso(1), closesAt: iso(2) };
  await create('right', { opensAt: iso(1), closesAt: iso(2), timeZone: 'Singapore' });
  const zones = ['BST', 'est', 'CET', 'GMT', 'PST8PDT', '+01:00', 'Mars/Olympus'];
  for (const wrong of [{ pace: 'live' }, ...zones.map((timeZone) => ({ timeZone }))]) {
    const refusal = { status: 400, detail: expect.stringContaining(Object.keys(wrong)[0]) };
    expect((await asAdmin('POST', 'competitions', { ...terms, ...wrong })).body).toMatchObject(
      refusal,
    );
    expect((await asAdmin('PATCH', 'competitions/right', wrong)).body).toMatchObject(refusal);
  }
  await admin.competitions.change('right', { game: 'surge', pace: 'live' });
  expect((await asAdmin('PATCH', 'competitions/right', { game: 'dial' })).status).toBe(400);
});

test('the lists go by pages, open ones first, and a walk misses none that opens meanwhile', async () => {
  const slugsOf = (competitions) => competitions.map(({ slug }) => slug);
  const times = (from, to) => ({ game: 'tidehook', opensAt: iso(from), closesAt: iso(to) });
  await create('running', times(0, 0.25));
  const later = Array.from({ length: 200 }, (_, n) => `later-${n}`);
  await Promise.all(later.map((slug) => create(slug, times(0.5, 9000))));
  await create('past', times(-2, -1));
  await create('dropped', times(0, 1));
  await admin.competitions.cancel('dropped');

  expect(slugsOf((await read('competitions')).competitions)).toContain('daily-surge');
  const first = await rig.client.competitions({ game: 'tidehook' });
  expect(first.competitions).toHaveLength(200);
  await rig.advanceClock(HOUR_MS / 2);
  const rest = await collect(
    rig.client.allCompetitions({ game: 'tidehook', cursor: first.nextCursor, limit: 2 }),
  );
  const slugs = slugsOf([...first.competitions, ...rest]);
  expect([...slugs.slice(0, 2), slugs.at(-1)]).toEqual(['daily-tidehook', 'running', 'past']);
  expect(slugs.slice(2, -1).sort()).toEqual(later.sort());

  const all = slugsOf(await collect(admin.competitions.all({ game: 'tidehook' })));
  expect([all.length, all[0], ...all.slice(-3)]).toEqual([
    204,
    'daily-tidehook',
    'dropped',
    'past',
    'running',
  ]);
  expect((await read('competitions?cursor=nonsense')).status).toBe(400);
  expect((await read('competitions?game=chess')).status).toBe(404);
});

test('a run that first gets a score after a failure is compared for copies', async () => {
  const log = Array.from({ length: 8 }, randomUUID).join('');
  const post = async (name, durationMs) =>
    rig.client.submit((await rig.client.openRun('dial')).runId, { name, log, durationMs });
  rig.dial({ broken: [77] });
  const [original, copy] = [await post('First', 78), await post('Second', 77)];
  await settle(rig.client);
  expect((await read(`runs/${copy.runId}`)).status).toBe('failed');
  rig.dial({});
  await admin.reverify(copy.runId);
  await until(async () =>
    expect((await read(`runs/${copy.runId}`)).copiedFrom).toBe(original.runId),
  );
});

test('a run is compared for copies once it is among the leaders, by a ruling too', async () => {
  const log = Array.from({ length: 8 }, randomUUID).join('');
  const post = async (name, durationMs) =>
    rig.client.finish((await rig.client.openRun('dial')).runId, { name, log, durationMs });
  const sourceOf = async ({ runId }) => (await read(`runs/${runId}`)).copiedFrom;
  const original = await post('Source', 9000);
  await Promise.all(Array.from({ length: 99 }, (_, n) => rig.score(`Ahead ${n}`, 5000 + n)));
  const [low, high] = [await post('Low', 1000), await post('High', 8000)];
  await until(async () => expect(await sourceOf(high)).toBe(original.runId));
  expect(await sourceOf(low)).toBeUndefined();

  await admin.disqualify(high.runId, { reason: 'a copy' });
  await settle(rig.client);
  await admin.ban('Ahead 0', { reason: 'a cheat' });
  await until(async () => expect(await sourceOf(low)).toBe(original.runId));
});

test('a leader’s log with a few inputs changed is flagged on another seed, unless it is their own', async () => {
  const { log, durationMs } = GAMES[0].bots[0].play(5, { maxActions: 300 });
  const post = (name, seed, play) => rig.playRun({ name, seed, play: { durationMs, ...play } });
  const original = await post('Ann', 5, { log });
  const again = await post('Ann', 5, { log });
  const honest = await rig.playRun({ name: 'Bo', seed: 6, maxActions: 300 });
  const copy = await post('Cy', 7, { log: log.replace('L', 'R').replace(/D(?=[^D]*$)/, 'U') });

  await until(async () =>
    expect(await read(`runs/${copy.runId}`)).toMatchObject({
      flags: expect.arrayContaining(['copied']),
      copiedFrom: original.runId,
    }),
  );
  const flagged = await admin.runs({ flag: 'copied', game: 'surge' });
  expect(flagged.runs.map(({ runId }) => runId)).toEqual([copy.runId]);
  for (const { runId } of [again, honest])
    expect(await read(`runs/${runId}`)).not.toHaveProperty('copiedFrom');
});

test('a round whose mode has been dropped gives no ticket, and spends no attempt', async () => {
  await create('tour', { game: 'links', modes: ['hills', 'coast'], repeat: 'day', attempts: 2 });
  const token = await guest();
  expect((await enter('tour', token)).body.mode).toBe('hills');
  await Promise.all(rig.replicas('run-ticket').map((replica) => replica.stop()));
  await rig.addReplica('run-ticket', {
    env: { GAME_MODULES: modulesWith('links-without-hills.cjs') },
  });

  expect((await enter('tour', token)).body).toMatchObject({
    code: 'competition_closed',
    detail: expect.stringContaining('"hills"'),
  });
  expect((await read('competitions/tour', token)).attemptsLeft).toBe(1);
  await rig.advanceClock(24 * HOUR_MS);
  expect((await enter('tour', token)).body.mode).toBe('coast');
  await whenIt('tour', { status: 'final' }, '?round=1');
});
