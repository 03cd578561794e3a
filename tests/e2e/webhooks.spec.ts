import { randomUUID } from 'node:crypto';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Client } from 'pg';
import { Webhook } from 'standardwebhooks';
import { LOG_LIMITS, WEBHOOK_EVENTS, WEBHOOK_LIMITS } from '#contracts';
import { GAMES } from '#games';
import { faultsAgainst } from '../../services/gateway/docs/fixtures/conformance';
import { tracesInDump } from '../../tools/faults/dump';
import { CLI, succeed } from '../../tools/stack/fixtures/commands';
import { newAuthority } from '../platforms/fixtures/certificates';
import { withJetStream } from './fixtures/broker';
import { startDialRig } from './fixtures/dial-rig';
import { collect } from './fixtures/plain-sort';
import { never, startReceiver, withStatus } from './fixtures/receiver';
import { settle } from './fixtures/settle';
import { until } from './fixtures/until';

const HOUR_MS = 3_600_000;
const why = { reason: 'a test', actor: 'mod' };
const receivers = [];
const dir = mkdtempSync(join(tmpdir(), 'replayboard-receivers-'));
let rig, admin, webhooks, owner, authority;
let best = 1000;
let now = Date.parse('2031-05-01T12:00:00Z');

beforeAll(async () => {
  authority = newAuthority({ dir });
  const env = { WEBHOOK_ALLOW_PRIVATE: 'on', NODE_EXTRA_CA_CERTS: authority.file };
  rig = await startDialRig({ replicas: { leaderboard: 2 }, env });
  ({ admin } = rig.client);
  ({ webhooks } = admin);
  await (owner = new Client(rig.postgres.url)).connect();
});
afterAll(async () => {
  await owner?.end();
  await rig?.stop();
  rmSync(dir, { recursive: true });
});
// The clock is stopped years from now, which neither retries nor signatures may go by.
beforeEach(() => rig.setClock((now += 24 * HOUR_MS)));
afterEach(async () => {
  for (const { id } of (await webhooks.list()).webhooks) await webhooks.remove(id);
  for (const receiver of receivers.splice(0)) receiver.stop();
});

const iso = (hours = 0) => new Date(now + hours * HOUR_MS).toISOString();
const idOf = ({ headers }) => headers['webhook-id'];
const leaderboards = () => rig.replicas('leaderboard').slice(0, 2);
const startAll = (replicas) => Promise.all(replicas.map((replica) => replica.start().ready()));
/** A score that no test has reached yet. */
const record = () => (best += 1000);
const expectShape = (name, value) =>
  expect(faultsAgainst({ $ref: `#/components/schemas/${name}` }, value)).toEqual([]);

async function listen(events, { host, tls, ...options } = {}) {
  const receiver = await startReceiver(host, tls);
  receivers.push(receiver);
  const hook = await webhooks.create({
    url: `${receiver.url}/${randomUUID()}`,
    events,
    ...options,
  });
  const deliveries = async () => (await webhooks.deliveries(hook.id, { limit: 100 })).deliveries;
  return Object.assign(receiver, {
    hook,
    deliveries,
    heard: (count) => until(() => expect(receiver.requests.length).toBeGreaterThanOrEqual(count)),
    shows: (list) => until(async () => expect(await deliveries()).toMatchObject(list)),
    /** Every body so far, each with its signature checked, once nothing more is on its way. */
    async messages() {
      const { head } = await admin.overview();
      const caughtUp = `
        SELECT FROM leaderboard.followers WHERE name = 'webhooks' AND position >= $2 AND NOT EXISTS (
          SELECT FROM leaderboard.deliveries WHERE webhook_id = $1 AND status = 'pending')`;
      await until(async () =>
        expect((await owner.query(caughtUp, [hook.id, head])).rowCount).toBe(1),
      );
      const verifier = new Webhook(hook.secret);
      return receiver.requests.map(({ body, headers }) => verifier.verify(body, headers));
    },
  });
}

async function play(token, opening, score) {
  const { runId } = await rig.client.as(token).openRun(opening);
  return rig.client.finish(runId, { log: '', durationMs: score });
}

describe('what is announced', () => {
  test('a new hook gets each later run once, signed, and none of the history', async () => {
    await rig.score('Earlier', record());
    const receiver = await listen(['run.verified']);
    const { runId } = await rig.score('Åsa', 7);

    expect(await receiver.messages()).toEqual([
      {
        type: 'run.verified',
        timestamp: iso(),
        data: {
          ...{ runId, game: 'dial', rulesVersion: 1, name: 'Åsa', playerId: null },
          ...{ submittedAt: iso(), score: 7, durationMs: 7, flags: [], pace: 'open' },
          result: expect.objectContaining({ moves: 0 }),
        },
      },
    ]);
    const [request] = receiver.requests;
    expect(receiver.hook.secret).toMatch(/^whsec_/);
    const { secret } = (await listen(['player.banned'])).hook;
    expect(() => new Webhook(secret).verify(request.body, request.headers)).toThrow('signature');
    await receiver.shows([
      { id: idOf(request), status: 'delivered', attempts: 1, lastStatus: 200 },
    ]);

    await Promise.all(Array.from({ length: 30 }, (_, n) => rig.score('Crowd', n + 1)));
    const messages = await receiver.messages();
    expect(messages).toHaveLength(31);
    expect(new Set(messages.map(({ data }) => data.runId)).size).toBe(31);
  });

  test('a record names the one before it, and neither moderation nor a rebuild tells anything', async () => {
    const holder = await rig.createPlayer({ name: 'Holder' });
    const old = await play(holder.token, 'dial', record());
    await holder.client.me.update({ name: 'Renamed' });
    const receiver = await listen(['record.broken', 'run.verified']);
    const modest = await rig.score('Modest', 11);
    const taker = await rig.score('Taker', record());
    const messages = await receiver.messages();
    expect(messages).toHaveLength(3);
    expect(messages.find(({ type }) => type === 'record.broken').data).toMatchObject({
      runId: taker.runId,
      score: best,
      previous: {
        runId: old.runId,
        score: best - 1000,
        name: 'Renamed',
        playerId: holder.playerId,
      },
    });

    await admin.disqualify(taker.runId, why);
    await admin.reinstate(taker.runId, why);
    await admin.reverify(taker.runId);
    rig.dial({ scores: { 11: record() } });
    await admin.reverify(modest.runId);
    await settle(rig.client);
    rig.dial({});
    expect((await rig.client.scores({ game: 'dial' })).scores[0].id).toBe(modest.runId);
    await admin.rebuild();
    await settle(rig.client);
    expect(await receiver.messages()).toEqual(messages);
  });

  test('a run that failed at first is announced when it gets a score', async () => {
    const receiver = await listen(['run.verified']);
    rig.dial({ broken: [13] });
    const { runId } = await rig.store('Unlucky', 13);
    await settle(rig.client);
    rig.dial({});
    expect(await receiver.messages()).toEqual([]);
    for (let times = 0; times < 2; times++) {
      await admin.reverify(runId);
      await settle(rig.client);
    }
    expect(await receiver.messages()).toMatchObject([{ data: { runId, score: 13 } }]);
  });

  test('a flag is announced, whether it comes with the verdict or later', async () => {
    const receiver = await listen(['run.flagged']);
    const { runId } = await rig.client.openRun('dial');
    await rig.client.finish(runId, { name: 'Drift', log: '', durationMs: 5, expectedScore: 6 });
    await receiver.heard(1);
    const { log, durationMs } = GAMES[0].bots[0].play(7, { maxActions: 300 });
    const original = await rig.playRun({ name: 'Author', seed: 7, play: { log, durationMs } });
    const copy = await rig.playRun({ name: 'Copier', seed: 7, play: { log, durationMs } });

    const flagOf = (data) => ({ type: 'run.flagged', data: expect.objectContaining(data) });
    await until(async () =>
      expect((await receiver.messages()).map(({ type, data }) => ({ type, data }))).toEqual(
        expect.arrayContaining([
          flagOf({ runId, name: 'Drift', flags: ['desync'] }),
          flagOf({ runId: copy.runId, flags: ['copied'], copiedFrom: original.runId }),
        ]),
      ),
    );
  });

  test('a round is announced as it opens, ends and is amended, to the hooks of its game', async () => {
    const receiver = await listen(
      WEBHOOK_EVENTS.filter((type) => type.startsWith('competition')),
      { game: 'dial' },
    );
    const other = await listen(WEBHOOK_EVENTS, { game: 'tidehook' });
    const terms = { slug: 'cup', name: 'The Cup', game: 'dial', seed: 'shared' };
    const { seedCommitment } = await admin.competitions.create({
      ...terms,
      opensAt: iso(),
      closesAt: iso(1),
    });
    const [ann, bo] = await Promise.all(['Ann', 'Bo'].map((name) => rig.createPlayer({ name })));
    const first = await play(ann.token, { competition: 'cup' }, 30);
    const second = await play(bo.token, { competition: 'cup' }, 20);
    await rig.advanceClock(2 * HOUR_MS);
    await receiver.heard(2);
    await admin.ban({ playerId: ann.playerId }, why);
    await receiver.heard(3);

    const round = {
      ...{ competition: 'cup', round: 1, name: 'The Cup', game: 'dial', rulesVersion: 1 },
      ...{ opensAt: iso(), closesAt: iso(1) },
    };
    const annRow = { runId: first.runId, score: 30, name: 'Ann', playerId: ann.playerId };
    const boRow = { runId: second.runId, score: 20, name: 'Bo', playerId: bo.playerId };
    const { standings } = await rig.client.competition('cup');
    const declared = (n, ...rows) => ({
      ...{ ...round, total: rows.length, digest: standings[n].digest },
      top: rows.map((row, place) => ({ rank: place + 1, ...row })),
    });
    const messages = await receiver.messages();
    expect(messages).toHaveLength(3);
    expect(Object.fromEntries(messages.map(({ type, data }) => [type, data]))).toEqual({
      'competition.opened': { ...round, seed: 'shared', seedCommitment },
      'competition.final': declared(0, annRow, boRow),
      'competition.amended': declared(1, boRow),
    });
    expect(await other.messages()).toMatchObject([
      { type: 'player.banned', data: { name: 'Ann', playerId: ann.playerId, ...why } },
    ]);
  });

  test('Discord gets a sentence in which a name does nothing', async () => {
    const receiver = await listen(['run.verified'], { format: 'discord' });
    await rig.score('@everyone *hi*', 9);
    expect(await receiver.messages()).toMatchObject([
      {
        content: '\\@\u200beveryone \\*hi\\* scored 9 in dial.',
        allowed_mentions: { parse: [] },
      },
    ]);
  });

  test('a Discord message that is tried again names nobody who has been banned since', async () => {
    const receiver = await listen(['record.broken'], { format: 'discord' });
    receiver.answer = withStatus(500);
    await rig.score('Rude', record());
    await rig.score('Polite', record());
    await receiver.shows([{ lastStatus: 500 }, { lastStatus: 500 }]);
    await admin.ban('Rude', why);

    receiver.answer = withStatus(204);
    receiver.requests.length = 0;
    await owner.query(
      "UPDATE leaderboard.deliveries SET next_attempt_at = now() WHERE status = 'pending' AND claim IS NULL",
    );
    expect((await receiver.messages()).map(({ content }) => content)).toEqual([
      `New record in dial: Polite scored ${best}, beating ${best - 1000} by a removed player.`,
    ]);
  });

  test('a run that gets its first score after a failure can break a record', async () => {
    const receiver = await listen(['record.broken']);
    rig.dial({ broken: [record()] });
    const { runId } = await rig.store('Late', best);
    await settle(rig.client);
    rig.dial({});
    await admin.reverify(runId);
    expect(await receiver.messages()).toMatchObject([{ data: { runId, score: best } }]);
  });

  test('an erasure lists its runs, however often they were verified again', async () => {
    const receiver = await listen(['player.erased']);
    const runs = await Promise.all(Array.from({ length: 250 }, () => rig.score('Veteran', 1)));
    for (let asked = 0; asked < LOG_LIMITS.pageEvents; asked += runs.length) {
      await admin.reverifyGame('dial', why);
      await settle(rig.client);
    }
    await admin.erase('Veteran', why);
    const [{ data }] = await receiver.messages();
    expect(data.runIds.toSorted()).toEqual(runs.map(({ runId }) => runId).sort());
  });
});

describe('delivery', () => {
  test('HTTPS reaches a receiver only if its certificate is trusted, and is for its name', async () => {
    const over = (issuer, subject, names) => {
      const files = issuer.issue(subject, names);
      const tls = { cert: readFileSync(files.cert), key: readFileSync(files.key) };
      return listen(['run.verified'], { tls });
    };
    const sound = await over(authority, 'sound', 'IP:127.0.0.1');
    const misnamed = await over(authority, 'misnamed', 'DNS:receiver.invalid');
    const unknown = await over(newAuthority({ dir }, 'stranger'), 'unknown', 'IP:127.0.0.1');
    const { runId } = await rig.score('Secure', 1);

    expect(await sound.messages()).toMatchObject([{ data: { runId } }]);
    await misnamed.shows([{ lastError: expect.stringContaining('ALTNAME_INVALID') }]);
    await unknown.shows([{ lastError: expect.stringContaining('UNABLE_TO_VERIFY') }]);
    expect([...misnamed.requests, ...unknown.requests]).toEqual([]);
  });

  test.each([
    [410, 'json'],
    [404, 'discord'],
  ])('a %d disables a %s hook, until an admin sends something', async (status, format) => {
    const receiver = await listen(['run.verified'], { format });
    const witness = await listen(['run.verified']);
    const disabled = async () =>
      (await webhooks.list()).webhooks.map(({ disabledAt }) => disabledAt !== null);
    receiver.answer = withStatus(status);
    await rig.score('Gone', 1);
    await receiver.shows([{ status: 'failed', attempts: 1, lastStatus: status }]);
    await rig.score('Meanwhile', 2);
    await witness.messages();
    await expect(webhooks.resend(receiver.hook.id, randomUUID())).rejects.toMatchObject({
      status: 404,
    });
    expect(await disabled()).toEqual([true, false]);

    receiver.answer = withStatus(200);
    await webhooks.test(receiver.hook.id);
    await rig.score('Back', 3);
    expect(await receiver.messages()).toHaveLength(3);
    expect(JSON.stringify(receiver.requests)).not.toContain('Meanwhile');
    expect(await disabled()).toEqual([false, false]);
  });

  test('a 404 from any other receiver is tried again', async () => {
    const receiver = await listen(['player.banned']);
    receiver.answer = withStatus(404);
    await webhooks.test(receiver.hook.id);
    await receiver.shows([{ status: 'pending', lastStatus: 404 }]);
  });

  test('Discord gets one request at a time, and none once its rate limit is used up', async () => {
    const receiver = await listen(['run.verified'], { format: 'discord' });
    const witness = await listen(['run.verified']);
    const held = [];
    receiver.answer = (response) => held.push(response);
    const answer = async (remaining) => {
      const response = await until(() => held.shift() ?? Promise.reject(new Error('no request')));
      withStatus(204, { 'x-ratelimit-remaining': remaining, 'x-ratelimit-reset-after': '3600.5' })(
        response,
      );
    };
    for (let score = 1; score <= 3; score++) await rig.score('Burst', score);
    await witness.messages();
    await answer('1');
    await answer('0');
    await receiver.shows([{ attempts: 0 }, { status: 'delivered' }, { status: 'delivered' }]);

    await webhooks.test(receiver.hook.id);
    await rig.score('Burst', 4);
    await witness.messages();
    await receiver.shows([0, 0, 0, 1, 1].map((attempts) => ({ attempts })));
  });

  test('after a rotation the old secrets sign too, for a day', async () => {
    const receiver = await listen(['player.banned']);
    const { id } = receiver.hook;
    const secrets = [receiver.hook, await webhooks.rotate(id), await webhooks.rotate(id)].map(
      ({ secret }) => secret,
    );
    async function signers() {
      receiver.requests.length = 0;
      await webhooks.test(id);
      await receiver.heard(1);
      const [{ body, headers }] = receiver.requests;
      const checks = secrets.map(async (secret) => new Webhook(secret).verify(body, headers));
      return (await Promise.allSettled(checks)).map(({ status }) => status === 'fulfilled');
    }
    expect(await signers()).toEqual([true, true, true]);
    await rig.setClock((now += 24 * HOUR_MS));
    expect(await signers()).toEqual([false, false, true]);
  });

  test('a failure is retried within ten seconds, with the same id and the name of that time', async () => {
    const receiver = await listen(['run.verified']);
    const player = await rig.createPlayer({ name: 'Before' });
    let refuse;
    receiver.answer = (response) => (refuse = () => withStatus(500)(response));
    await play(player.token, 'dial', 3);
    await receiver.heard(1);
    await player.client.me.update({ name: 'After' });
    receiver.answer = withStatus(204);
    refuse();
    await receiver.shows([{ status: 'pending', lastStatus: 500 }]);
    const [{ nextAttemptAt }] = await receiver.deliveries();
    expect(Date.parse(nextAttemptAt) - Date.now()).toBeLessThan(10_000 - WEBHOOK_LIMITS.dueMs);

    expect((await receiver.messages()).map(({ data }) => data.name)).toEqual(['Before', 'After']);
    expect(idOf(receiver.requests[1])).toBe(idOf(receiver.requests[0]));
    await receiver.shows([{ attempts: 2, lastStatus: 204, lastError: null, nextAttemptAt: null }]);
  });

  test.each([
    ['seconds', () => '3600'],
    ['a date', () => new Date(Date.now() + HOUR_MS).toUTCString()],
  ])('a Retry-After in %s rests the whole hook, until an admin sends something', async (_, at) => {
    const receiver = await listen(['run.verified']);
    const witness = await listen(['run.verified']);
    receiver.answer = withStatus(429, { 'retry-after': at() });
    await rig.score('Busy', 1);
    await receiver.shows([{ lastStatus: 429 }]);
    const [{ id, nextAttemptAt }] = await receiver.deliveries();
    expect((Date.parse(nextAttemptAt) - Date.now()) / HOUR_MS).toBeCloseTo(1, 1);

    await rig.score('Busy', 2);
    await witness.messages();
    await receiver.shows([{ attempts: 0 }, { attempts: 1 }]);
    receiver.answer = withStatus(200);
    await webhooks.resend(receiver.hook.id, id);
    expect(await receiver.messages()).toHaveLength(3);
  });

  test('a delivery is given up after its last retry, and can be sent again', async () => {
    const receiver = await listen(['player.banned']);
    receiver.answer = withStatus(302, { location: `${receiver.url}/elsewhere` });
    const { id } = await webhooks.test(receiver.hook.id);
    const hurry = `
      UPDATE leaderboard.deliveries SET failures = $2, next_attempt_at = now()
      WHERE id = $1 AND claim IS NULL AND attempts > 0`;
    await until(async () =>
      expect((await owner.query(hurry, [id, WEBHOOK_LIMITS.retryPausesS.length])).rowCount).toBe(1),
    );
    await receiver.shows([{ status: 'failed', lastStatus: 302, nextAttemptAt: null }]);

    receiver.answer = withStatus(200);
    expect(await webhooks.resend(receiver.hook.id, id)).toMatchObject({ id, status: 'pending' });
    await receiver.shows([{ status: 'delivered' }]);
    expect(new Set(receiver.requests.map(idOf))).toEqual(new Set([id]));
    expect(receiver.requests.map(({ path }) => path)).not.toContain('/elsewhere');
  });

  test('a receiver that hangs holds up neither finishes nor another hook', async () => {
    const stuck = await listen(['run.verified']);
    const sound = await listen(['run.verified']);
    stuck.answer = never;
    await Promise.all(Array.from({ length: 40 }, (_, n) => rig.score('Rush', n + 1)));
    expect(await sound.messages()).toHaveLength(40);
    // Had the other hook waited its turn, all of these would have been tried by now.
    expect(stuck.requests.length).toBeGreaterThan(0);
    expect((await stuck.deliveries()).map(({ attempts }) => attempts)).toContain(0);
  });

  test('a replica that stops hands back what it holds, as no failure of the receiver', async () => {
    const receiver = await listen(['player.banned']);
    receiver.answer = never;
    const { id } = await webhooks.test(receiver.hook.id);
    await receiver.heard(1);
    await Promise.all(leaderboards().map((replica) => replica.stop()));
    receiver.answer = withStatus(200);
    const { rows } = await owner
      .query('SELECT * FROM leaderboard.deliveries WHERE id = $1', [id])
      .finally(() => startAll(leaderboards()));
    expect(rows).toMatchObject([{ status: 'pending', claim: null, failures: 0 }]);
    await receiver.shows([{ id, status: 'delivered' }]);
  });

  test('a crash loses neither what was in flight nor what happens meanwhile, and old rows go', async () => {
    const receiver = await listen(['run.verified']);
    const old = await listen(['player.banned']);
    const [aged, kept] = [await webhooks.test(old.hook.id), await webhooks.test(old.hook.id)];
    await old.messages();
    const age =
      "UPDATE leaderboard.deliveries SET queued_at = now() - interval '8 days' WHERE id = $1";
    await owner.query(age, [aged.id]);

    receiver.answer = never;
    const inFlight = await rig.score('In flight', 1);
    await receiver.heard(1);
    await Promise.all(leaderboards().map((replica) => replica.kill()));
    receiver.answer = withStatus(200);
    const endLease = `
      UPDATE leaderboard.deliveries SET next_attempt_at = next_attempt_at - $1 * interval '1 ms'
      WHERE claim IS NOT NULL`;
    await owner.query(endLease, [WEBHOOK_LIMITS.leaseMs]);
    const meanwhile = await rig.store('Meanwhile', 2).finally(() => startAll(leaderboards()));
    await settle(rig.client);

    const runIds = (await receiver.messages()).map(({ data }) => data.runId);
    expect(runIds.toSorted()).toEqual([inFlight.runId, inFlight.runId, meanwhile.runId].sort());
    expect(idOf(receiver.requests[runIds.lastIndexOf(inFlight.runId)])).toBe(
      idOf(receiver.requests[0]),
    );
    await old.shows([{ id: kept.id }]);
  });
});

describe('what is kept to itself', () => {
  test('an erasure drops what was unsent, is announced, and leaves no trace', async () => {
    const name = 'Forgettable';
    const receiver = await listen(['run.verified']);
    const records = await listen(['record.broken']);
    const erasures = await listen(['player.erased']);
    receiver.answer = (response, { body }) =>
      response.writeHead(503, name, { 'retry-after': '3600' }).end(body);
    const { runId } = await rig.score(name, record());
    await receiver.shows([{ lastStatus: 503 }]);
    await rig.score('Successor', record());
    expect(await records.messages()).toContainEqual(
      expect.objectContaining({
        data: expect.objectContaining({ previous: expect.objectContaining({ name }) }),
      }),
    );

    await admin.erase(name, why);
    expect(await erasures.messages()).toMatchObject([
      { type: 'player.erased', data: { playerId: null, runIds: [runId] } },
    ]);
    expect(await tracesInDump(rig.postgres, [name, name.toLowerCase(), runId])).toEqual([runId]);

    receiver.answer = withStatus(200);
    for (const each of [receiver, records]) {
      each.requests.length = 0;
      for (const { id } of await each.deliveries()) await webhooks.resend(each.hook.id, id);
      const messages = await each.messages();
      expect(messages.at(-1).data.name).toBe('Successor');
      expect(JSON.stringify(messages)).not.toContain(name);
      expect(await each.deliveries()).toHaveLength(1);
    }
    expect((await records.messages())[0].data.previous).toMatchObject({ runId, name: null });
  });

  test('neither a secret nor a URL reaches the log’s export or a service’s log', async () => {
    const receiver = await listen(['run.verified'], { format: 'discord' });
    receiver.answer = (response) => response.destroy();
    await rig.score('Quiet', 1);
    await receiver.shows([{ lastError: 'The connection was closed without a reply' }]);
    const { url, secret } = receiver.hook;
    const mistyped = webhooks.create({ url: url.slice(1), events: ['run.verified'] });
    await expect(mistyped).rejects.toMatchObject({ status: 400 });

    const logs = rig.replicas().flatMap((replica) => replica.logs());
    const written = JSON.stringify([logs, await collect(admin.exportEvents())]);
    expect(written).toContain('POST /api/admin/webhooks');
    expect(written).not.toContain(new URL(url).pathname);
    expect(written + JSON.stringify(await webhooks.list())).not.toContain(secret.slice(6));
  });

  test('without WEBHOOK_ALLOW_PRIVATE, loopback is refused at creation and at connection', async () => {
    const hosts = ['127.0.0.1', 'localhost'];
    const made = await Promise.all(hosts.map((host) => listen(['player.banned'], { host })));
    const lenient = leaderboards();
    await Promise.all(lenient.map((replica) => replica.stop()));
    const strict = await rig.addReplica('leaderboard', { env: { WEBHOOK_ALLOW_PRIVATE: 'off' } });
    try {
      const cause = expect.stringContaining('WEBHOOK_ALLOW_PRIVATE=on');
      for (const receiver of made) {
        await expect(
          webhooks.create({ url: receiver.url, events: ['run.verified'] }),
        ).rejects.toMatchObject({ status: 400, message: cause });
        await webhooks.test(receiver.hook.id);
        await receiver.shows([{ status: 'pending', lastStatus: null, lastError: cause }]);
        expect(receiver.connections).toBe(0);
      }
    } finally {
      await strict.stop();
      await startAll(lenient);
    }
  });
});

describe('the admin’s routes', () => {
  test('a wrong hook is refused by the name of its field, and so is one too many', async () => {
    const { url, events } = (await listen(['player.banned'])).hook;
    for (const [change, cause] of [
      [{ url: undefined }, /url is required/],
      [{ url: url.replace('http', 'ftp') }, /url must be a URL/],
      [{ url: url + 'a'.repeat(2000) }, /url must be a URL/],
      [{ events: [] }, /events must name/],
      [{ events: ['run.opened'] }, /events must be .* run\.verified/],
      [{ format: 'slack' }, /format must be/],
      [{ game: 'chess' }, /no game "chess"/],
    ]) {
      await expect(webhooks.create({ url, events, ...change })).rejects.toThrow(cause);
    }
    const racing = Array.from({ length: 2 * WEBHOOK_LIMITS.hooks }, () =>
      webhooks.create({ url, events }).then(
        () => 201,
        ({ status }) => status,
      ),
    );
    expect(new Set(await Promise.all(racing))).toEqual(new Set([201, 409]));
    expect((await webhooks.list()).webhooks).toHaveLength(WEBHOOK_LIMITS.hooks);
  });

  test('a repeat, at once or later, gets the first answer and does nothing', async () => {
    const receiver = await listen(['player.banned']);
    const once = { idempotencyKey: randomUUID() };
    const done = [];
    async function twice(act) {
      const [first, second] = await Promise.all([act(), act()]);
      expect(second).toEqual(first);
      done.push([act, first]);
      return first;
    }
    async function repeatAll() {
      for (const [act, first] of done) expect(await act()).toEqual(first);
    }
    const asked = { url: `${receiver.url}/once`, events: ['player.banned'] };
    const { id } = await twice(() => webhooks.create(asked, once));
    const { secret } = await twice(() => webhooks.rotate(id, once));
    const delivery = await twice(() => webhooks.test(id, once));
    const delivered = (attempts) =>
      until(async () =>
        expect((await webhooks.deliveries(id)).deliveries).toMatchObject([
          { status: 'delivered', attempts },
        ]),
      );
    await delivered(1);
    await twice(() => webhooks.resend(id, delivery.id, once));
    await delivered(2);
    await repeatAll();
    expect((await webhooks.deliveries(id)).deliveries).toMatchObject([
      { status: 'delivered', attempts: 2 },
    ]);
    const { body, headers } = receiver.requests[1];
    expect(new Webhook(secret).verify(body, headers).type).toBe('webhook.test');
    expect(headers['webhook-signature'].split(' ')).toHaveLength(2);

    // Either may come too late to see more of the URL than its origin.
    const remove = async () => {
      const hook = await webhooks.remove(id, once);
      return { ...hook, url: new URL(hook.url).origin };
    };
    // After a removal, only the repeats that showed no secret can be answered as before.
    done.splice(0, 2);
    await twice(remove);
    await repeatAll();
    expect((await webhooks.list()).webhooks).toMatchObject([{ id: receiver.hook.id }]);
  });

  test('a removal deletes its hook’s URL and secrets, and leaves the other hooks’', async () => {
    const receiver = await listen(['player.banned']);
    const once = { idempotencyKey: randomUUID() };
    const asked = { url: `${receiver.url}/${randomUUID()}`, events: ['player.banned'] };
    const { secret, ...hook } = await webhooks.create(asked, once);
    const rotated = await webhooks.rotate(hook.id, once);
    const kept = receiver.hook.secret;
    const traces = [asked.url, secret, rotated.secret, kept];
    expect(await tracesInDump(rig.postgres, traces)).toHaveLength(4);

    expect(await webhooks.remove(hook.id, once)).toEqual(hook);
    expect(await tracesInDump(rig.postgres, traces)).toEqual([kept]);
    expect(await webhooks.remove(hook.id, once)).toEqual({ ...hook, url: receiver.url });
    await expect(webhooks.create(asked, once)).rejects.toMatchObject({ status: 404 });
    await expect(webhooks.rotate(hook.id, once)).rejects.toMatchObject({ status: 404 });
    expect((await webhooks.list()).webhooks).toMatchObject([{ id: receiver.hook.id }]);
  });

  test('so does that of a rebuild, and of a stop that found none', async () => {
    const once = { idempotencyKey: randomUUID() };
    await settle(rig.client);
    expect(await admin.stopRebuild(once)).toEqual({ stopped: false });
    const [first, second] = await Promise.all([admin.rebuild(once), admin.rebuild(once)]);
    expect(await admin.stopRebuild(once)).toEqual({ stopped: false });
    await settle(rig.client);
    expect([second, await admin.rebuild(once)]).toEqual([first, first]);
    expect(await admin.stopRebuild()).toEqual({ stopped: false });
  });

  test('hooks and tests are made once for a key, listed, paged and removed', async () => {
    const receiver = await listen(['player.banned']);
    const { secret, ...first } = receiver.hook;
    const once = { idempotencyKey: randomUUID() };
    const asked = { url: ` ${receiver.url}/b\n`, events: ['run.flagged', 'run.flagged'] };
    const second = await webhooks.create(asked, once);
    expect(second).toMatchObject({ url: `${receiver.url}/b`, events: ['run.flagged'], game: null });
    expect(await webhooks.create(asked, once)).toEqual(second);
    expect(await webhooks.list()).toEqual({ webhooks: [first, { ...second, secret: undefined }] });

    const tests = [];
    for (const options of [once, once, {}, {}])
      tests.unshift(await webhooks.test(first.id, options));
    const message = { type: 'webhook.test', data: { webhookId: first.id } };
    expect(await receiver.messages()).toMatchObject([message, message, message]);
    const page = await webhooks.deliveries(first.id, { limit: 2 });
    expect(page.deliveries.map(({ id }) => id)).toEqual([tests[0].id, tests[1].id]);
    expect(await webhooks.deliveries(first.id, { before: page.nextBefore })).toMatchObject({
      deliveries: [{ id: tests[2].id }],
      nextBefore: null,
    });
    expectShape('CreatedWebhook', second);
    expectShape('WebhookDeliveryPage', page);

    await expect(webhooks.resend(second.id, tests[0].id)).rejects.toMatchObject({ status: 404 });
    const pile = `
      INSERT INTO leaderboard.deliveries (id, webhook_id, type)
      SELECT gen_random_uuid(), $1, 'webhook.test' FROM generate_series(0, $2)`;
    expect(await webhooks.remove(first.id)).toEqual(first);
    await owner.query(pile, [first.id, WEBHOOK_LIMITS.rowsPerDelete]);
    const owed = "SELECT FROM leaderboard.deliveries WHERE webhook_id = $1 AND status = 'pending'";
    await until(async () => expect((await owner.query(owed, [first.id])).rowCount).toBe(0));
    for (const id of [first.id, 'nonsense']) {
      for (const call of ['remove', 'test', 'deliveries'])
        await expect(webhooks[call](id)).rejects.toMatchObject({ status: 404 });
    }
  });

  test('the command line does all of it', async () => {
    const env = { REPLAYBOARD_URL: rig.url, ADMIN_TOKEN: rig.adminToken };
    const cli = (...args) =>
      succeed(process.execPath, [CLI, 'admin', 'webhooks', ...args], { env });
    const receiver = await startReceiver();
    receivers.push(receiver);
    const made = await cli(
      'create',
      `${receiver.url}/token`,
      '--events',
      'run.flagged, player.banned',
    );
    const [, id, secret] = /webhook (\S+)\..*\n(whsec_\S+)/.exec(made);
    expect(await cli('list')).toMatch(/ 127\.0\.0\.1:\d+ +run\.flagged,player\.banned\n/);

    const delivery = JSON.parse(await cli('test', id, '--json'));
    await until(async () =>
      expect(await cli('deliveries', id)).toMatch(/webhook\.test +delivered/),
    );
    await cli('resend', id, delivery.id);
    await until(() => expect(receiver.requests.map(idOf)).toEqual([delivery.id, delivery.id]));
    const { body, headers } = receiver.requests[1];
    expect(new Webhook(secret).verify(body, headers).type).toBe('webhook.test');
    expect(await cli('rotate', id)).toMatch(/\nwhsec_\S+/);
    await cli('remove', id);
    expect(await webhooks.list()).toEqual({ webhooks: [] });
  });
});

test('with the leaderboard’s schema and every stream of NATS dropped, all but deliveries comes back', async () => {
  const receiver = await listen(['run.verified']);
  const { secret } = await webhooks.rotate(receiver.hook.id);
  await rig.score('Before', record());
  await receiver.heard(1);
  const shown = async () => {
    const { scores, podium, total } = await rig.client.scores({ game: 'dial', limit: 100 });
    return [
      scores,
      podium,
      total,
      await webhooks.list(),
      await admin.runs({ limit: 100 }),
      await admin.review(),
    ];
  };
  await settle(rig.client);
  const before = await shown();

  const services = [...leaderboards(), ...rig.replicas('run-ticket')];
  await Promise.all(services.map((replica) => replica.stop()));
  await owner.query('DROP SCHEMA leaderboard CASCADE');
  await withJetStream(rig, async ({ streams }) => {
    for (const name of await streams.names().next()) await streams.delete(name);
  });
  await rig.migrate();
  await startAll(services);
  await settle(rig.client);

  expect(await shown()).toEqual(before);
  expect(await receiver.deliveries()).toEqual([]);
  const { runId } = await rig.score('After', 1);
  receiver.hook.secret = secret;
  receiver.requests.shift();
  expect(await receiver.messages()).toMatchObject([{ data: { runId } }]);
});
