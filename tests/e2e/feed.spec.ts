import { DiagnosticSeverity, Parser } from '@asyncapi/parser';
import { AckPolicy, jetstream, jetstreamManager } from '@nats-io/jetstream';
import Ajv from 'ajv';
import addFormats from 'ajv-formats';
import { createClient } from '#client';
import { ERASURE_LIMITS, FEED_STREAM, FEED_TYPES, WEBHOOK_EVENTS } from '#contracts';
import { Bus } from '#messaging';
import { Mirror } from '../../examples/mirror.mts';
import { servedEvents } from '../../tools/harness/feed';
import { CLI, succeed } from '../../tools/stack/fixtures/commands';
import { withNats } from './fixtures/broker';
import { startDialRig } from './fixtures/dial-rig';
import { streamIsWhole } from './fixtures/feed';
import { call, expectProblem } from './fixtures/gateway-calls';
import { collect, pagedRows } from './fixtures/plain-sort';
import { startReceiver } from './fixtures/receiver';
import { settle } from './fixtures/settle';
import { until } from './fixtures/until';

const { stream } = FEED_STREAM;
const VIEWER = 'a-viewer-token-0123456789';
const HOUR_MS = 3_600_000;
const why = { reason: 'Classified grounds', actor: 'Moderatrix' };
let rig, client, admin, viewer, receiver;

beforeAll(async () => {
  const env = {
    ADMIN_TOKENS: `reader:viewer:${VIEWER}`,
    AUTH_JWT_SECRET: 'a-secret-of-the-studio',
    WEBHOOK_ALLOW_PRIVATE: 'on',
  };
  [rig, receiver] = await Promise.all([
    startDialRig({ replicas: { leaderboard: 2 }, env }),
    startReceiver(),
  ]);
  ({ client } = rig);
  ({ admin } = client);
  viewer = createClient(rig.url, { adminToken: VIEWER });
});
afterAll(async () => {
  receiver?.stop();
  await rig?.stop();
});

const head = async () => (await admin.overview()).head;
/** The type and data of each event that some acts cause. */
async function eventsOf(acts) {
  const after = await head();
  await acts();
  return (await servedEvents(viewer, after)).map(({ type, data }) => ({ type, ...data }));
}
const withStreams = (use) =>
  withNats(rig.natsUrlOf('feed-admin'), async (nats) =>
    use((await jetstreamManager(nats)).streams),
  );
const get = (path) => call(rig.url + path, { headers: { authorization: `Bearer ${VIEWER}` } });

async function play(player, opening, score) {
  const { runId } = await player.client.openRun(opening);
  return client.finish(runId, { log: '', durationMs: score });
}

test('every type is told, as the AsyncAPI document says, and only webhooks have anyone’s text', async () => {
  await admin.webhooks.create({ url: receiver.url, events: WEBHOOK_EVENTS });
  const opensAt = Date.now();
  await rig.setClock(opensAt);
  const [opens, closes] = [0, HOUR_MS].map((ms) => new Date(opensAt + ms).toISOString());
  await admin.competitions.create({
    slug: 'cup',
    name: 'Grand Title',
    game: 'dial',
    seed: 'shared',
    opensAt: opens,
    closesAt: closes,
  });
  const studios = await rig.createPlayer({ subject: 'subject-of-wilhelmina', name: 'Wilhelmina' });
  const guest = await rig.createPlayer({ name: 'Bartholomew' });
  const [winning, second] = [
    await play(studios, { competition: 'cup' }, 30),
    await play(guest, { competition: 'cup' }, 20),
  ];
  const unused = await guest.client.openRun({ competition: 'cup' });
  await rig.score('Xenophon', 10);
  const { runId } = await client.openRun('dial');
  await client.finish(runId, { name: 'Xenophon', log: '', durationMs: 11, expectedScore: 1 });
  await guest.client.me.update({ name: 'Bartimaeus' });
  await admin.disqualify(runId, why);
  await admin.reinstate(runId, why);
  rig.dial({ scores: { 11: 12 } });
  await admin.reverify(runId);
  rig.dial({});
  await admin.ban('Xenophon', why);
  await admin.unban('Xenophon', why);
  await rig.advanceClock(2 * HOUR_MS);
  await admin.feed.page({ types: ['competition.final'], wait: 30 });
  await admin.disqualify(winning.runId, why);
  await admin.feed.page({ types: ['competition.amended'], wait: 30 });
  const posted = () => receiver.requests.map(({ body }) => JSON.parse(body));
  const missing = () =>
    WEBHOOK_EVENTS.filter((type) => !posted().some((each) => each.type === type));
  await until(() => expect(missing()).toEqual(['player.erased']));
  const before = await servedEvents(viewer);
  await admin.erase('Xenophon', why);
  await admin.erase({ playerId: guest.playerId }, why);
  await until(() => expect(missing()).toEqual([]));
  await admin.webhooks.remove((await admin.webhooks.list()).webhooks[0].id);

  const events = await servedEvents(viewer);
  expect(events.slice(0, before.length)).toEqual(before);
  expect(new Set(events.map(({ type }) => type))).toEqual(new Set(FEED_TYPES));
  expect(new Set(events.map(({ id }) => id)).size).toBe(events.length);
  const secrets = `wilhelmina|barth|barti|xenophon|classified|moderatrix|grand title|${unused.runId}|\\b${unused.seed}\\b`;
  expect(JSON.stringify(events)).not.toMatch(new RegExp(secrets, 'i'));
  expect(events.find(({ data }) => data.runId === second.runId).data).toMatchObject({
    ...{ competition: 'cup', round: 1, listed: false, placed: true },
    ...{ playerKey: guest.playerId, playerId: guest.playerId },
  });
  expect(events.find(({ type }) => type === 'competition.final').data.top).toMatchObject([
    { rank: 1, runId: winning.runId, score: 30, playerId: studios.playerId },
    { rank: 2, runId: second.runId, score: 20, playerId: guest.playerId },
  ]);
  expect(Object.fromEntries(posted().map(({ type, data }) => [type, data]))).toMatchObject({
    'run.rescored': { runId, name: 'Xenophon', score: 12, previousScore: 11 },
    'run.reinstated': { runId, name: 'Xenophon', ...why },
    'player.unbanned': { name: 'Xenophon', playerId: null, ...why },
    'player.renamed': { name: 'Bartimaeus', playerId: guest.playerId },
  });
  await streamIsWhole(rig);

  const { document, diagnostics } = await new Parser().parse(
    (await call(`${rig.url}/api/asyncapi.json`)).body,
  );
  expect(diagnostics.filter(({ severity }) => severity <= DiagnosticSeverity.Warning)).toEqual([]);
  // Closed here only, so that a field which the document lacks is a fault.
  const closed = (_, value) =>
    value?.properties ? { additionalProperties: false, ...value } : value;
  const ajv = addFormats(new Ajv({ strict: false }));
  const faultsOf = (address, body) => {
    const messages = document
      .channels()
      .find((each) => each.address() === address)
      .messages();
    const payload = messages
      .find((each) => each.name() === body.type)
      .payload()
      .json();
    return ajv.validate(JSON.parse(JSON.stringify(payload, closed)), body)
      ? []
      : [body, ajv.errors];
  };
  expect(events.flatMap((event) => faultsOf(`replayboard.feed.${event.type}`, event))).toEqual([]);
  expect(posted().flatMap((message) => faultsOf(null, message))).toEqual([]);
});

test('an anonymous player has one key in any spelling, which their name does not give back after an erasure', async () => {
  const events = await eventsOf(async () => {
    await admin.ban('Ann', why);
    await admin.unban('ann', why);
    await rig.score('ANN', 5);
    await rig.score('Bo', 5);
    await admin.erase('Ann', why);
    await rig.score('Ann', 5);
    const { runId } = await rig.score(undefined, 5);
    await admin.erase({ runId }, why);
  });
  const keys = events.map(({ playerKey }) => playerKey);
  expect(keys.map((key) => keys.indexOf(key))).toEqual([0, 0, 0, 3, 0, 5, 6, 7]);
  expect(events.at(-1)).toEqual({
    type: 'player.erased',
    playerKey: null,
    playerId: null,
    runIds: [events.at(-2).runId],
  });
});

test('an event says whether its run is listed, whatever came before it', async () => {
  const [verifier] = rig.replicas('replay-verifier');
  await verifier.stop();
  const [struck, banned] = [await rig.store('Struck', 41), await rig.store('Barred', 42)];
  await admin.disqualify(struck.runId, why);
  await admin.ban('Barred', why);
  const late = await eventsOf(async () => {
    await verifier.start().ready();
    await settle(client);
  });
  expect(late).toMatchObject(Array(2).fill({ type: 'run.verified', listed: false }));

  const events = await eventsOf(async () => {
    await admin.reinstate(struck.runId, why);
    await admin.disqualify(banned.runId, why);
    await admin.reinstate(banned.runId, why);
    await admin.reverify(struck.runId);
    rig.dial({ broken: [41] });
    await admin.reverify(struck.runId);
    rig.dial({ scores: { 41: 0 } });
    await admin.reverify(struck.runId);
    rig.dial({});
  });
  expect(events).toMatchObject([
    { type: 'run.reinstated', score: 41, tieBreak: 0, listed: true },
    { type: 'run.disqualified', score: 42, listed: false },
    { type: 'run.reinstated', score: 42, listed: false },
    { type: 'run.rescored', score: 0, previousScore: 41, listed: false },
  ]);
});

describe('over HTTP', () => {
  test('pages lose nothing, never split a position, and keep to their types', async () => {
    const all = await servedEvents(viewer);
    const pages = await collect(viewer.admin.feed.pages({ limit: 1, wait: 0 }));
    expect(pages.flatMap(({ events }) => events)).toEqual(all);
    expect(pages).toHaveLength(new Set(all.map(({ position }) => position)).size);
    expect(pages.length).toBeLessThan(all.length);

    const types = ['run.flagged', 'player.banned'];
    const chosen = all.filter(({ type }) => types.includes(type));
    expect(await collect(viewer.admin.feed({ types, limit: 1, wait: 0 }))).toEqual(chosen);
    const env = { REPLAYBOARD_URL: rig.url, ADMIN_TOKEN: VIEWER };
    const printed = await succeed(
      process.execPath,
      [CLI, 'admin', 'feed', '--types', types.join()],
      { env },
    );
    expect(
      printed
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line)),
    ).toEqual(chosen);
  });

  test('a reader waits for the next event, and goes on after a lost answer', async () => {
    let requests = 0;
    const lossy = async (...call) => {
      const answer = await fetch(...call);
      if (++requests === 1) throw new Error('lost');
      return answer;
    };
    const reader = createClient(rig.url, { adminToken: VIEWER, fetch: lossy });
    const events = reader.admin.feed({ after: await head(), types: ['player.banned'] });
    const first = events.next();
    await rig.score('Other', 1);
    await admin.ban('Awaited', why);
    expect((await first).value.type).toBe('player.banned');
    expect(requests).toBe(2);
    await events.return();
  });

  test('a bad query is refused, and a place that the log lacks is gone', async () => {
    for (const query of ['after=x', 'after=-1', 'types=record.broken', 'wait=soon'])
      expectProblem(await get(`/api/admin/feed?${query}`), 400, 'invalid_request');
    expectProblem(await get(`/api/admin/feed?after=${(await head()) + 1000}`), 410, 'log_restored');
    expectProblem(await call(`${rig.url}/api/admin/feed`), 401, 'unauthorized');
  });
});

describe('on NATS', () => {
  test('the feed user has a durable consumer, and can neither change the stream nor hear the services', () =>
    withNats(rig.feedUrl, async (nats) => {
      const manager = await jetstreamManager(nats);
      expect(await collect(manager.streams.names())).toEqual([stream]);
      expect((await manager.streams.info(stream)).config).toMatchObject({
        max_age: 7 * 24 * HOUR_MS * 1e6,
        discard: 'old',
      });
      const heard = [];
      nats.subscribe('replayboard.>', { callback: (_, { subject }) => heard.push(subject) });
      const filter_subject = 'replayboard.feed.run.verified';
      const config = { filter_subject, ack_policy: AckPolicy.Explicit, deliver_policy: 'new' };
      await manager.consumers.add(stream, { durable_name: 'prizes', ...config });

      const { runId } = await rig.score('Heard', 3);
      const message = await (await jetstream(nats).consumers.get(stream, 'prizes')).next();
      expect(message.json()).toMatchObject({ specversion: '1.0', data: { runId, score: 3 } });
      expect(await message.ackAck()).toBe(true);
      expect(heard.filter((subject) => !subject.startsWith('replayboard.feed.'))).toEqual([]);

      await expect(manager.streams.purge(stream)).rejects.toThrow(/permission/i);
      await expect(manager.streams.delete(stream)).rejects.toThrow(/permission/i);
      await expect(jetstream(nats).publish(filter_subject, '{}')).rejects.toThrow(/permission/i);
    }));

  test('a stream that is lost is filled again with the same events', async () => {
    await withStreams((streams) => streams.delete(stream));
    await rig.score('Meanwhile', 4);
    await streamIsWhole(rig);
  });

  test('a message that is not ours is swept out', async () => {
    await withNats(rig.natsUrlOf('feed-admin'), (nats) =>
      jetstream(nats).publish('replayboard.feed.run.verified', 'stray'),
    );
    await streamIsWhole(rig);
  });
});

describe('a snapshot', () => {
  const board = { game: 'dial' };
  const ranked = (rows) => rows.map(({ id, score, rank }) => ({ id, score, rank }));
  let mirror;
  async function expectMirrored() {
    await mirror.update();
    for (const per of ['run', 'player'])
      expect(mirror.rows(per)).toEqual(ranked(await pagedRows(client, { ...board, per })));
  }

  test('neither drops a player who rises while it is read, nor doubles one who falls', async () => {
    const faller = await rig.score('Faller', 900);
    await rig.score('Faller', 1);
    await rig.score('Riser', 2);
    const query = { ...board, per: 'player' };
    const expected = await pagedRows(client, query);
    const rows = client.allScores({ ...query, limit: 1 });
    const { value: first } = await rows.next();
    await admin.disqualify(faller.runId, why);
    await rig.score('Riser', 901);
    expect([first, ...(await collect(rows))]).toEqual(expected);
  });

  test('of many pieces is whole, and a mirror follows from it', async () => {
    mirror = new Mirror(viewer, board);
    await expectMirrored();
    const count = ERASURE_LIMITS.wholeRuns + 50;
    for (let made = 0; made < count; made += 150)
      await Promise.all(
        Array.from({ length: 150 }, (_, n) => rig.score('Grinder', 1 + (n % 7), n % 3)),
      );
    await expectMirrored();

    const reply = await call(`${rig.url}/api/scores/snapshot?game=dial`);
    const [first, ...rows] = reply.body
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect(reply.headers).toMatchObject({
      'content-type': expect.stringContaining('ndjson'),
      'content-encoding': 'gzip',
    });
    expect(first).toEqual({ position: await head(), total: rows.length });
    expect(rows).toMatchObject(await pagedRows(client, board));
    const csv = (await collect(admin.exportBoard(board))).join('').trim().split('\r\n');
    expect(csv.slice(1).map((line) => line.split(',').at(-2))).toEqual(rows.map(({ id }) => id));
  });

  test('keeps its later pieces as they were, but for the names of the erased', async () => {
    const log = { info() {}, warn() {}, error() {} };
    const bus = new Bus(rig.natsUrlOf('gateway'), 'gateway', '_INBOX.gateway', log);
    await bus.connection;
    await rig.score('Leaver', 1);
    await rig.score('Grinder', 1);
    const expected = ranked(await pagedRows(client, board));
    const query = { ...board, rulesVersion: 1, window: 'all', per: 'run', keys: true };
    const { holder, id, total, ...first } = (await bus.request('leaderboard.snapshot', query))
      .value;
    expect(first.next).toBeLessThan(total);
    rig.dial({ scores: { 1: 5000 } });
    await admin.reverify(expected.at(-1).id);
    rig.dial({});
    await admin.erase('Leaver', why);
    await admin.ban('Grinder', why);
    const { value: rest } = await bus.request(`leaderboard.snapshot-${holder}`, {
      id,
      from: first.next,
    });
    await bus.close();
    const lines = (first.lines + rest.lines).trim().split('\n');
    expect(ranked(lines.map((line) => JSON.parse(line)))).toEqual(expected);
    expect(rest.lines).toContain('An erased player');
    expect(rest.lines).not.toMatch(/leaver/i);
  });

  test('is taken anew by the mirror after an unban; a large erasure lists every run, and changes no event', async () => {
    await expectMirrored();
    await admin.unban('Grinder', why);
    await expectMirrored();
    const before = await servedEvents(viewer);
    const after = await head();
    const { runs } = await admin.erase('Grinder', why);
    const { playerKey } = before.at(-1).data;
    const events = await until(async () => {
      const page = await admin.feed.page({ after });
      expect(page.events.at(-1)).toMatchObject({ type: 'player.erased', data: { playerKey } });
      return page.events;
    });
    expect(events[0].data).toMatchObject({ playerKey: null, playerId: null });
    expect(new Set(events.flatMap(({ data }) => data.runIds)).size).toBe(runs);
    await expectMirrored();
    expect(await servedEvents(viewer)).toEqual([...before, ...events]);
    await streamIsWhole(rig);
  });
});

test('a board is sent compressed to those who accept it, under one ETag', async () => {
  const read = (encoding) =>
    call(`${rig.url}/api/scores?game=dial`, { headers: { 'accept-encoding': encoding } });
  const [zipped, plain] = [await read('gzip'), await read('gzip;q=0')];
  expect([zipped, plain].map(({ headers }) => headers['content-encoding'])).toEqual([
    'gzip',
    undefined,
  ]);
  expect(plain).toMatchObject({
    body: zipped.body,
    headers: { etag: zipped.headers.etag, vary: 'Accept-Encoding' },
  });
});

test('games, competitions and players answer 304 until they change', async () => {
  const paths = ['games', 'competitions', 'competitions/cup', 'players?name=Riser'];
  const tags = await Promise.all(
    paths.map(async (path) => (await call(`${rig.url}/api/${path}`)).headers.etag),
  );
  const statuses = () =>
    Promise.all(
      paths.map(
        async (path, n) =>
          (await call(`${rig.url}/api/${path}`, { headers: { 'if-none-match': tags[n] } })).status,
      ),
    );
  await rig.advanceClock(1);
  expect(await statuses()).toEqual([304, 304, 304, 304]);
  await rig.score('Riser', 902);
  await admin.competitions.create({
    slug: 'later',
    game: 'dial',
    seed: 'shared',
    opensAt: '2099-01-01',
    closesAt: '2099-01-02',
  });
  expect(await statuses()).toEqual([304, 200, 304, 200]);
});
