/** Guests and a studio's players, through HTTP. The studio's key server is this file's own. */
import { once } from 'node:events';
import { createServer } from 'node:http';
import { exportJWK, generateKeyPair, SignJWT, UnsecuredJWT } from 'jose';
import { surge } from '#games';
import { startRig } from '../../tools/stack/rig';
import { SPRINT } from './fixtures/games';
import { call, expectProblem } from './fixtures/gateway-calls';
import { until } from './fixtures/until';

const ISSUED = { iss: 'https://studio.example', aud: 'replayboard' };
const SECRET = 'a-secret-that-only-the-studio-and-we-know';
const reason = 'test';

const studio = { keys: [], down: false };
const keyServer = createServer((_, reply) => {
  if (studio.down) reply.writeHead(502).end();
  else reply.end(JSON.stringify({ keys: studio.keys }));
});

async function newKey(kid) {
  const { publicKey, privateKey } = await generateKeyPair('ES256');
  return { kid, privateKey, jwk: { ...(await exportJWK(publicKey)), kid } };
}

const jwt = (claims, { kid, privateKey } = studioKey, alg = 'ES256') =>
  new SignJWT({ ...ISSUED, exp: Math.floor(Date.now() / 1000) + 600, ...claims })
    .setProtectedHeader({ alg, kid })
    .sign(privateKey);

/** `strict` takes only JWTs that are signed with the secret, and has no guests or anonymous play. */
let rig, strict, studioKey;
beforeAll(async () => {
  await once(keyServer.listen(0, '127.0.0.1'), 'listening');
  const AUTH_JWKS_URL = `http://127.0.0.1:${keyServer.address().port}/keys`;
  const auth = { AUTH_ISSUER: ISSUED.iss, AUTH_AUDIENCE: ISSUED.aud, AUTH_JWKS_URL };
  rig = await startRig({ env: { ...auth, GAME_MODULES: SPRINT, LOG_LEVEL: 'debug' } });
  strict = await rig.addReplica('gateway', {
    env: {
      AUTH_JWKS_URL: '',
      AUTH_JWT_SECRET: SECRET,
      REQUIRE_SIGN_IN: 'on',
      GUEST_ACCOUNTS: 'off',
    },
  });
  await rig.ready();
  studioKey = await newKey('first');
});
afterAll(async () => {
  await rig?.stop();
  keyServer.close().closeAllConnections();
});

// Each test has a day of its own, and reads that day's boards.
beforeEach(async () => {
  Object.assign(studio, { keys: [studioKey.jwk], down: false });
  await rig.advanceClock(24 * 60 * 60 * 1000);
});

const as = (token, path, init?, url = rig.url) =>
  call(`${url}/api${path}`, {
    ...init,
    headers: token ? { authorization: `Bearer ${token}` } : {},
  });
const api = (path, init?) => as(undefined, path, init);
const admin = (path, body?) => as(rig.adminToken, `/admin${path}`, { body });
const patch = (token, body) => as(token, '/me', { method: 'PATCH', body });
const claim = (name, country?) => api('/players', { body: { name, country } });
const guest = async (name, country?) => (await claim(name, country)).body;

/** Sprint's log is its time, and the lowest wins. */
async function race(token, time, { mode = 'flat', ...finish } = {}) {
  const ticket = await as(token, '/runs', { body: { game: 'sprint', mode } });
  if (ticket.status !== 200) return ticket;
  return api(`/runs/${ticket.body.runId}/finish`, { body: { log: String(time), ...finish } });
}

const TODAY = 'game=sprint&mode=flat&window=day';
const rows = async (query = '', route = '/scores') =>
  (await api(`${route}?${TODAY}&${query}`)).body.scores;
const names = async (...asked) => (await rows(...asked)).map(({ name }) => name);

describe('guests', () => {
  test('of 50 who claim one name at once, one gets it', async () => {
    const replies = await Promise.all(Array.from({ length: 50 }, () => claim('Popular')));
    const [winner, ...others] = replies.sort((a, b) => a.status - b.status);
    expect(winner.status).toBe(201);
    for (const reply of others) expectProblem(reply, 409, 'name_taken');
    const { playerId, token } = winner.body;
    expect((await as(token, '/me')).body).toMatchObject({
      playerId,
      name: 'Popular',
      kind: 'guest',
    });
  });

  test('a look-alike counts as taken, for a new guest and for a rename', async () => {
    await guest('Mara');
    const { token } = await guest('Tara');
    for (const name of ['M\u0430ra', 'MARA', ' Ma\u200bra ', 'rnara']) {
      expectProblem(await claim(name), 409, 'name_taken');
      expectProblem(await patch(token, { name }), 409, 'name_taken');
    }
    expect((await patch(token, { name: 'TARA' })).body.name).toBe('TARA');
  });

  test.each([
    [{}, /name is required/],
    [{ name: ' \u200b' }, /name is blank/],
    [{ name: 'Sven', country: 'Sweden' }, /country/],
  ])('%j is refused by name', async (body, cause) => {
    expectProblem(await api('/players', { body }), 400, 'invalid_request', cause);
  });

  test('a replaced token is dead on every gateway, and no event shows either', async () => {
    const { token: old, playerId } = await guest('Careful');
    const { token } = (await as(old, '/me/token', { body: '' })).body;
    for (const url of [rig.url, strict.url]) {
      expectProblem(await as(old, '/me', {}, url), 401, 'unauthorized');
      expect((await as(token, '/me', {}, url)).body.playerId).toBe(playerId);
    }
    const log = (await admin('/export/events.ndjson')).body;
    for (const each of [old, token]) expect(log).not.toContain(each.split('.')[1]);
  });

  test('a wrong token never falls back to anonymous, and any other bearer is ignored', async () => {
    const { token } = await guest('Guarded');
    for (const wrong of [`${token}x`, token.slice(0, 20), 'rbg_', 'aaa.bbb.ccc']) {
      const reply = await as(wrong, '/runs', { body: '' });
      expectProblem(reply, 401, 'unauthorized');
      expect(reply.headers['www-authenticate']).toBe('Bearer');
    }
    const { status, body } = await as('a-proxy-token', '/runs', { body: '' });
    expect([status, body.playerId]).toEqual([200, undefined]);
    for (const other of ['a-proxy-token', undefined])
      expectProblem(await as(other, '/me'), 401, 'unauthorized');
  });

  test('a server can require sign-in and refuse new guests', async () => {
    const post = (token, path, body) => as(token, path, { body }, strict.url);
    expectProblem(await post(undefined, '/runs', ''), 401, 'unauthorized');
    expectProblem(await post(undefined, '/players', { name: 'Late' }), 403, 'forbidden');
    expect((await post((await guest('Early')).token, '/runs', '')).status).toBe(200);
    const { accounts } = (await as(undefined, '/games', {}, strict.url)).body;
    expect(accounts).toEqual({ guests: false, required: true });
  });
});

describe('an account’s runs', () => {
  test('need only the run’s id to finish, and are not those of an anonymous namesake', async () => {
    const { playerId, token } = await guest('Twin');
    const { body } = await race(token, 100, { name: { ignored: true } });
    expect(body).toMatchObject({ playerId, entry: { name: 'Twin', playerId } });
    expect((await api(`/runs/${body.runId}`)).body).toMatchObject({ name: 'Twin', playerId });
    await race(undefined, 200, { name: 'Twin' });

    expect(await rows('per=player')).toMatchObject([{ playerId }, { playerId: null }]);
    for (const [who, score] of [
      [`playerId=${playerId}`, 100],
      ['name=twin', 200],
    ]) {
      expect(await rows(`${who}&size=1`, '/scores/around')).toMatchObject([{ score }]);
      expect((await api(`/players?${who}`)).body.recentRuns).toMatchObject([{ score }]);
    }
    const csv = (await admin(`/export/board.csv?${TODAY}`)).body.trimEnd().split('\r\n');
    expect(csv.map((line) => line.split(',').at(-1))).toEqual(['playerId', playerId, '']);
  });

  test('all show a new name at once, which frees the old one', async () => {
    const { token } = await guest('Before');
    for (const time of [100, 200]) await race(token, time);
    expect(await names()).toEqual(['Before', 'Before']);
    await patch(token, { name: 'After' });
    expect(await names()).toEqual(['After', 'After']);
    expect((await claim('Before')).status).toBe(201);
  });

  test('are listed in pages, as bests by mode, and in the export', async () => {
    const { token, playerId } = await guest('Busy');
    for (const [time, mode] of [
      [3, 'flat'],
      [1, 'flat'],
      [2, 'hill'],
    ])
      await race(token, time, { mode });
    const mine = async (path) => (await as(token, `/me/${path}`)).body;

    const first = await mine('runs?limit=2');
    expect(first.runs).toMatchObject([{ score: 102, mode: 'hill' }, { score: 1 }]);
    expect(await mine(`runs?cursor=${first.nextCursor}`)).toMatchObject({
      runs: [{ score: 3 }],
      nextCursor: null,
    });
    expect((await mine('runs?game=sprint&mode=hill')).runs).toHaveLength(1);
    expect((await mine('bests?game=sprint')).bests).toMatchObject([
      { mode: 'flat', rank: 1, best: { score: 1 } },
      { mode: 'hill', rank: 1, best: { score: 102 } },
    ]);
    const { player, events } = await mine('export');
    expect(player).toMatchObject({ playerId, name: 'Busy' });
    expect(events.flatMap(({ data }) => data.log ?? [])).toEqual(['3', '1', '2']);
  });
});

describe('boards among some players', () => {
  async function field(prefix, countries) {
    const players = [];
    for (const [index, country] of countries.entries()) {
      players.push(await guest(`${prefix}${'abcd'[index]}`, country));
      await race(players[index].token, 100 + index);
    }
    return players;
  }

  test('friends are ranked among themselves, each with their rank among all', async () => {
    const [, b, , d] = await field('friend-', Array(4).fill(undefined));
    await race(d.token, 500);
    const strangers = Array.from({ length: 198 }, () => crypto.randomUUID());
    const ids = [d.playerId, ...strangers, b.playerId];
    expect(await rows(`players=${ids}`)).toMatchObject([
      { name: 'friend-b', rank: 1, globalRank: 2 },
      { name: 'friend-d', rank: 2, globalRank: 4 },
    ]);
    expect(await rows('players=')).toEqual([]);
    expectProblem(await api(`/scores?players=${ids},x`), 400, 'invalid_request', /200/);
  });

  test('a country has exact ranks and neighbours, and a player takes their runs along', async () => {
    const [a, , c] = await field('citizen-', ['NO', 'se', 'SE', undefined]);
    expect(await rows('country=sE')).toMatchObject([
      { name: 'citizen-b', rank: 1 },
      { name: 'citizen-c', rank: 2 },
    ]);
    await patch(a.token, { country: 'se' });
    const around = `country=SE&size=1&playerId=${c.playerId}`;
    expect(await rows(around, '/scores/around')).toMatchObject([{ rank: 3 }]);
    expect((await patch(c.token, { country: null })).body.country).toBeNull();
    expect(await names('country=SE')).toEqual(['citizen-a', 'citizen-b']);
  });
});

describe('a studio’s JWT', () => {
  const me = async (claims, ...signer) => as(await jwt(claims, ...signer), '/me');

  test('makes its player on first use, even many at once, under a name that need not be unique', async () => {
    await guest('Shared');
    const token = await jwt({ sub: 'steam|1', name: 'Shared', country: 'fi' });
    const replies = await Promise.all(Array.from({ length: 10 }, () => as(token, '/me')));
    const { playerId } = replies[0].body;
    for (const { body } of replies)
      expect(body).toMatchObject({ playerId, name: 'Shared', country: 'FI', kind: 'studio' });
    expect((await admin('/players/resolve', { subjects: ['nobody', 'steam|1'] })).body).toEqual({
      players: [
        { subject: 'nobody', playerId: null },
        { subject: 'steam|1', playerId },
      ],
    });
  });

  test('sets what it claims, and leaves the rest to the player', async () => {
    const token = await jwt({ sub: 'claims', name: 'Given', iat: 1000 });
    await race(token, 100);
    expectProblem(await patch(token, { name: 'Chosen' }), 403, 'forbidden');
    expectProblem(await as(token, '/me/token', { body: '' }), 403, 'forbidden');
    expect((await patch(token, { country: 'IS' })).body.country).toBe('IS');
    await me({ sub: 'claims', name: 'Given anew', iat: 2000, country: 'Atlantis' });
    expect(await names('country=IS')).toEqual(['Given anew']);
  });

  test.each([
    ['expired', { exp: 1 }, /exp/],
    ['not yet valid', { nbf: 2 ** 33 }, /nbf/],
    ['from another issuer', { iss: 'https://other.example' }, /iss/],
    ['for another audience', { aud: 'shop' }, /aud/],
    ['about nobody', { sub: undefined }, /sub/],
    ['about one whom Postgres cannot store', { sub: 'a\0' }, /sub/],
  ])('is refused if it is %s', async (_, claims, cause) => {
    expectProblem(await me({ sub: 'refused', ...claims }), 401, 'unauthorized', cause);
  });

  test('is refused unless one of the studio’s keys has signed it', async () => {
    const claims = { ...ISSUED, sub: 'forged' };
    const tokens = [
      await jwt(claims, await newKey('first')),
      await jwt(claims, await newKey('unknown')),
      await jwt(claims, { kid: 'first', privateKey: Buffer.from(SECRET) }, 'HS256'),
      new UnsecuredJWT(claims).encode(),
    ];
    for (const token of tokens) expectProblem(await as(token, '/me'), 401, 'unauthorized');
  });

  test('may be signed with a shared secret instead', async () => {
    const signedWith = async (secret) => {
      const token = await jwt({ sub: 42 }, { privateKey: Buffer.from(secret) }, 'HS256');
      return as(token, '/me', {}, strict.url);
    };
    expect((await signedWith(SECRET)).body.playerId).toBe((await me({ sub: '42' })).body.playerId);
    expectProblem(await signedWith(`${SECRET}!`), 401, 'unauthorized');
    expectProblem(await as(await jwt({ sub: '42' }), '/me', {}, strict.url), 401, 'unauthorized');
  });

  test.each([
    ['a new id', 'second'],
    ['the old id', 'first'],
    ['no id', undefined],
  ])('is taken at once when its key is new and has %s', async (_, kid) => {
    expect((await me({ sub: `before ${kid}` })).status).toBe(200);
    const key = await newKey(kid);
    studio.keys.push(key.jwk);
    expect((await me({ sub: `after ${kid}` }, key)).status).toBe(200);
  });

  test('gets 503 while the key server is down, unless its key is already known', async () => {
    await me({ sub: 'outage' });
    const key = await newKey('during the outage');
    Object.assign(studio, { keys: [studioKey.jwk, key.jwk], down: true });
    expectProblem(await me({ sub: 'outage' }, key), 503, 'unavailable', /key server/);
    expect((await me({ sub: 'another' })).status).toBe(200);
    studio.down = false;
    expect((await me({ sub: 'outage' }, key)).status).toBe(200);
  });
});

describe('moderation', () => {
  test('a ban by id follows the account through a rename, and spares an anonymous namesake', async () => {
    const { playerId, token } = await guest('Rude');
    await race(token, 100);
    await race(undefined, 200, { name: 'Rude' });
    expect((await admin('/players/ban', { playerId, reason })).body).toMatchObject({ runs: 1 });
    await patch(token, { name: 'Polite' });
    expectProblem(await race(token, 50), 403, 'player_banned');
    expect(await rows()).toMatchObject([{ name: 'Rude', playerId: null }]);
    await admin('/players/unban', { playerId, reason });
    expect(await rows()).toMatchObject([{ playerId }, { playerId: null }]);
  });

  test('a subject can be searched for and banned, and erasure is no way round the ban', async () => {
    const subject = 'epic|cheat';
    const token = await jwt({ sub: subject });
    const { runId, playerId } = (await race(token, 100)).body;
    expect((await admin(`/runs?subject=${subject}`)).body.runs).toMatchObject([
      { runId, playerId },
    ]);
    await admin('/players/ban', { subject, reason });
    expect((await as(token, '/me', { method: 'DELETE' })).status).toBe(200);
    expectProblem(await race(token, 100), 403, 'player_banned');
    expect((await as(token, '/me/runs')).body.runs).toEqual([]);
  });

  test('an offensive name is reset without a ban', async () => {
    const { playerId, token } = await guest('Offensive');
    await race(token, 100);
    expect((await admin('/players/reset-name', { playerId, reason })).status).toBe(200);
    const { name } = (await as(token, '/me')).body;
    expect(name).not.toBe('Offensive');
    await race(token, 200);
    expect(await names()).toEqual([name, name]);
  });

  test('an erased guest leaves the boards and frees their name, and their token dies', async () => {
    const { playerId, token } = await guest('Leaving');
    await race(token, 100);
    await race(undefined, 200, { name: 'Leaving' });
    await admin('/players/erase', { name: 'LEAVING', reason });
    expect(await rows()).toMatchObject([{ playerId }]);
    expect((await as(token, '/me', { method: 'DELETE' })).body).toMatchObject({ applied: true });

    expect(await rows()).toEqual([]);
    expectProblem(await as(token, '/me'), 401, 'unauthorized');
    expect((await claim('Leaving')).status).toBe(201);
    expect((await admin('/erasures?limit=1')).body.events).toMatchObject([{ data: { playerId } }]);
  });

  test.each([
    [{}, 400, /name is required, or else playerId or subject/],
    [{ name: 'Ann', subject: 'ann' }, 400, /only one of name and subject/],
    [{ subject: 'never seen' }, 404, /subject/],
    [{ playerId: '00000000-0000-4000-8000-000000000000' }, 404, /account/],
  ])('a ban of %j is refused', async (who, status, cause) => {
    const code = status === 400 ? 'invalid_request' : 'not_found';
    expectProblem(await admin('/players/ban', { ...who, reason }), status, code, cause);
  });
});

test('no name, subject or token reaches a service’s log', async () => {
  const { token } = await guest('Privately');
  await claim('Privately');
  const { body: ticket } = await as(await jwt({ sub: 'private-sub', name: 'Privately' }), '/runs', {
    body: '',
  });
  await api(`/runs/${ticket.runId}/finish`, {
    body: surge.game.bots[0].play(ticket.seed, { maxActions: 40 }),
  });
  await admin('/players/ban', { subject: 'private-sub', reason });
  const last = (await patch(token, { name: 'Privately too' })).headers['x-request-id'];
  const logs = () =>
    ['gateway', 'run-ticket', 'leaderboard', 'replay-verifier']
      .flatMap((service) => rig.replicas(service).flatMap((replica) => replica.logs()))
      .join('\n');
  await until(() => expect(logs()).toContain(last));
  for (const secret of ['Privately', 'private-sub', token]) expect(logs()).not.toContain(secret);
});
