import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { begin, CLI } from '../../tools/stack/fixtures/commands';
import { Ports } from '../../tools/stack/ports';
import { startStack } from '../../tools/stack/testing';

const folder = fs.mkdtempSync(join(tmpdir(), 'cli-'));
let stack;
beforeAll(async () => (stack = await startStack()));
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

test('player, run and scores --around show a run, which --watch sees arrive', async () => {
  const watching = launch(['scores', 'tidehook', '--watch']);
  await watching.says(/No runs yet/);
  const { runId } = await stack.playRun({ game: 'tidehook', name: 'Ann' });
  await watching.says(new RegExp(runId));
  watching.child.kill();
  for (const args of [
    ['player', 'ANN'],
    ['run', runId],
    ['scores', 'tidehook', '--around', 'ann'],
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
