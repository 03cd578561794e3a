/** The whole product on every platform at once: each Node, a managed Postgres behind PgBouncer, and a NATS cluster. */
import { startRig } from '../../tools/stack/rig';
import { Site } from '../../tools/stack/site';
import { streamIsWhole } from '../e2e/fixtures/feed';
import { expectVerified, prepareRuns, submitAll } from '../e2e/fixtures/pending-runs';
import { startReceiver } from '../e2e/fixtures/receiver';
import { settle } from '../e2e/fixtures/settle';
import { until } from '../e2e/fixtures/until';
import { newAuthority } from './fixtures/certificates';
import { sql, startManagedPostgres, startPgBouncer } from './fixtures/managed-postgres';
import { startNewestNats } from './fixtures/newest-nats';
import { INSTALL_MS, newestNats, nodeOf } from './fixtures/programs';

const NODES = [22, 24];
const why = { reason: 'a test' };
let site, authority, postgres, pooled;

beforeAll(async () => {
  site = await Site.open({});
  authority = newAuthority(site);
  [postgres] = await Promise.all([
    startManagedPostgres(site, authority),
    newestNats(),
    ...NODES.map(nodeOf),
  ]);
  pooled = await startPgBouncer(site, postgres, authority);
}, INSTALL_MS);
afterAll(() => site?.close());

describe.each(NODES)('on Node %d', (major) => {
  let rig, nats, receiver, client;

  beforeAll(async () => {
    const tls = { ...authority.issue('nats', 'IP:127.0.0.1'), ca: authority.file };
    nats = await startNewestNats(site, { nodes: 3, tls });
    receiver = await startReceiver();
    jest.replaceProperty(process, 'execPath', await nodeOf(major));
    const env = {
      DB_ROLE_PREFIX: `node${major}`,
      NATS_REPLICAS: '3',
      NODE_EXTRA_CA_CERTS: authority.file,
      WEBHOOK_ALLOW_PRIVATE: 'on',
    };
    const databaseUrl = pooled(await postgres.createDatabase(`node${major}`));
    rig = await startRig({ env }, { databaseUrl, broker: { nodes: [], urlFor: nats.urlFor } });
    ({ client } = rig);
  });
  afterAll(async () => {
    jest.restoreAllMocks();
    receiver?.stop();
    await rig?.stop();
    await Promise.all(nats?.servers.map((server) => server.kill()) ?? []);
  });

  test('every service runs on it', async () => {
    for (const { metricsUrl } of rig.replicas()) {
      expect(await (await fetch(metricsUrl)).text()).toContain(
        `nodejs_version_info{version="v${major}.`,
      );
    }
  });

  test('runs are verified, ranked, found with their true times, and announced', async () => {
    await client.admin.webhooks.create({ url: receiver.url, events: ['run.verified'] });
    const before = new Date().toISOString();
    const player = await rig.createPlayer({ name: 'Åsa' });
    const runs = await Promise.all([
      rig.playRun({ player, seed: 1, maxActions: 60 }),
      rig.playRun({ name: 'Bo', seed: 2, maxActions: 60 }),
      rig.playRun({ name: 'Cy', seed: 3, maxActions: 60, game: 'tidehook' }),
    ]);
    expect(runs.map(({ status }) => status)).toEqual(Array(3).fill('verified'));
    await settle(client);

    const { scores } = await client.scores();
    expect(scores.map(({ name }) => name).sort()).toEqual(['Bo', 'Åsa']);
    const { createdAt } = scores.find(({ name }) => name === 'Bo');
    expect([before <= createdAt, createdAt <= new Date().toISOString()]).toEqual([true, true]);
    expect((await client.admin.runs({ name: 'Bo', from: createdAt })).runs).toMatchObject([
      { createdAt },
    ]);
    await until(() => expect(receiver.requests.length).toBeGreaterThanOrEqual(3));
  });

  test('jobs from the queue are acknowledged', async () => {
    const [verifier] = rig.replicas('replay-verifier');
    await verifier.stop();
    const queued = await submitAll(rig, await prepareRuns(rig, 3));
    const queue = async () => {
      const { account_details } = await (
        await fetch(`${nats.monitors[0]}/jsz?streams=true`)
      ).json();
      return account_details.find(({ name }) => name === 'REPLAYBOARD').stream_detail[0].state;
    };
    await until(async () => expect((await queue()).messages).toBeGreaterThan(0));
    await verifier.start().ready();
    await expectVerified(rig, queued);
    await until(async () => expect((await queue()).messages).toBe(0));
  });

  test('a ban, an erasure and a rebuild reach the boards and the SQL views', async () => {
    await client.admin.ban('Bo', why);
    for (const { runId } of (await client.admin.runs({ name: 'anon' })).runs)
      await client.admin.erase({ runId }, why);
    await client.admin.rebuild();
    await settle(client);
    expect((await client.scores()).scores).toMatchObject([{ name: 'Åsa' }]);
    const text = 'SELECT name, banned FROM reports.runs ORDER BY name COLLATE "C"';
    await until(async () =>
      expect(await sql(rig.databaseUrls.dashboard, text)).toEqual([
        { name: 'Bo', banned: true },
        { name: 'Cy', banned: false },
        { name: 'Åsa', banned: false },
      ]),
    );
  });

  test('the feed’s stream has every event', () => streamIsWhole(rig, authority.file));

  test('no service has logged an error, or a warning from Node', async () => {
    await Promise.all(rig.replicas().map((replica) => replica.stop()));
    const lines = rig.replicas().flatMap((replica) => replica.logs());
    expect(lines.filter((line) => !/^\{"level":"(info|warn)"/.test(line))).toEqual([]);
  });
});
