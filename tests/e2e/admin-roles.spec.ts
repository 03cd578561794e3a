import { randomUUID } from 'node:crypto';
import { builtFile } from '../../tools/stack/built-file';
import { succeed } from '../../tools/stack/fixtures/commands';
import { call, expectProblem } from './fixtures/gateway-calls';
import { sharedStack, tokenOf } from './fixtures/shared-stack';

const ROLES = ['viewer', 'moderator', 'owner'];
/** Written out apart from the routes' own declarations. Any other GET is a viewer's, and the rest an owner's. */
const LEAST_ROLES = {
  viewer: ['resolveSubjects'],
  moderator: [
    ...['disqualifyRun', 'reinstateRun', 'banPlayer', 'unbanPlayer', 'approveRun', 'resetName'],
    ...['unapproveRun', 'allowName', 'disallowName', 'listWords'],
    ...['moderateInBulk', 'undoBulk'],
  ],
};
const FOR_SERVERS = ['openTicket', 'publishMode', 'retireMode', 'setTeam'];
const reason = 'test';

let stack, operations;
beforeAll(async () => {
  stack = await sharedStack();
  const { paths } = (await call(`${stack.url}/api/openapi.json`)).body;
  operations = Object.entries(paths)
    .filter(([path]) => path.startsWith('/api/admin'))
    .flatMap(([path, methods]) =>
      Object.entries(methods).map(([method, operation]) => ({
        path: path.slice('/api/admin'.length),
        method: method.toUpperCase(),
        ...operation,
      })),
    );
});
afterAll(() => stack?.stop());

const as = (token, path, init?) =>
  call(`${stack.url}/api/admin${path}`, {
    headers: { authorization: `Bearer ${tokenOf(token)}` },
    ...init,
  });

test('every admin route takes the roles that it should, and no other', async () => {
  expect(operations.length).toBeGreaterThan(35);
  for (const { path, method, operationId: id, 'x-role': documented } of operations) {
    const listed = ROLES.find((role) => LEAST_ROLES[role]?.includes(id));
    const least = listed ?? (method === 'GET' ? 'viewer' : 'owner');
    expect([id, documented]).toEqual([id, FOR_SERVERS.includes(id) ? 'server' : least]);

    // What gets past the guard is refused for its unknown field or id, so nothing changes.
    const init = { method, body: /GET|DELETE/.test(method) ? undefined : { unknown: true } };
    const outcomes = {};
    for (const token of ['wrong', 'server', ...ROLES, stack.adminToken]) {
      const { status } = await as(token, path.replace(/{\w+}/g, randomUUID()), init);
      outcomes[token] = [200, 400, 404].includes(status) ? 'passed' : status;
    }
    const expected = ROLES.map((role, at) => [role, at >= ROLES.indexOf(least) ? 'passed' : 403]);
    const server = [...FOR_SERVERS, 'resolveSubjects'].includes(id) ? 'passed' : 403;
    expect([id, outcomes]).toEqual([
      id,
      { wrong: 401, server, ...Object.fromEntries(expected), [stack.adminToken]: 'passed' },
    ]);
  }
});

test('a refusal names the role, and a wrong path or method is still called that', async () => {
  const refused = await as('viewer', '/players/ban', { body: { name: 'Ann', reason } });
  expectProblem(refused, 403, 'forbidden');
  expect(refused.body.detail).toMatch(/moderator or owner; this token's is viewer/);
  for (const role of ['viewer', 'server']) {
    expectProblem(await as(role, '/nothing'), 404, 'not_found');
    expectProblem(await as(role, '/players/ban'), 405, 'method_not_allowed');
  }
});

test('the actor is the token’s name, with either of its tokens; ADMIN_TOKEN says its own', async () => {
  const ban = (token, name, actor?) => as(token, '/players/ban', { body: { name, reason, actor } });
  await ban('moderator', 'first', 'ops');
  await ban('next', 'second');
  await ban(stack.adminToken, 'third', 'claimed');
  await ban(stack.adminToken, 'fourth');
  const terms = { game: 'surge', opensAt: '2998-01-01', closesAt: '2999-01-01', seed: 'shared' };
  await as('owner', '/competitions', { body: { slug: 'later', ...terms, actor: 'claimed' } });

  const { events } = (await as('viewer', '/moderation')).body;
  expect(events.map(({ metadata }) => metadata.actor).reverse()).toEqual([
    ...['night shift', 'night shift', 'claimed', 'admin', 'ops'],
  ]);
  expect(await stack.client.admin.me()).toEqual({ name: null, role: 'owner' });
  const env = { REPLAYBOARD_URL: stack.url, ADMIN_TOKEN: tokenOf('next') };
  const args = [builtFile('tools/cli/main.js'), 'admin', 'whoami'];
  expect(await succeed(process.execPath, args, { env })).toMatch(/night shift\n.*moderator/);
});

test('only an owner sees open tickets, unrevealed seeds and inputs, and webhooks’ URLs, on any route', async () => {
  const terms = { game: 'surge', opensAt: '2020-01-01', closesAt: '2999-01-01', attempts: 3 };
  await stack.client.admin.competitions.create({ slug: 'cup', seed: 'shared', ...terms });
  const player = await stack.createPlayer({ name: 'Entrant' });
  const openEntry = await player.client.openRun({ competition: 'cup' });
  const entry = await stack.playRun({ competition: 'cup', player, maxActions: 50 });
  const leaver = await stack.createPlayer({ name: 'Leaver' });
  await stack.playRun({ competition: 'cup', player: leaver, maxActions: 40 });
  await stack.client.admin.erase({ playerId: leaver.playerId }, { reason });
  await stack.nextSeed(3_141_592_653);
  const ticket = await stack.client.openRun();
  const ordinary = await stack.playRun({ seed: 2_718_281_828, maxActions: 50 });
  const url = `${stack.url}/api/health?key=hook-secret`;
  const hook = await stack.client.admin.webhooks.create({ url, events: ['player.erased'] });

  const runIds = [entry.runId, ordinary.runId, ticket.runId, openEntry.runId];
  const paths = operations
    .filter(({ method }) => method === 'GET')
    .flatMap(({ path }) => runIds.map((id) => path.replace('{id}', id).replace(/{\w+}/, hook.id)));
  const searches = ['open', 'expired'].map((status) => `/runs?status=${status}`);
  async function secretsSeenBy(token) {
    let seen = '';
    for (const path of new Set([...paths, ...searches])) {
      const { status, body } = await as(token, path);
      expect([path, status < 500]).toEqual([path, true]);
      seen += JSON.stringify(body);
    }
    return secrets.filter((secret) => seen.includes(secret));
  }
  const { log } = await stack.client.admin.replay(entry.runId);
  const untilTheClose = [ticket.runId, ticket.seed, openEntry.runId, openEntry.seed, log];
  const secrets = [...untilTheClose, 'hook-secret', 'commandId'];
  expect(await secretsSeenBy('owner')).toEqual(secrets);
  expect(await secretsSeenBy('moderator')).toEqual([]);
  expect(await secretsSeenBy('viewer')).toEqual([]);

  const positions = async (token) =>
    (await as(token, '/events?limit=1000')).body.events.map(({ position }) => position);
  expect(await positions('viewer')).toEqual(expect.arrayContaining(await positions('owner')));
  expect((await as('viewer', `/runs/${ordinary.runId}/replay`)).body.seed).toBe(2_718_281_828);
  expect((await as('viewer', `/runs/${entry.runId}`)).body.status).toBe('verified');
  expectProblem(await as('viewer', `/runs/${entry.runId}/replay`), 403, 'replay_hidden');

  await stack.setClock('2999-01-02');
  expect(await secretsSeenBy('viewer')).toEqual(untilTheClose);
});
