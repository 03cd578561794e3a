import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { jetstreamManager } from '@nats-io/jetstream';
import { connect } from '@nats-io/transport-node';
import { createClient } from '#client';
import { serverOptions } from '../../libs/messaging/connection';
import { waitFor } from '../../tools/harness/waiting';
import { begin } from '../../tools/stack/fixtures/commands';
import { childrenOf, isAlive } from '../../tools/stack/process-table';
import { startRig } from '../../tools/stack/rig';
import { attachStack, startStack } from '../../tools/stack/testing';
import { withNats } from './fixtures/broker';

describe('a rig with replicas', () => {
  let rig;
  beforeAll(async () => {
    const env = { API_KEYS: 'a-key-of-full-length', TICKET_TTL_MS: '1000' };
    rig = await startRig({ replicas: { gateway: 2, 'run-ticket': 2 }, env });
  });
  afterAll(() => rig?.stop());
  afterEach(() => rig.resetClock());

  const openMany = (count) =>
    Promise.all(Array.from({ length: count }, (_, n) => createClient(rig.urls[n % 2]).openRun()));

  test('gives each chosen seed to exactly one ticket, then returns to random ones', async () => {
    const seeds = [0, 2 ** 32 - 1, ...Array.from({ length: 38 }, (_, n) => n + 1)];
    for (const seed of seeds) await rig.nextSeed(seed);
    expect((await openMany(40)).map(({ seed }) => seed).sort()).toEqual(seeds.sort());
    expect(seeds).not.toContain((await rig.client.openRun()).seed);
    await expect(rig.nextSeed(2 ** 32)).rejects.toThrow('A seed is a whole number');
  });

  test('holds the clock to the millisecond, across replicas and their restarts', async () => {
    const expiries = async () => [...new Set((await openMany(20)).map((each) => each.expiresAt))];
    await rig.setClock('2031-02-03T04:05:06.007Z');
    expect(await expiries()).toEqual(['2031-02-03T04:05:07.007Z']);

    await Promise.all(rig.replicas('run-ticket').map((each) => each.kill()));
    await rig.advanceClock(1);
    await Promise.all(rig.replicas('run-ticket').map((each) => each.start().ready()));
    expect(await expiries()).toEqual(['2031-02-03T04:05:07.008Z']);

    await rig.resetClock();
    const before = Date.now();
    const openedAt = Date.parse((await rig.client.openRun()).expiresAt) - 1000;
    expect(openedAt).toBeGreaterThanOrEqual(before);
    expect(openedAt).toBeLessThanOrEqual(Date.now());
  });

  test.each(['surge', 'tidehook'])('makes valid %s runs, also many at once', async (game) => {
    await rig.setClock(Date.now());
    const seeds = [5, 6, 7, 8];
    const runs = await Promise.all(seeds.map((seed) => rig.prepareRun({ game, seed })));
    expect(runs.map(({ ticket }) => ticket.seed)).toEqual(seeds);
    const played = await rig.playRun({ game, name: 'Ann', seed: 7 });
    expect(played.entry).toMatchObject({ name: 'Ann', score: runs[2].score });
  });

  test.each([
    ['gateway', 'replayboard.run-ticket.verdicts'],
    ['gateway', 'replayboard.committed'],
    ['replay-verifier', 'replayboard.run-ticket.moderate'],
    ['leaderboard', 'replayboard.run-ticket.submit'],
  ])('does not let %s publish %s', async (service, subject) => {
    const { error } = await withNats(rig.natsUrlOf(service), async (connection) => {
      const statuses = connection.status();
      connection.publish(subject, '[]');
      for await (const status of statuses) if (status.type === 'error') return status;
    });
    expect(error.message).toBe(`Permissions Violation for Publish to "${subject}"`);
  });

  test('lets no one into its servers without a password', async () => {
    const { servers } = serverOptions(rig.natsUrl);
    await expect(connect({ servers })).rejects.toThrow('Authorization Violation');

    const { bin, env } = rig.postgres.programs;
    const url = rig.databaseUrls.owner.replace(/:\w+@/, ':wrong@');
    const { stderr } = await begin(join(bin, 'psql'), [url, '-c', 'SELECT 1'], { env }).ended;
    expect(stderr).toContain('password authentication failed');
  });

  test('brings Postgres back from a crash on the same port, with its data', async () => {
    await rig.setClock(Date.now());
    const { runId, verifiedScore } = await rig.playRun();
    await rig.postgres.process.kill();
    await rig.postgres.process.start().ready();
    expect(rig.postgres.process.logs().join('\n')).toContain('automatic recovery');
    expect(await rig.client.run(runId, { retryForMs: 30_000 })).toMatchObject({ verifiedScore });
  });
});

describe('the public kit', () => {
  let stack;
  beforeAll(async () => {
    const GAME_MODULES = `${join(__dirname, 'fixtures/brittle-game.cjs')},examples/golf/game.mjs`;
    stack = await startStack({ env: { GAME_MODULES, DAILY: 'on' } });
  });
  afterAll(() => stack?.stop());
  beforeEach(() => stack.reset());

  const board = async (query?) =>
    (await stack.client.scores(query)).scores.map(({ name, score }) => `${name} ${score}`);
  const types = async () => (await stack.client.admin.events()).events.map(({ type }) => type);

  test('gives a seed to its own call alone', async () => {
    const player = { token: 'no-such-token' };
    await expect(stack.playRun({ seed: 44, player })).rejects.toMatchObject({ status: 401 });
    await expect(stack.playRun({ seed: 44, competition: 'none' })).rejects.toThrow();
    expect((await stack.client.openRun()).seed).not.toBe(44);

    await stack.nextSeed(5);
    expect((await stack.prepareRun({ seed: 6 })).ticket.seed).toBe(6);
    expect((await stack.client.openRun()).seed).toBe(5);
  });

  test('is as new after a reset', async () => {
    const { client } = stack;
    const atFirst = (await types()).filter((type) => type !== 'RoundOpened');
    await stack.setClock('2033-01-01T00:00:00Z');
    const ann = await stack.createPlayer({ name: 'Ann' });
    const { runId } = await stack.playRun({ player: ann });
    const unused = await stack.prepareRun();
    await client.admin.ban('Bo', { reason: 'Rude' });
    await stack.captureWebhooks(['run.verified']);
    await client.admin.rebuild();
    await stack.nextSeed(9);
    expect(stack.logs('gateway')).toContain(runId);

    await stack.reset();
    expect(stack.logs('run-ticket')).not.toContain('PlayerBanned');
    expect((await types()).filter((type) => type !== 'RoundOpened')).toEqual(atFirst);
    expect(await board()).toEqual([]);
    expect((await client.admin.webhooks.list()).webhooks).toEqual([]);
    await expect(client.run(runId)).rejects.toMatchObject({ status: 404 });
    await expect(ann.client.me.get()).rejects.toMatchObject({ status: 401 });
    await expect(client.finish(unused.ticket.runId, unused.submission)).rejects.toMatchObject({
      status: 404,
    });

    const player = await stack.createPlayer({ name: 'Ann' });
    const again = await stack.playRun({ name: 'Bo' });
    expect(again.rank).toBe(1);
    expect(Math.abs(Date.parse(again.entry.createdAt) - Date.now())).toBeLessThan(60_000);
    expect((await client.run(again.runId)).seed).not.toBe(9);
    expect(await stack.playRun({ competition: 'daily-surge', player })).toMatchObject({ round: 1 });
  });

  test('fills boards with chosen scores', async () => {
    await stack.setClock('2030-05-02T12:00:00Z');
    const player = await stack.createPlayer({ name: 'Cy' });
    const runs = await stack.seedScores([
      { name: 'Ann', score: 70, at: '2030-05-01T12:00:00Z' },
      { name: 'Bo', score: 50 },
      { player, score: 50 },
      { name: 'Di', score: 9, game: 'tidehook' },
      { name: 'Ed', score: 4, game: 'golf' },
      { name: 'Flo', score: 3, game: 'golf' },
    ]);
    expect(await board()).toEqual(['Ann 70', 'Bo 50', 'Cy 50']);
    expect(await board({ window: 'day' })).toEqual(['Bo 50', 'Cy 50']);
    expect(await board({ game: 'tidehook' })).toEqual(['Di 9']);
    const { mode } = await stack.client.run(runs[4].runId);
    expect(await board({ game: 'golf', mode })).toEqual(['Flo 3', 'Ed 4']);
    expect(await stack.client.run(runs[2].runId)).toMatchObject({ playerId: player.playerId });

    const good = { name: 'Gus', score: 1 };
    await expect(stack.seedScores([good, { score: 0.5 }])).rejects.toThrow('whole numbers');
    await expect(stack.seedScores([good, { ...good, game: 'x' }])).rejects.toThrow('no game "x"');
    await expect(stack.seedScores([{ ...good, mode: 'x' }])).rejects.toThrow('no mode "x"');
    expect(await board()).toHaveLength(3);
  });

  test('captures the webhooks that were asked for', async () => {
    const hooks = await stack.captureWebhooks(['player.banned']);
    await stack.playRun({ name: 'Ann' });
    await stack.client.admin.ban('Ann', { reason: 'Rude' });
    expect(await hooks.next()).toMatchObject({ type: 'player.banned' });
    await expect(hooks.next({ timeoutMs: 1 })).rejects.toThrow('No webhook came');
  });

  test('lets the feed’s user in', async () => {
    const names = (connection) => jetstreamManager(connection).then(() => 'in');
    expect(await withNats(stack.feedUrl, names)).toBe('in');
  });

  test('says what an engine threw, and where', async () => {
    for (const make of [stack.playRun, stack.prepareRun]) {
      const error = await make({ game: 'brittle', play: { log: '' } }).catch((thrown) => thrown);
      expect(error.message).toContain('Cannot read properties of undefined');
      expect(error.stack).toMatch(/brittle-game\.cjs:\d+/);
    }
  });

  test('serves another process, which may scale it and leaves it running', async () => {
    const script = `(async () => {
      const stack = await require('replayboard/testing').attachStack(process.argv[1]);
      await stack.reset();
      await stack.setClock('2031-01-01T00:00:00Z');
      await stack.seedScores([{ name: 'Far', score: 1 }]);
      await stack.setReplicas('replay-verifier', 0);
      await stack.stop();
    })()`;
    await stack.playRun();
    const ended = await begin(process.execPath, ['-e', script, stack.handle]).ended;
    expect(ended).toMatchObject({ code: 0, stderr: '' });
    await stack.advanceClock(1);
    expect(await board()).toEqual(['Far 1']);

    const { ticket, submission } = await stack.prepareRun();
    await stack.client.submit(ticket.runId, submission);
    expect(await stack.client.admin.overview()).toMatchObject({
      at: '2031-01-01T00:00:00.001Z',
      backlog: { pending: 1 },
      verifiers: [],
    });
    await stack.setReplicas('replay-verifier', 2);
    expect((await stack.client.finish(ticket.runId, submission)).status).toBe('verified');
    expect((await stack.client.admin.overview()).verifiers).toHaveLength(2);
    await expect(attachStack(tmpdir())).rejects.toThrow('No running stack');
  });
});

describe('the public kit, in a process of its own', () => {
  let temp;
  beforeEach(() => fs.chmodSync((temp = fs.mkdtempSync(join(tmpdir(), 'kit-'))), 0o711));
  afterEach(() => fs.rmSync(temp, { recursive: true }));

  const user = (then) =>
    begin(process.execPath, ['-e', `require('replayboard/testing').startStack().then(${then})`], {
      env: { TMPDIR: temp },
    });

  test.each([
    ['stop()', 'SIGUSR2'],
    ['SIGKILL', 'SIGKILL'],
  ])('leaves no process and no file after %s', async (_, signal) => {
    const program = user(`(stack) => { process.once('SIGUSR2', stack.stop); console.log('up'); }`);
    await program.says(/up/);
    const family = childrenOf(program.child.pid).flatMap((each) => [each, ...childrenOf(each.pid)]);
    expect(family.length).toBeGreaterThan(6);
    expect(fs.readdirSync(temp)).toHaveLength(1);

    process.kill(-program.child.pid, signal);
    await program.ended;
    await waitFor('their end', () => !family.some(isAlive), { withinMs: 20_000 });
    expect(fs.readdirSync(temp)).toEqual([]);
  });
});
