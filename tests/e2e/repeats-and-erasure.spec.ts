import { execFileSync } from 'node:child_process';
import { createHmac, randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { Client } from 'pg';
import { inboxPrefix } from '#contracts';
import { Bus } from '#messaging';
import { startDialRig } from './fixtures/dial-rig';
import { collect } from './fixtures/plain-sort';
import { overviewWhen, settle } from './fixtures/settle';
import { until } from './fixtures/until';

const SECRET = 'a secret that is long enough for HS256';
const why = { reason: 'a test' };
let rig, client, admin, bus, database;

beforeAll(async () => {
  rig = await startDialRig({
    env: { AUTH_JWT_SECRET: SECRET, AUTH_NAME_CLAIM: 'name', LOG_LEVEL: 'debug' },
  });
  ({ client } = rig);
  ({ admin } = client);
  bus = new Bus(rig.natsUrlOf('gateway'), 'gateway', inboxPrefix('gateway'), console);
  database = new Client({ connectionString: rig.databaseUrls.owner });
  await Promise.all([bus.connection, database.connect()]);
});
afterAll(async () => {
  await Promise.all([bus?.close(), database?.end()]);
  await rig?.stop();
});

describe('a late copy of a request', () => {
  const head = () => bus.request('run-ticket.head', null);
  const moderation = (act) => ({
    ...{ commandId: randomUUID(), requestId: 'q', actor: 'admin', ...why },
    ...act,
  });
  const send = (command) => bus.request('run-ticket.moderate', command);

  test('to open a run gives the same ticket', async () => {
    const opening = [{ runId: randomUUID(), requestId: 'q', game: 'surge' }];
    const first = await bus.request('run-ticket.open', opening);
    const before = await head();
    expect(await bus.request('run-ticket.open', opening)).toEqual(first);
    expect(await head()).toBe(before);
  });

  test('to ban does not undo an unban, whether or not the first copy changed anything', async () => {
    const ban = { action: 'ban', player: 'late', name: 'Late' };
    const effective = moderation(ban);
    const receipt = await send(effective);
    const idle = moderation(ban);
    expect((await send(idle)).value.changed).toBe(false);
    await admin.unban('Late', why);

    expect(await send(effective)).toEqual(receipt);
    expect((await send(idle)).value.changed).toBe(false);
    expect((await rig.score('Late', 5)).status).toBe('verified');
  });

  test('to re-verify a game starts no second one', async () => {
    const command = moderation({ action: 'reverify-game', game: 'tidehook' });
    const receipt = await send(command);
    expect(await send(command)).toEqual(receipt);
    expect(await head()).toBe(receipt.value.position);
  });
});

test('a submission and its verdict are one commit, which stores what they share once', async () => {
  const { runId } = await rig.score('One', 1);
  const { rows } = await database.query(
    'SELECT type, xmin::text AS commit FROM run_ticket.events WHERE stream = $1 AND version > 1',
    [`run:${runId}`],
  );
  expect(rows.map(({ type }) => type).sort()).toEqual(['RunSubmitted', 'RunVerified']);
  expect(rows[0].commit).toBe(rows[1].commit);

  const [, submitted, verified] = (await admin.run(runId)).events;
  const { position, at, metadata } = submitted;
  const { game, rulesVersion, hash } = submitted.data;
  const about = { game, rulesVersion, hash, name: 'One', player: 'one' };
  expect(verified.data.submission).toEqual({ position, at, ...about });
  expect(verified.metadata).toEqual(metadata);
  const KEPT_APART = 'SELECT FROM run_ticket.personal WHERE position = $1';
  expect((await database.query(KEPT_APART, [verified.position])).rowCount).toBe(0);
});

test('an empty input log has a replay, and an absent one has none', async () => {
  const { runId } = await rig.score('Idle', 3);
  expect((await client.replay(runId)).log).toBe('');
  const { id } = (await admin.run(runId)).events[1];
  const { rows } = await database.query(
    'DELETE FROM run_ticket.input_logs WHERE event_id = $1 RETURNING deflated',
    [id],
  );
  await expect(admin.replay(runId)).rejects.toMatchObject({ status: 410 });
  expect((await admin.run(runId)).events[1].data).not.toHaveProperty('log');
  await database.query('INSERT INTO run_ticket.input_logs VALUES ($1, $2)', [id, rows[0].deflated]);
});

test('secret fields are in no export, and not in what the leaderboard can read of the log', async () => {
  const { token } = await client.createGuest({ name: 'Discreet' });
  const { rows } = await database.query(
    'SELECT DISTINCT key, value FROM run_ticket.personal, jsonb_each_text(secrets)',
  );
  expect(rows.map(({ key }) => key)).toContain('tokenHash');
  const shown = JSON.stringify([
    (await database.query('SELECT * FROM run_ticket.read_log(0, 100000)')).rows,
    await collect(admin.exportEvents()),
    await client.as(token).me.export(),
    rig.replicas().map((replica) => replica.logs()),
  ]);
  expect(rows.filter(({ value }) => shown.includes(value))).toEqual([]);
});

test('runs that no verifier can replay stall no re-verification, and one can be stopped', async () => {
  // The two whose verdicts will change come first, so the one that is stopped has asked for them.
  for (const score of [69, 70]) await rig.score(`stuck ${score}`, score);
  await Promise.all(Array.from({ length: 68 }, (_, n) => rig.score(`stuck ${n}`, n + 1)));
  await rig.playRun({ maxActions: 20 });
  const [verifier] = rig.replicas('replay-verifier');
  await verifier.stop();
  const withoutDial = await rig.addReplica('replay-verifier', { env: { GAME_MODULES: '' } });
  const outcomeOf = async ({ position }) => {
    const find = ({ reverifications }) => reverifications.find(({ id }) => id === position);
    return find(await overviewWhen(client, (overview) => find(overview)?.done));
  };

  const stopped = await admin.reverifyGame('dial', why);
  await overviewWhen(client, ({ backlog }) => backlog.pending > 0);
  await admin.stopReverification('dial', why);
  expect(await outcomeOf(stopped)).toMatchObject({ stopped: true, endedAt: expect.any(String) });

  rig.dial({ scores: { 70: 700 }, broken: [69] });
  const stuck = await admin.reverifyGame('dial', why);
  const { requested, waiting } = await outcomeOf(stuck);
  expect(requested).toBeGreaterThanOrEqual(70);
  expect(waiting).toBe(requested);
  expect((await outcomeOf(stopped)).waiting).toBe(0);
  expect((await admin.overview()).backlog.pending).toBeGreaterThanOrEqual(70);
  const other = await admin.reverifyGame('surge', why);
  expect(await outcomeOf(other)).toMatchObject({ requested: 1, waiting: 0, stopped: false });

  await Promise.all([withoutDial.stop(), verifier.start().ready()]);
  await settle(client);
  expect(await outcomeOf(stuck)).toMatchObject({ changed: 1, failed: 1, waiting: 0 });
  rig.dial({});
});

test('a prune leaves a game alone while it is being re-verified', async () => {
  const spare = async () =>
    (await admin.disk.prune({ olderThanDays: 0, keepTop: 0, dryRun: true })).pruned;
  for (let runs = 0; runs < 3; runs++) await rig.score('Prolific', 1);
  await rig.advanceClock(1000);
  const before = await spare();
  expect(before).toBeGreaterThanOrEqual(2);

  const [verifier] = rig.replicas('replay-verifier');
  await verifier.stop();
  const { position } = await admin.reverifyGame('dial', why);
  expect(await spare()).toBe(0);
  for (let later = 0; later < 5; later++) await admin.reverifyGame('tidehook', why);
  const ours = ({ reverifications }) => reverifications.find(({ id }) => id === position);
  await overviewWhen(client, (overview) => ours(overview).done);
  expect(await admin.stopReverification('dial', why)).toMatchObject({ stopped: true });
  await verifier.start().ready();
  expect(ours(await settle(client))).toMatchObject({ stopped: true, waiting: 0 });
  expect(await spare()).toBe(before);
});

describe('after an erasure', () => {
  const tokenOf = (claims) => {
    const part = (value) => Buffer.from(JSON.stringify(value)).toString('base64url');
    const body = `${part({ alg: 'HS256' })}.${part({ exp: 4_000_000_000, ...claims })}`;
    return `${body}.${createHmac('sha256', SECRET).update(body).digest('base64url')}`;
  };
  const play = async (player, name, score) => {
    const { runId } = await player.openRun('dial');
    return player.finish(runId, { name, log: 'log-by-quillon', durationMs: score });
  };

  /** Every line with the pattern in a dump, the log's export or a service's own log. */
  async function traces(pattern) {
    const { bin, env } = rig.postgres.programs;
    const dump = execFileSync(join(bin, 'pg_dump'), [rig.postgres.url], { env, encoding: 'utf8' });
    const events = (await collect(admin.exportEvents())).map((event) => JSON.stringify(event));
    const logs = rig.replicas().flatMap((replica) => replica.logs());
    return [...dump.split('\n'), ...events, ...logs].filter((line) => pattern.test(line));
  }

  test('nothing holds or confirms the names of a guest, a studio’s player or an anonymous one', async () => {
    const guest = await client.createGuest({ name: 'Quillon One' });
    const asGuest = client.as(guest.token);
    const asMember = client.as(tokenOf({ sub: 'quillon-subject', name: 'Quillon Two' }));
    const runs = [
      await play(asGuest, 'x', 9001),
      await play(asMember, 'x', 9002),
      await play(client, 'Quillon Three', 9003),
    ];
    const bystander = await rig.score('Bystander', 9000);
    await asGuest.me.update({ name: 'Quillon Four', country: 'SE' });
    await admin.resetName({ playerId: guest.playerId }, { reason: 'Quillon is rude' });
    await asGuest.me.update({ name: 'Quillon Five' });
    const runIds = [...runs, bystander].map(({ runId }) => runId);
    const { id } = await admin.bulk({ action: 'disqualify', runIds, reason: 'the Quillon ring' });
    await admin.undoBulk(id, { reason: 'Quillon appealed' });
    await admin.reverify(runs[2].runId, { reason: 'Quillon asked' });
    await admin.ban('Quillon Three', { reason: 'Quillon cheats' });
    await admin.ban({ subject: 'quillon-subject' }, { reason: 'Quillon cheats' });
    await settle(client);

    const submissions = await Promise.all(runs.map(({ runId }) => admin.run(runId)));
    const hashes = submissions.map(({ events }) => events[1].data.hash);
    const personal = new RegExp(['qu[il1]+on', ...hashes].join('|'), 'i');
    expect(await traces(personal)).not.toEqual([]);
    const stored = await database.query('SELECT e::text AS line FROM run_ticket.events e');
    expect(stored.rows.filter(({ line }) => personal.test(line))).toEqual([]);

    await asGuest.me.erase();
    await admin.erase({ subject: 'quillon-subject' }, { reason: 'Quillon Two wrote to us' });
    await admin.erase({ name: 'QUILLON THREE' }, { reason: 'on request' });
    expect(await traces(personal)).toEqual([]);

    const top = async () => (await client.scores({ game: 'dial' })).podium[0].id;
    expect(await top()).toBe(bystander.runId);
    for (const { runId } of runs)
      await expect(client.run(runId)).rejects.toMatchObject({ status: 404 });
    await expect(asGuest.me.get()).rejects.toMatchObject({ status: 401 });
    await admin.rebuild();
    await settle(client);
    expect(await top()).toBe(bystander.runId);
    expect(await traces(personal)).toEqual([]);

    // The names are free again, and only the subject's ban comes back with it.
    await client.createGuest({ name: 'Quillon Five' });
    expect((await play(client, 'Quillon Three', 1)).status).toBe('verified');
    const returned = client.as(tokenOf({ sub: 'quillon-subject', jti: 'next' }));
    await expect(play(returned, 'x', 1)).rejects.toMatchObject({ code: 'player_banned' });
    expect((await returned.me.get()).playerId).not.toBe(runs[1].playerId);
  });

  test('no input log is left by a lost race, a refusal, or a finish that an erasure overtakes', async () => {
    const { token } = await client.createGuest({ name: 'Racer' });
    const racer = client.as(token);
    const tickets = await Promise.all(Array.from({ length: 30 }, () => racer.openRun('dial')));
    const finish = ({ runId }, score) =>
      racer.finish(runId, { name: 'x', log: `D0${score}`, durationMs: score });
    const rivals = await Promise.allSettled([1, 2, 3, 4].map((n) => finish(tickets[0], n)));
    expect(rivals.filter(({ status }) => status === 'fulfilled')).toHaveLength(1);

    const [erasure] = await Promise.allSettled([
      racer.me.erase(),
      ...tickets.slice(1).map((ticket) => finish(ticket, 5)),
    ]);
    expect(erasure.status).toBe('fulfilled');
    await until(() => expect(racer.me.get()).rejects.toMatchObject({ status: 401 }));
    for (const { runId } of tickets)
      await expect(client.run(runId)).rejects.toMatchObject({ status: 404 });
    const ids = async (query) => (await database.query(`${query} ORDER BY 1`)).rows;
    expect(await ids('SELECT event_id AS id FROM run_ticket.input_logs')).toEqual(
      await ids(
        "SELECT id FROM run_ticket.whole_events WHERE type = 'RunSubmitted' AND NOT erased",
      ),
    );
  });

  test('a run that was waiting for its verdict is owed none, and gets none', async () => {
    const [verifier] = rig.replicas('replay-verifier');
    await verifier.stop();
    const { runId } = await rig.store('Zygomar', 7);
    await overviewWhen(client, ({ backlog }) => backlog.pending === 1);
    await admin.erase({ runId }, why);
    await overviewWhen(client, ({ backlog }) => backlog.pending === 0);

    await verifier.start().ready();
    await until(async () => expect((await admin.overview()).verifiers[0].jobs).toBeGreaterThan(0));
    await rig.score('Later', 1);
    expect(await traces(/zygomar/i)).toEqual([]);
    expect((await admin.erase({ runId }, why)).changed).toBe(false);
  });
});
