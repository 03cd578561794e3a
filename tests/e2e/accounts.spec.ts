/** Guests and a studio's players, through HTTP. The studio's key server is this file's own. */
import { once } from 'node:events';
import { createServer } from 'node:http';
import { exportJWK, generateKeyPair, SignJWT, UnsecuredJWT } from 'jose';
import { newSecret } from '../../libs/client/account';
import { surge } from '#games';
import { withClient } from '../../tools/stack/sql';
import { startRig } from '../../tools/stack/rig';
import { SPRINT } from './fixtures/games';
import { call, expectProblem } from './fixtures/gateway-calls';
import { until } from './fixtures/until';

const ISSUED = { iss: 'https://studio.example', aud: 'replayboard' };
const SECRET = 'a-secret-that-only-the-studio-and-we-know';
const reason = 'test';

const studio = { keys: [], down: false, calls: 0 };
const keyServer = createServer((_, reply) => {
  studio.calls++;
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

const sharedJwt = (claims, secret = SECRET) =>
  jwt(claims, { privateKey: Buffer.from(secret) }, 'HS256');

/** `strict` takes only JWTs that are signed with the secret and say `uid`, names no claim for names, and has no guests or anonymous play. */
let rig, strict, studioKey;
beforeAll(async () => {
  await once(keyServer.listen(0, '127.0.0.1'), 'listening');
  const AUTH_JWKS_URL = `http://127.0.0.1:${keyServer.address().port}/keys`;
  const auth = { AUTH_ISSUER: ISSUED.iss, AUTH_AUDIENCE: ISSUED.aud, AUTH_JWKS_URL };
  rig = await startRig({
    env: { ...auth, AUTH_NAME_CLAIM: 'name', GAME_MODULES: SPRINT, LOG_LEVEL: 'debug' },
  });
  strict = await rig.addReplica('gateway', {
    env: {
      AUTH_JWKS_URL: '',
      AUTH_JWT_SECRET: SECRET,
      AUTH_SUBJECT_CLAIM: 'uid',
      AUTH_NAME_CLAIM: '',
      REQUIRE_SIGN_IN: 'on',
      GUEST_ACCOUNTS: 'off',
      PUBLIC_URL: 'https://example.com/boards/',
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
async function race(token, time, { mode = 'flat', ...fields } = {}) {
  const ticket = await as(token, '/runs', { body: { game: 'sprint', mode } });
  if (ticket.status !== 200) return ticket;
  return api(`/runs/${ticket.body.runId}/finish`, { body: { log: String(time), ...fields } });
}

const open = async (token?, body = { game: 'sprint', mode: 'flat' }) =>
  (await as(token, '/runs', { body })).body.runId;
const finish = (runId, token?, url?) =>
  as(token, `/runs/${runId}/finish`, { body: { name: 'Typed', log: '100' } }, url);
const statusOf = async (runId) => (await api(`/runs/${runId}`)).body.status;
const erase = (token) => as(token, '/me', { method: 'DELETE' });
const idOf = async (subject) =>
  (await admin('/players/resolve', { subjects: [subject] })).body.players[0].playerId;
const CUP = { game: 'surge', opensAt: '2020-01-01', closesAt: '2999-01-01', seed: 'per-run' };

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
    for (const name of ['M\u0430ra', 'MARA', ' Ma\u200bra ', 'rnara', 'Mara\u2800', '\u202earaM']) {
      expectProblem(await claim(name), 409, 'name_taken');
      expectProblem(await patch(token, { name }), 409, 'name_taken');
    }
    expect((await patch(token, { name: 'TARA' })).body.name).toBe('TARA');
    expect((await patch(token, { name: '\u2067Lara\u2069\u2800' })).body.name).toBe('Lara');
  });

  test.each([
    [{}, /name is required/],
    [{ name: ' \u200b' }, /name is blank/],
    [{ name: '\u{1d159}' }, /name is blank/],
    ['{"name":76561198198173471}', /exact/],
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

  test('a claim with a secret may be repeated, even at once, until its token is replaced', async () => {
    const claim = { name: 'Echo', secret: newSecret() };
    const [guest, ...repeats] = await Promise.all(
      [1, 2, 3, 4].map(() => rig.client.createGuest(claim)),
    );
    expect(repeats).toEqual([guest, guest, guest]);
    const refusalOf = (change) =>
      rig.client.createGuest({ ...claim, ...change }).catch(({ code }) => code);
    expect(await refusalOf({ secret: newSecret() })).toBe('name_taken');
    expect(await refusalOf({ name: 'Not Echo' })).toBe('invalid_request');
    expect(await refusalOf({ name: 'Not Echo', secret: 'short' })).toBe('invalid_request');

    const { token } = await rig.client.as(guest.token).me.replaceToken();
    expect(await refusalOf({})).toBe('invalid_request');
    await rig.client.as(token).me.erase();
    expect(await refusalOf({})).toBe('invalid_request');
  });

  test('a replacement may be repeated with its secret, and the old token alone gets nothing', async () => {
    const [first, secret] = [newSecret(), newSecret()];
    const guest = await rig.client.createGuest({ name: 'Locksmith', secret: first });
    const replace = (token, secret) =>
      rig.client
        .as(token)
        .me.replaceToken({ secret })
        .catch(({ code }) => code);
    const { token } = await replace(guest.token, secret);
    expect(await replace(guest.token, secret)).toEqual({ token });
    expect(await replace(guest.token, newSecret())).toBe('unauthorized');
    expect(await replace(guest.token, first)).toBe('unauthorized');
    for (const used of [first, secret]) expect(await replace(token, used)).toBe('invalid_request');

    const bare = (bearer) =>
      fetch(`${rig.url}/api/me/token`, {
        method: 'POST',
        headers: { authorization: `Bearer ${bearer}` },
      });
    expect((await bare(guest.token)).status).toBe(401);
    expect((await bare(token)).status).toBe(200);
    expect(await replace(guest.token, secret)).toBe('unauthorized');
  });

  test('of racing replacements with one token, one wins, and its token works', async () => {
    const { token: old } = await guest('Hasty');
    const replies = await Promise.all(
      Array.from({ length: 8 }, () => as(old, '/me/token', { body: '' })),
    );
    expect(replies.map(({ status }) => status).sort()).toEqual([200, ...Array(7).fill(401)]);
    const { token } = replies.find(({ status }) => status === 200).body;
    expect((await as(token, '/me')).status).toBe(200);
  });

  test('an unusable bearer gets no ticket and spends none, and counts as none on a read', async () => {
    const { token } = await guest('Guarded');
    const cutJwt = (await jwt({ sub: 'cut' })).split('.', 2).join('.');
    const wrong = [
      `${token}x`,
      token.slice(0, 20),
      'rbg_',
      'aaa.bbb.ccc',
      'undefined',
      cutJwt,
      '',
      'a b',
    ];
    const send = (authorization, path, body?) =>
      call(`${rig.url}/api${path}`, { body, headers: { authorization } });
    const runId = await open();
    for (const header of [token, ...wrong.map((each) => `Bearer ${each}`)]) {
      const reply = await send(header, '/runs', '');
      expectProblem(reply, 401, 'unauthorized');
      expect(reply.headers['www-authenticate']).toBe('Bearer');
      expectProblem(
        await send(header, `/runs/${runId}/finish`, { log: '900' }),
        401,
        'unauthorized',
      );
      expect((await send(header, '/competitions')).status).toBe(200);
    }
    const { status, body } = await send('Basic YTpi', '/runs', '');
    expect([status, body.playerId]).toEqual([200, undefined]);
    expect((await send('Basic YTpi', `/runs/${runId}/finish`, { log: '900' })).status).toBe(201);
    expectProblem(await api('/me'), 401, 'unauthorized');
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

test('the API’s own links start with PUBLIC_URL', async () => {
  const site = 'https://example.com/boards';
  const { docs, games } = await (await fetch(`${strict.url}/api/games`)).json();
  expect([docs, games[1]]).toMatchObject([
    `${site}/llms.txt`,
    {
      pageUrl: `${site}/tidehook`,
      docsUrl: `${site}/docs/tidehook.md`,
      initUrl: `${site}/api/games/tidehook/init`,
    },
  ]);
  expect(await (await fetch(`${strict.url}/llms.txt`)).text()).toContain(
    `](${site}/docs/surge.md)`,
  );
  const { ticket, submission } = await rig.prepareRun({ maxActions: 5 });
  const path = `/api/runs/${ticket.runId}`;
  const finish = await fetch(`${strict.url}${path}/finish`, {
    method: 'POST',
    body: JSON.stringify(submission),
  });
  expect(finish.headers.get('location')).toBe(site + path);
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

describe('a token that comes with the finish', () => {
  test('makes the run its player’s if the ticket has none, and a resend needs no token', async () => {
    const { token, playerId } = await guest('Latecomer');
    const runId = await open();
    const expired = await jwt({ sub: 'expired', exp: 1 });
    const own = { status: 201, body: { playerId, entry: { name: 'Latecomer' } } };
    expect(await finish(runId, token, strict.url)).toMatchObject(own);
    for (const resent of [expired, undefined, token])
      expect(await finish(runId, resent)).toMatchObject(own);
    expect(await rows()).toMatchObject([{ playerId }]);
    expect((await api(`/runs/${runId}`)).body.playerId).toBe(playerId);
    const { events } = (await as(token, '/me/export')).body;
    expect(events.flatMap(({ data }) => data.log ?? [])).toEqual(['100']);
    await erase(token);
    expect(await rows()).toEqual([]);
  });

  test('changes neither a run that is stored nor a ticket that has a player', async () => {
    const [owner, other] = [await guest('Owner'), await guest('Other')];
    const anonymous = await open();
    await finish(anonymous);
    expect((await finish(anonymous, other.token)).body).toMatchObject({
      playerId: null,
      entry: { name: 'Typed' },
    });
    for (const token of [other.token, 'undefined', await jwt({ sub: 'expired', exp: 1 })]) {
      expect((await finish(await open(owner.token), token)).body.playerId).toBe(owner.playerId);
    }
  });

  test('is refused for an entry that has no player, which stays usable', async () => {
    await admin('/competitions', { slug: 'for-all', ...CUP });
    const { ticket, submission: body } = await rig.prepareRun({
      competition: 'for-all',
      maxActions: 20,
    });
    const send = (token?) => as(token, `/runs/${ticket.runId}/finish`, { body });
    expectProblem(await send((await guest('Entrant')).token), 403, 'forbidden', /opened without/);
    expect(await send()).toMatchObject({ status: 201, body: { playerId: null } });
  });

  test('must be the new one, if the one that opened the ticket has been replaced', async () => {
    const { token: old } = await guest('Robbed');
    const [stored, unused] = [await open(old), await open(old)];
    await finish(stored);
    const { token } = (await as(old, '/me/token', { body: '' })).body;
    for (const stale of [old, undefined])
      expectProblem(await finish(unused, stale), 401, 'unauthorized', /replaced/);
    expect((await finish(unused, token)).status).toBe(201);
    for (const runId of [stored, unused, await open(token)])
      expect((await finish(runId)).status).toBe(201);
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
    ['without an end', { exp: undefined }, /exp/],
    ['for no audience', { aud: undefined }, /aud/],
    ['for another of Cognito’s clients', { aud: undefined, client_id: 'shop' }, /aud/],
    ['for another audience, whoever asked for it', { aud: 'shop', client_id: ISSUED.aud }, /aud/],
    ['not yet valid', { nbf: 2 ** 33 }, /nbf/],
    ['from another issuer', { iss: 'https://other.example' }, /iss/],
    ['for another audience', { aud: 'shop' }, /aud/],
    ['about nobody', { sub: undefined }, /sub/],
    ['about one whom Postgres cannot store', { sub: 'a\0' }, /sub/],
  ])('is refused if it is %s', async (_, claims, cause) => {
    expectProblem(await me({ sub: 'refused', ...claims }), 401, 'unauthorized', cause);
  });

  test('may have Cognito’s client_id, and times that are up to a minute off', async () => {
    const now = Math.floor(Date.now() / 1000);
    const status = async (claims) => (await me({ sub: 'lenient', ...claims })).status;
    for (const claims of [
      { aud: undefined, client_id: ISSUED.aud },
      { aud: ['shop', ISSUED.aud] },
      { exp: now - 30 },
      { nbf: now + 30 },
    ])
      expect(await status(claims)).toBe(200);
    for (const claims of [{ exp: now - 90 }, { nbf: now + 90 }])
      expect(await status(claims)).toBe(401);
  });

  test('never brings back the name of an older token', async () => {
    for (const [iat, name] of [
      [10, 'A'],
      [30, 'A'],
      [20, 'B'],
    ]) {
      expect((await me({ sub: 'ordered', iat, name })).body.name).toBe('A');
    }
    expect((await me({ sub: 'ordered', iat: 40, name: 'B' })).body.name).toBe('B');
  });

  test('gives no name unless its claim is named, and the player chooses one as a guest does', async () => {
    await guest('Claimed');
    const token = await sharedJwt({ uid: 'chooser', name: 'ann@example.com' });
    const call = (init?) => as(token, '/me', init, strict.url);
    expect((await call()).body.name).toMatch(/^Player /);
    expectProblem(await call({ method: 'PATCH', body: { name: 'CLAIMED' } }), 409, 'name_taken');
    await call({ method: 'PATCH', body: { name: 'Chooser' } });
    expect((await call()).body.name).toBe('Chooser');
    expectProblem(await claim('Chooser'), 409, 'name_taken');
    await me({ sub: 'chooser', name: 'Told' });
    expect((await claim('Chooser')).status).toBe(201);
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
    const signedWith = async (secret) =>
      as(await sharedJwt({ uid: 42, sub: 'unused' }, secret), '/me', {}, strict.url);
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

test('unknown keys and an outage make few calls to the key server', async () => {
  const gateway = await rig.addReplica('gateway');
  const me = async (key?) =>
    (await as(await jwt({ sub: 'flood' }, key), '/me', {}, gateway.url)).status;
  expect(await me()).toBe(200);
  studio.calls = 0;
  for (let n = 0; n < 30; n++) {
    studio.down = n >= 15;
    expect([401, 503]).toContain(await me({ ...studioKey, kid: `unknown ${n}` }));
  }
  expect(studio.calls).toBeLessThan(8);
  expect(await me()).toBe(200);
  await gateway.kill();
});

describe('after an erasure', () => {
  test('older tokens are dead, and a read with a newer one stores nothing', async () => {
    const iat = Date.parse('2040-01-01') / 1000;
    await rig.setClock(iat * 1000 + 500);
    await admin('/competitions', { slug: 'limited', ...CUP, attempts: 3 });
    const [old, fresh] = await Promise.all(
      [iat - 1, iat].map((at) => jwt({ sub: 'gone', name: 'Gone', iat: at })),
    );
    const left = async (token) => (await as(token, '/competitions/limited')).body.attemptsLeft;
    expect([await left(old), await idOf('gone')]).toEqual([3, null]);
    const unused = await open(old, { competition: 'limited' });
    expect((await erase(old)).status).toBe(200);

    expect([await left(old), await left(fresh), await idOf('gone')]).toEqual([undefined, 2, null]);
    for (const ask of [api, admin])
      for (const path of [`/runs/${unused}`, `/runs/${unused}/replay`])
        expectProblem(await ask(path), 404, 'not_found');
    expect(JSON.stringify((await admin('/runs?status=open')).body)).not.toContain(unused);
    expectProblem(await as(old, '/runs', { body: '' }), 401, 'unauthorized', /erasure/);
    expectProblem(await finish(await open(), old), 401, 'unauthorized', /erasure/);
    expectProblem(await as(await jwt({ sub: 'gone', iat: 0 }), '/me'), 401, 'unauthorized');
    expect((await as(fresh, '/me')).status).toBe(200);
    expectProblem(await as(old, '/me'), 401, 'unauthorized', /erasure/);
  });

  test.each([
    ['timeless', undefined],
    ['early', Date.parse('2999-01-01') / 1000],
  ])('the token that asked for it is dead, though it is %s', async (sub, iat) => {
    const [asker, other] = await Promise.all(['1', '2'].map((jti) => jwt({ sub, iat, jti })));
    expect((await erase(asker)).status).toBe(200);
    expectProblem(await as(asker, '/me'), 401, 'unauthorized', /erasure/);
    expect(await idOf(sub)).toBeNull();
    expect((await as(other, '/me')).status).toBe(200);
  });

  test('a name that was reset stays refused, though the log no longer spells it', async () => {
    const { playerId, token } = await guest('Vulgar');
    const member = (jti) => jwt({ sub: 'coarse', name: 'Coarse', jti });
    await as(await member('1'), '/me');
    for (const who of [{ playerId }, { subject: 'coarse' }])
      await admin('/players/reset-name', { ...who, reason });
    await erase(token);
    await erase(await member('1'));
    expect((await admin('/export/events.ndjson')).body).not.toMatch(/vulgar|coarse/i);
    expectProblem(await claim('VULGAR'), 409, 'name_taken');
    expectProblem(await patch((await guest('Heir')).token, { name: 'Vulgar' }), 409, 'name_taken');
    expect((await as(await member('2'), '/me')).body.name).toMatch(/^Player /);

    // The studio's server may be the one that makes their next account.
    await erase(await member('2'));
    expect((await admin('/players/team', { subject: 'coarse', team: 'Red' })).status).toBe(200);
    expect((await as(await member('3'), '/me')).body.name).toMatch(/^Player /);
  });
});

describe('moderation', () => {
  test('a finish that a ban overtakes is answered as stored, and one that is refused is not', async () => {
    const { playerId, token } = await guest('Racer');
    const [overtaken, refused] = [await open(token), await open(token)];
    const [verifier] = rig.replicas('replay-verifier');
    await verifier.kill();
    const waiting = finish(overtaken);
    await until(async () => expect(await statusOf(overtaken)).toBe('pending'));
    await admin('/players/ban', { playerId, reason });
    await verifier.start().ready();
    expect([201, 503]).toContain((await waiting).status);
    await until(async () =>
      expect(await finish(overtaken)).toMatchObject({
        status: 201,
        body: { rank: null, playerRank: null, scores: expect.any(Array) },
      }),
    );
    expectProblem(await finish(refused), 403, 'player_banned');
    expect(await statusOf(refused)).toBe('open');
  });

  test('a player’s export has neither moderators’ names nor their words', async () => {
    const { playerId, token } = await guest('Curious');
    const { runId } = (await race(token, 100)).body;
    const grounds = { actor: 'Mod Squad', reason: 'tipped off by Zed' };
    for (const act of ['approve', 'disqualify', 'reinstate', 'reverify'])
      await admin(`/runs/${runId}/${act}`, grounds);
    for (const act of ['reset-name', 'ban'])
      await admin(`/players/${act}`, { playerId, ...grounds });
    const { events } = (await as(token, '/me/export')).body;
    expect(events.map(({ type }) => type)).toEqual(
      expect.arrayContaining(['RunDisqualified', 'PlayerRenamed', 'PlayerBanned']),
    );
    expect(JSON.stringify(events)).not.toMatch(/Mod Squad|Zed/);
  });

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
    const next = await jwt({ sub: subject, jti: 'next' });
    expectProblem(await race(next, 100), 403, 'player_banned');
    expect((await as(next, '/me/runs')).body.runs).toEqual([]);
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

test('a start hides names from a claim that is not named, shows them once it is, and mends old keys', async () => {
  async function restartWith(AUTH_NAME_CLAIM) {
    await Promise.all(
      rig
        .replicas('run-ticket')
        .filter(({ pid }) => pid)
        .map((each) => each.kill()),
    );
    await rig.addReplica('run-ticket', { env: { AUTH_NAME_CLAIM } });
  }
  await race(await jwt({ sub: 'mailer', name: 'bo@example.com' }), 100);
  const { playerId } = await guest('Stored');
  // As format 2 stored them: no word of which claim gave a name, and a blank that counted in a key.
  await withClient(rig.databaseUrls.owner, (sql) =>
    sql.query(`
    ALTER TABLE run_ticket.events DISABLE TRIGGER append_only;
    UPDATE run_ticket.events SET data = data - 'nameClaim' WHERE type = 'ClaimsNoted';
    UPDATE run_ticket.aliases SET name = name || '\u2800' WHERE name = 'name:stored';
    UPDATE run_ticket.personal SET fields = fields || '{"name": "Stored\u2800", "nameKey": "stored\u2800"}'
    WHERE fields ->> 'nameKey' = 'stored'`),
  );

  await restartWith('');
  await until(async () => expect(await names()).toEqual([expect.stringMatching(/^Player /)]));
  expectProblem(await claim('Stored'), 409, 'name_taken');
  await admin('/players/erase', { playerId, reason });
  expect((await claim('Stored')).status).toBe(201);
  await restartWith('name');
  await until(async () => expect(await names()).toEqual(['bo@example.com']));
});

test('an export of 10,000 tickets needs no statistics, and outlasts a slow search', async () => {
  const { playerId, token } = await guest('Prolific');
  await open(token);
  await as(token, '/me/export');
  await withClient(rig.databaseUrls.owner, async (sql) => {
    await sql.query(`BEGIN; SELECT pg_advisory_xact_lock(7460001);
      ALTER TABLE run_ticket.events SET (autovacuum_enabled = off);
      DELETE FROM pg_statistic WHERE starelid = 'run_ticket.events'::regclass`);
    await sql.query(
      `INSERT INTO run_ticket.events (position, id, stream, version, type, at, data, metadata)
      SELECT head + n, gen_random_uuid(), 'run:' || gen_random_uuid(), 1, type, at, data, metadata
      FROM run_ticket.head() head, generate_series(1, 9999) n, run_ticket.events
      WHERE type = 'RunOpened' AND data ->> 'playerId' = $1`,
      [playerId],
    );
    await sql.query(`COMMIT; ALTER FUNCTION run_ticket.account_positions RENAME TO quick_positions;
      CREATE FUNCTION run_ticket.account_positions(text, bigint) RETURNS json LANGUAGE sql
      AS 'SELECT run_ticket.quick_positions($1, $2) FROM pg_sleep(0.7)'`);
  });
  const { events } = (await as(token, '/me/export')).body;
  expect(events.filter(({ type }) => type === 'RunOpened')).toHaveLength(10_000);
});
