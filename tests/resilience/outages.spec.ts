import { setTimeout as sleep } from 'node:timers/promises';
import { JOB_QUEUE, PARTS, SERVICES } from '#contracts';
import { Bus } from '#messaging';
import { RELEASE } from '../../libs/runtime/package-root';
import { startRig } from '../../tools/stack/rig';
import { query } from '../../tools/stack/sql';
import { withJetStream } from '../e2e/fixtures/broker';
import { call } from '../e2e/fixtures/gateway-calls';
import { metric } from '../e2e/fixtures/metric';
import { expectVerified, prepareRuns, submitAll } from '../e2e/fixtures/pending-runs';
import { until } from '../e2e/fixtures/until';

const ALL_UP = Object.fromEntries(PARTS.map((part) => [part, 'up']));
const UNAVAILABLE = { status: 503, code: 'unavailable', retryable: true, retryAfter: true };
const PENDING = { ...UNAVAILABLE, code: 'verification_pending' };
const OK = { status: 200 };

let rig;
beforeAll(async () => {
  rig = await startRig();
});
afterAll(() => rig?.stop());

const processOf = (part) =>
  ({ nats: rig.nats[0], postgres: rig.postgres })[part]?.process ?? rig.replicas(part)[0];

async function ask(path, body?) {
  const headers = path.startsWith('/api/admin')
    ? { authorization: `Bearer ${rig.adminToken}` }
    : {};
  const reply = await call(rig.url + path, { body, headers });
  return { ...reply.body, status: reply.status, retryAfter: reply.headers['retry-after'] > 0 };
}

test('services that start before Postgres and NATS wait for them', async () => {
  await Promise.all(rig.replicas().map((replica) => replica.stop()));
  await withJetStream(rig, ({ streams }) => streams.delete(JOB_QUEUE.stream));
  await Promise.all(['postgres', 'nats'].map((part) => processOf(part).stop()));
  await Promise.all(
    rig.replicas().map((replica) => {
      const earlier = replica.logs().length;
      replica.start();
      return until(() =>
        expect(replica.logs().slice(earlier).join()).toContain('waiting for NATS'),
      );
    }),
  );
  await processOf('gateway').ready();
  expect(await ask('/api/runs', {})).toMatchObject(UNAVAILABLE);

  // The verifier now pulls from a queue that nobody has made.
  processOf('nats').start();
  await processOf('replay-verifier').ready();
  expect((await fetch(`${processOf('run-ticket').probeUrl}/ready`)).status).toBe(503);
  expect((await fetch(`${processOf('run-ticket').probeUrl}/live`)).status).toBe(200);

  processOf('postgres').start();
  await rig.ready();
  expect(await rig.playRun({ maxActions: 40 })).toMatchObject({ status: 'verified' });
});

const UNSEEN = ['postgres', 'run-ticket', 'replay-verifier', 'leaderboard'];
const NOTHING_WORKS = { open: UNAVAILABLE, finish: UNAVAILABLE, board: UNAVAILABLE };

test.each([
  ['run-ticket', 'kill', { ...NOTHING_WORKS, board: OK }],
  ['leaderboard', 'kill', { open: OK, finish: PENDING, board: UNAVAILABLE }],
  ['postgres', 'kill', NOTHING_WORKS],
  ['postgres', 'pause', NOTHING_WORKS],
  ['nats', 'kill', NOTHING_WORKS],
])('with %s down (%s), what needs it gets a clear 503', async (part, how, expected) => {
  const [run] = await prepareRuns(rig, 1);
  const { runId } = run.ticket;
  const victim = processOf(part);
  await victim[how]();
  try {
    const unknown = part === 'nats' ? UNSEEN.map((each) => [each, 'unknown']) : [];
    // A frozen Postgres holds up the services' own answers to the check.
    const parts =
      how === 'pause' ? {} : { ...ALL_UP, ...Object.fromEntries(unknown), [part]: 'down' };
    await until(async () =>
      expect(await ask('/api/ready')).toMatchObject({ status: 503, retryAfter: true, parts }),
    );

    for (const replica of part === 'nats' || part === 'postgres'
      ? ['run-ticket', 'leaderboard']
      : [])
      expect(await metric(processOf(replica), 'replayboard_dependency_up', part)).toBe(0);

    const [open, finish, board, health, step, ...others] = await Promise.all([
      ask('/api/runs', {}),
      ask(`/api/runs/${runId}/finish`, run.submission),
      ask('/api/scores'),
      ask('/api/health'),
      ask('/api/games/tidehook/init'),
      ask(`/api/runs/${runId}`),
      ask('/api/players?name=anon'),
      ask('/api/scores/around?name=anon'),
      ask('/api/admin/overview'),
      ask('/api/admin/runs'),
      ask('/api/admin/runs?status=open'),
      ask(`/api/admin/runs/${runId}`),
      ask('/api/admin/events'),
    ]);
    expect({ open, finish, board, health, step }).toMatchObject({
      ...expected,
      health: OK,
      step: OK,
    });
    for (const other of others) expect(other).toMatchObject(other.status < 400 ? OK : UNAVAILABLE);
  } finally {
    victim.start().resume();
    await rig.ready();
  }

  expect(await rig.client.ready()).toEqual({ ok: true, parts: ALL_UP });
  expect(await metric(processOf('leaderboard'), 'replayboard_dependency_up')).toBe(2);
  expect(await metric(processOf('gateway'), 'replayboard_release_info', RELEASE)).toBe(1);
  if (expected.finish !== PENDING) await submitAll(rig, [run]);
  await expectVerified(rig, [run]);
});

test('a Postgres that answers but cannot store a run is reported as down', async () => {
  const setReadOnly = async (value) => {
    await query(
      rig.databaseUrls.owner,
      `ALTER SYSTEM SET default_transaction_read_only = ${value}`,
    );
    await query(rig.databaseUrls.owner, 'SELECT pg_reload_conf()');
  };
  await setReadOnly('on');
  try {
    await until(async () =>
      expect(await rig.client.ready()).toMatchObject({
        ok: false,
        reasons: { postgres: 'It is read-only' },
      }),
    );
  } finally {
    await setReadOnly('off');
    await rig.ready();
  }
});

test('a NATS server that was frozen for long has one connection from each service after', async () => {
  const [{ process: nats, monitorUrl }] = rig.nats;
  const writer = new Bus(rig.natsUrl, 'writer', '_INBOX', { info() {}, warn() {}, error() {} });
  await writer.connection;
  nats.pause();
  // More than the sockets' buffers hold, so that nothing on this connection can be flushed.
  for (let sent = 0; sent < 64; sent++) writer.publish('filler', 'x'.repeat(512 * 1024));
  const refused = ask('/api/runs', {});
  await until(async () => expect((await rig.client.ready()).parts.nats).toBe('down'));
  await until(() => expect(writer.connected).toBe(false));
  await writer.close();
  // Past the time-out of an attempt to reconnect, which the server will still find in its backlog.
  await sleep(2500);
  nats.resume();
  expect(await refused).toMatchObject(UNAVAILABLE);
  await rig.ready();

  // The server gives such a socket 2 s to log in.
  await sleep(3000);
  const { connections } = await (await fetch(`${monitorUrl}/connz`)).json();
  expect(connections.map(({ name }) => name).sort()).toEqual([...SERVICES].sort());
});
