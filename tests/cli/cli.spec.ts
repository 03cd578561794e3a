import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { waitFor } from '../../tools/harness/waiting';
import { PACKAGE_ROOT } from '../../libs/runtime/package-root';
import { begin, CLI } from '../../tools/stack/fixtures/commands';
import { Ports } from '../../tools/stack/ports';
import { startRig } from '../../tools/stack/rig';

const GAME_MODULES = [
  'examples/golf/game.mjs',
  'examples/python/game.json',
  'tests/e2e/fixtures/brittle-game.cjs',
]
  .map((path) => join(PACKAGE_ROOT, path))
  .join();
const STUDIO = { AUTH_JWT_SECRET: 's'.repeat(32), AUTH_ISSUER: 'studio', AUTH_AUDIENCE: 'boards' };

const folder = fs.mkdtempSync(join(tmpdir(), 'cli-'));
let stack;
beforeAll(async () => (stack = await startRig({ env: { GAME_MODULES, ...STUDIO } })));
afterAll(async () => {
  await stack?.stop();
  fs.rmSync(folder, { recursive: true });
});

function launch(args, { env = {}, input = '' } = {}) {
  const base = { REPLAYBOARD_URL: stack.url, ADMIN_TOKEN: stack.adminToken };
  return begin(process.execPath, [CLI, ...args], { cwd: folder, env: { ...base, ...env }, input });
}
const cli = (args, options?) => launch(args, options).ended;

async function json(...args) {
  const { code, stdout, stderr } = await cli([...args, '--json']);
  if (code !== 0) throw new Error(stderr);
  return stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}

function expectOneLine({ code, stderr }, expectedCode, cause) {
  expect(stderr).toMatch(/^.+\n$/);
  expect(stderr).toContain(cause);
  expect(code).toBe(expectedCode);
}

test('play submits as many runs as asked, and scores pages through them all', async () => {
  const options = ['--runs', '120', '--concurrency', '8', '--max-actions', '40', '--name', 'Many'];
  const runs = await json('play', 'surge', ...options);
  expect(runs).toHaveLength(120);

  const [{ scores }] = await json('scores', '--limit', '110');
  const best = runs.map(({ verifiedScore }) => verifiedScore).sort((a, b) => b - a);
  expect(scores.map(({ score }) => score)).toEqual(best.slice(0, 110));
  const { stdout } = await cli(['scores', 'surge', '--per', 'player']);
  expect(stdout).toMatch(new RegExp(`^ +1 +${best[0]}  ${scores[0].id}  Many$`, 'm'));
});

test('player, run, podiums and scores --around show a run, which --watch sees arrive', async () => {
  const watching = launch(['scores', 'tidehook', '--watch']);
  await watching.says(/No runs yet/);
  const { runId } = await stack.playRun({ game: 'tidehook', name: 'Ann' });
  await watching.says(new RegExp(runId));
  watching.child.kill();
  for (const args of [
    ['player', 'ANN'],
    ['run', runId],
    ['scores', 'tidehook', '--around', 'ann'],
    ['podiums', 'tidehook', '--window', 'week'],
  ]) {
    expect((await cli(args)).stdout).toContain(runId);
  }
});

describe.each(['surge', 'tidehook'])('verify, for %s,', (game) => {
  let run;
  let replay;
  beforeAll(async () => {
    run = await stack.playRun({ game, seed: 7 });
    [replay] = await json('replay', run.runId);
  });

  function verifyFile(content) {
    fs.writeFileSync(join(folder, 'run.json'), content);
    return cli(['verify', 'run.json'], { env: { REPLAYBOARD_URL: 'no server is needed' } });
  }

  test('agrees on a run id, on standard input, and on a file however it was saved', async () => {
    const stdout = `Verified: ${game} with seed 7 scores ${run.verifiedScore}, as claimed\n`;
    const fromNotepad = `\ufeff${JSON.stringify(replay, null, 2).replaceAll('\n', '\r\n')}\r\n`;
    for (const result of [
      await cli(['verify', run.runId]),
      await cli(['verify', '-'], { input: JSON.stringify(replay) }),
      await verifyFile(fromNotepad),
    ]) {
      expect(result).toEqual({ code: 0, stdout, stderr: '' });
    }
  });

  test('exits with 1 on a score that the inputs do not give', async () => {
    const claim = run.verifiedScore + 1;
    const { code, stdout } = await verifyFile(JSON.stringify({ ...replay, verifiedScore: claim }));
    expect(stdout).toContain(`scores ${run.verifiedScore}, but the replay claims ${claim}`);
    expect(code).toBe(1);
  });

  test('names what is wrong with a file that is no replay', async () => {
    for (const [change, cause] of [
      [{ seed: -1 }, 'seed must be'],
      [{ rulesVersion: 99 }, 'rules version 99'],
      [{ log: '?' }, 'log'],
    ]) {
      expectOneLine(await verifyFile(JSON.stringify({ ...replay, ...change })), 2, cause);
    }
    expectOneLine(await verifyFile('{\n"game":\n}'), 2, 'not JSON');
  });
});

test('admin commands moderate, search and export', async () => {
  const { runId } = await stack.playRun({ name: 'Suspect' });
  const grounds = ['--reason', 'too good', '--actor', 'tester'];
  expect(await json('admin', 'disqualify', runId, ...grounds)).toMatchObject([{ changed: true }]);
  const [{ runs }] = await json('admin', 'runs', '--status', 'disqualified');
  expect(runs).toMatchObject([{ runId }]);
  for (const args of [['run', runId], ['moderation']]) {
    expect((await cli(['admin', ...args])).stdout).toContain('tester: too good');
  }
  expect((await cli(['admin', 'export-board'])).stdout).not.toContain(runId);
  await json('admin', 'reinstate', runId, ...grounds);
  expect((await cli(['admin', 'export-board'])).stdout).toContain(runId);

  const [{ position }] = await json('admin', 'ban', 'Suspect', ...grounds);
  expectOneLine(await cli(['play', 'surge', '--name', 'suspect']), 3, 'banned');
  const [next] = await json('admin', 'export-events', '--after', String(position - 1));
  expect(next).toMatchObject({ type: 'PlayerBanned', position });
});

test('with --json, a wrong use of a command is JSON too', async () => {
  const { code, stderr } = await cli(['admin', 'ban', 'Ann', '--json']);
  expect([code, JSON.parse(stderr)]).toEqual([
    2,
    { code: 'bad_input', error: expect.stringContaining('--reason') },
  ]);
});

test('rebuild and reverify-game return when their work is done', async () => {
  const [{ generation }] = await json('admin', 'rebuild');
  const { runId } = await stack.playRun({ game: 'tidehook' });
  const [{ requested }] = await json('admin', 'reverify-game', 'tidehook', '--reason', 'a check');
  expect(requested).toBe((await stack.client.admin.runs({ game: 'tidehook' })).runs.length);
  const { events } = await stack.client.admin.run(runId);
  expect(events.filter(({ type }) => type === 'RunVerified')).toHaveLength(2);
  expect(await json('admin', 'overview')).toMatchObject([{ projection: { generation } }]);
});

test('the admin token is read from DATA_DIR, for a server on this machine only', async () => {
  fs.writeFileSync(join(folder, 'admin-token'), `${stack.adminToken}\n`);
  const env = { ADMIN_TOKEN: '', DATA_DIR: folder };
  expect((await cli(['admin', 'overview'], { env })).stdout).toContain('backlog.pending');
  // Loopback too, but not a name by which the command knows this machine.
  const elsewhere = stack.url.replace('127.0.0.1', '127.0.0.2');
  expectOneLine(await cli(['admin', 'overview', '--url', elsewhere], { env }), 78, 'ADMIN_TOKEN');
});

test('each kind of failure gets one line and its own exit code', async () => {
  const ports = new Ports();
  const down = `127.0.0.1:${await ports.take()}`;
  const DATABASE_URL = `postgres://ann:secret@${down}/db`;
  for (const [args, code, cause, env] of [
    [['verify', 'absent.json'], 2, 'absent.json: no such file'],
    [['play', 'chess'], 2, 'surge, tidehook'],
    [['play', 'surge', '--runs', 'lots'], 2, '--runs'],
    [['scores', '--url', 'ftp://'], 2, 'is not a URL'],
    [['scores', 'chess'], 3, 'chess'],
    [['admin', 'overview'], 3, 'ADMIN_TOKEN', { ADMIN_TOKEN: 'wrong' }],
    [['play', 'surge', '--url', down], 4, 'ECONNREFUSED'],
    [['migrate'], 4, 'ECONNREFUSED', { DATABASE_URL }],
    [['migrate'], 78, 'DATABASE_URL must be set'],
    [['serve', 'gateway'], 78, 'NATS_URL must be set'],
  ]) {
    expectOneLine(await cli(args, { env }), code, cause);
  }
  const { stderr } = await cli(['scores', '--json', '--url', down]);
  expect(JSON.parse(stderr)).toMatchObject({ code: 'unreachable' });
  ports.release();
});

describe("a studio's games", () => {
  const env = { GAME_MODULES };

  test('play takes a mode or a log, and the boards of a game are by mode', async () => {
    const { stdout } = await cli(['play', 'golf', '--mode', 'dunes', '--name', 'Holed'], { env });
    expect(stdout).toMatch(/^Holed played Golf \(dunes\): verified score [34], rank 1 /);
    const [gaveUp] = await json('play', 'golf', '--mode', 'dunes', '--log', '1');
    expect(gaveUp).toMatchObject({ verifiedScore: 1, rank: null });

    expect((await cli(['scores', 'golf', '--mode', 'dunes'])).stdout).toMatch(
      /^golf, dunes, all time: 1 run\n.*\n.*Holed\n$/,
    );
    expect((await cli(['player', 'holed', '--mode', 'dunes'])).stdout).toMatch(
      /^golf +all +1 +1 /m,
    );
    expect((await cli(['play', 'brittle'], { env })).stdout).toContain('verified score 1');
    expectOneLine(await cli(['scores', 'golf']), 3, 'mode');
    expectOneLine(await cli(['play', 'pig'], { env }), 2, 'Pig has no bots');
  });

  test('an admin sees why a run failed, and verify reproduces it with its stack', async () => {
    expect((await cli(['play', 'brittle', '--log', '', '--json'])).stderr).toContain(
      'verification_failed',
    );
    const [{ runs }] = await json('admin', 'runs', '--game', 'brittle', '--status', 'failed');
    const [{ runId }] = runs;
    const errorAndStack =
      /TypeError: Cannot read properties of undefined.*\n +at .*brittle-game\.cjs:\d+/;
    expect((await cli(['admin', 'run', runId])).stdout).toMatch(errorAndStack);
    expect(await cli(['verify', runId], { env })).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(errorAndStack),
    });
    expectOneLine(
      await cli(['verify', runId], { env: { ...env, ADMIN_TOKEN: '' } }),
      3,
      'set ADMIN_TOKEN',
    );
  });
});

test('an account is made, played as, renamed, exported and erased', async () => {
  const [{ playerId, token }] = await json('account', 'create', 'Mara', '--country', 'se');
  const asMara = async (...args) =>
    (await cli(args, { env: { REPLAYBOARD_PLAYER_TOKEN: token } })).stdout;
  expect(await asMara('play', 'surge', '--max-actions', '40')).toMatch(/^Mara played Surge/);
  expect(await asMara('account', 'rename', 'Marabou')).toMatch(/^name +Marabou$/m);
  expect(await asMara('account', 'me')).toMatch(/^country +SE$/m);

  const [{ scores }] = await json('scores', '--country', 'SE', '--players', playerId);
  expect(scores).toMatchObject([{ rank: 1, playerId, name: 'Marabou' }]);
  for (const args of [
    ['account', 'runs'],
    ['account', 'bests'],
    ['account', 'export'],
    ['scores', '--around-id', playerId],
  ]) {
    expect(await asMara(...args)).toContain(scores[0].id);
  }

  expect(await asMara('account', 'erase')).toBe('');
  expect(await asMara('account', 'erase', '--yes')).toBe('The account has been erased.\n');
  await expect(stack.client.as(token).me.get()).rejects.toMatchObject({ code: 'unauthorized' });
});

describe('admin', () => {
  const grounds = ['--reason', 'spam', '--actor', 'tester'];
  const admin = async (...args) => (await cli(['admin', ...args])).stdout;

  test('a bulk act is tried, done and undone', async () => {
    for (const name of ['buy-gold-1', 'buy-gold-1', 'buy-gold-2'])
      await stack.playRun({ name, seed: 7 });
    const hidden = async () =>
      (await stack.client.admin.runs({ name: 'buy-gold', status: 'disqualified' })).total;
    const bulk = ['bulk', 'disqualify', '--name', 'buy-gold', ...grounds];
    expect(await admin(...bulk, '--dry-run')).toContain('would touch 3 runs of 2 players');
    expect(await hidden()).toBe(0);

    const [, id] = /undo-bulk (\S+)/.exec(await admin(...bulk));
    expect(await hidden()).toBe(3);
    expect(await admin('undo-bulk', id, ...grounds)).toContain('the boards show it');
    expect(await hidden()).toBe(0);

    expect(
      await admin('runs', '--exact-name', 'buy-gold-1', '--sort', 'score', '--limit', '1'),
    ).toMatch(/\n1 of 2 runs\n$/);
    expect(await admin('ban', 'buy-gold-*', ...grounds, '--dry-run')).toContain(
      'would touch 0 runs',
    );
    expectOneLine(await cli(['admin', 'bulk', 'ban', ...grounds]), 2, 'Choose the runs');
  });

  test("a studio's player is found, renamed and banned by subject", async () => {
    const player = await stack.createPlayer({ subject: 'steam|42' });
    await player.client.me.update({ name: 'Rude Word' });
    await stack.playRun({ player, seed: 7 });
    const who = ['--subject', 'steam|42', ...grounds];

    expect(await admin('resolve', 'steam|42')).toContain(`${player.playerId}  steam|42`);
    await admin('reset-name', ...who);
    expect((await player.client.me.get()).name).not.toBe('Rude Word');
    expect(await admin('ban', ...who)).toContain('It touches 1 run.');
    expect(await admin('bans')).toMatch(new RegExp(`${player.playerId} .* tester: spam`));
    expectOneLine(await cli(['admin', 'ban', 'Ann', ...who]), 2, 'Choose one player');
  });

  test('a saved list of erasures is applied again', async () => {
    await stack.playRun({ name: 'Gone', seed: 7 });
    await json('admin', 'erase', 'Gone', '--yes', ...grounds);
    const [{ erasures }] = await json('admin', 'erasures');
    const { runId: namesake } = await stack.playRun({ name: 'Gone', seed: 7 });

    // To a restored database, some of the listed players are still there, and some never came.
    const account = await stack.createPlayer({ name: 'Restored' });
    const { runId } = await stack.playRun({ name: 'Back Again', seed: 7 });
    const list = [
      erasures.at(-1),
      { playerId: account.playerId },
      { runId },
      { runId: randomUUID() },
    ];
    const { stdout } = await cli(['admin', 'erase-again', '-'], {
      input: JSON.stringify({ erasures: list }),
    });

    expect(stdout).toBe('Erased 2 players; 1 already erased, 1 not in this database.\n');
    await expect(account.client.me.get()).rejects.toMatchObject({ code: 'unauthorized' });
    await expect(stack.client.player('Back Again')).rejects.toMatchObject({ code: 'not_found' });
    expect((await stack.client.player('Gone')).recentRuns).toMatchObject([{ id: namesake }]);
  });

  test('an act that gets no answer says that its outcome is unknown, and is safe to repeat', async () => {
    await stack.playRun({ name: 'Unsure', seed: 7 });
    // A proxy that passes the act on, but has given up on it and asks for a long pause.
    const proxy = createServer(async (request, response) => {
      const { authorization, 'idempotency-key': key } = request.headers;
      const headers = { authorization, 'idempotency-key': key, 'content-type': 'application/json' };
      await fetch(stack.url + request.url, { method: 'POST', headers, body: await text(request) });
      response.writeHead(504, { 'retry-after': '600' }).end();
    });
    await once(proxy.listen(0, '127.0.0.1'), 'listening');
    const ban = ['admin', 'ban', 'Unsure', ...grounds];
    const { code, stderr } = await cli([...ban, '--url', `127.0.0.1:${proxy.address().port}`]);
    proxy.close();
    const [, key] = /The outcome is unknown.* --idempotency-key (\w+)\n$/.exec(stderr);
    expect(code).toBe(4);

    await stack.client.admin.unban('Unsure', { reason: 'a mistake' });
    await json(...ban, '--idempotency-key', key);
    expect((await stack.client.admin.runs({ exactName: 'Unsure' })).runs).toMatchObject([
      { banned: false },
    ]);
  });

  test('a re-verification that is stopped ends the command that waits for it', async () => {
    await stack.playRun({ game: 'brittle' });
    const [verifier] = stack.replicas('replay-verifier');
    verifier.pause();
    try {
      const waiting = cli(['admin', 'reverify-game', 'brittle', ...grounds]);
      await waitFor('the re-verification', async () => {
        const { reverifications } = await stack.client.admin.overview();
        return reverifications.some(({ game, done }) => game === 'brittle' && done);
      });
      expect(await admin('stop-reverify', 'brittle')).toBe('Stopped.\n');
      expect((await waiting).stdout).toMatch(/^Stopped after \d brittle runs/);
    } finally {
      verifier.resume();
    }
  });

  test('stopping what is not under way does nothing', async () => {
    for (const args of [['stop-rebuild'], ['stop-reverify', 'golf']]) {
      expect(await admin(...args)).toBe('Nothing to do: none is under way.\n');
    }
  });
});
