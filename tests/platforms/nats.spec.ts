import { jetstreamManager } from '@nats-io/jetstream';
import { JOB_QUEUE } from '#contracts';
import { Bus, JobQueue } from '#messaging';
import { begin, CLI } from '../../tools/stack/fixtures/commands';
import { startPostgres, startRig } from '../../tools/stack/rig';
import { Site } from '../../tools/stack/site';
import { until } from '../e2e/fixtures/until';
import { newAuthority } from './fixtures/certificates';
import { startNewestNats } from './fixtures/newest-nats';
import { INSTALL_MS, newestNats } from './fixtures/programs';

let site, authority;
beforeAll(async () => {
  await newestNats();
  site = await Site.open({});
  authority = newAuthority(site);
}, INSTALL_MS);
afterAll(() => site?.close());

/** The first line in which a service says that it is ready, or why it is not. */
async function outcomeOfStart(NATS_URL) {
  const env = { NATS_URL, NODE_EXTRA_CA_CERTS: authority.file };
  const verifier = begin(process.execPath, [CLI, 'serve', 'replay-verifier'], { env });
  try {
    const [line] = await verifier.says(/^.*"msg":"(ready|waiting for NATS)".*$/m);
    const { cause, msg } = JSON.parse(line);
    return cause ?? msg;
  } finally {
    verifier.child.kill('SIGKILL');
    await verifier.ended;
  }
}

/** Leaves the services an account of the provider's making, and none for the feed. */
const inAccount = (account) => (config) => ({
  ...config,
  accounts: { customer: { users: config.accounts.REPLAYBOARD.users, ...account } },
});

test.each([
  ['127.0.0.1', 'IP:127.0.0.1', /^ready$/],
  ['127.0.0.1', 'DNS:localhost', /^ready$/],
  ['127.0.0.1', 'IP:127.0.0.9', /IP: 127.0.0.1 is not in the cert's list/],
  ['localhost', 'IP:127.0.0.1', /Host: localhost. is not/],
])('tls://%s with a certificate for %s', async (host, names, outcome) => {
  const nats = await startNewestNats(site, { tls: authority.issue('nats', names) });
  const url = nats.urlFor('replay-verifier').replace('127.0.0.1', host);
  expect(await outcomeOfStart(url)).toMatch(outcome);
});

test.each([
  ['server', (config) => ({ ...config, max_payload: 524_288 })],
  ['account', inAccount({ limits: { max_payload: 524_288 } })],
])('a max_payload under 1 MiB for the %s is named at start-up', async (_, amend) => {
  const nats = await startNewestNats(site, { amend });
  expect(await outcomeOfStart(nats.urlFor('replay-verifier'))).toBe(
    'its max_payload is 524288 bytes; raise it to at least 1048576',
  );
});

test.each([
  [{}, -1],
  [{ max_bytes_required: true, max_file: 2 ** 30 }, 256 * 2 ** 20],
  [{ max_bytes_required: true, max_file: 100 * 2 ** 20 }, 32 * 2 ** 20],
  [{ max_bytes_required: true, disk_max_stream_bytes: 10 * 2 ** 20 }, 4 * 2 ** 20],
])('an account with the limits %j gets a queue of %d bytes', async (limits, bytes) => {
  const nats = await startNewestNats(site, { amend: inAccount({ jetstream: limits }) });
  const log = { info() {}, warn() {}, error() {} };
  const bus = new Bus(nats.urlFor('run-ticket'), 'run-ticket', '_INBOX.run-ticket', log);
  try {
    await bus.connection;
    await new JobQueue(bus, 1, log).inspect({ game: 'surge', rulesVersion: 1 });
    const { streams } = await jetstreamManager(bus.require(), { checkAPI: false });
    expect((await streams.info(JOB_QUEUE.stream)).config.max_bytes).toBe(bytes);
  } finally {
    await bus.close();
  }
});

test.each([
  ['may', (subjects) => subjects],
  ['may not', (subjects) => subjects.filter((subject) => !subject.includes('feed'))],
])(
  'without the feed’s account, a leaderboard that %s use its subjects says so and runs',
  async (_, allowed) => {
    const amend = ({ accounts, ...config }) => {
      const { users } = accounts.REPLAYBOARD;
      const { publish } = users.find(({ user }) => user === 'leaderboard').permissions;
      publish.allow = allowed(publish.allow);
      return { ...config, authorization: { users } };
    };
    const nats = await startNewestNats(site, { amend });
    const postgres = await startPostgres();
    const rig = await startRig(
      {},
      { broker: { nodes: [], urlFor: nats.urlFor }, databaseUrl: postgres.url },
    );
    try {
      const { runId } = await rig.playRun({ maxActions: 20 });
      expect((await rig.client.admin.feed.page()).events[0].data.runId).toBe(runId);
      const said = () =>
        rig
          .replicas('leaderboard')[0]
          .logs()
          .filter((line) => line.includes('no account for the feed'));
      await until(() => expect(said()).toHaveLength(1));
    } finally {
      await rig.stop();
      await postgres.stop();
    }
  },
);
