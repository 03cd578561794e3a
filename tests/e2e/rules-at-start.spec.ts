/** What a studio's game may do to a server, and what an edit of its files may not. */
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { BODY_LIMITS } from '#contracts';
import { startRig } from '../../tools/stack/rig';
import { settle } from './fixtures/settle';

const folder = fs.mkdtempSync(join(tmpdir(), 'rules-'));
const write = (name, text) => fs.writeFileSync(join(folder, name), text);
const SECRET = 'hunter2'.repeat(5);

const writeGame = (members) =>
  write(
    'game.mjs',
    `import { appendFileSync } from 'node:fs';
    import { POINTS, LETTERS } from './terms.mjs';
    appendFileSync(${JSON.stringify(join(folder, 'seen'))}, JSON.stringify(process.env) + '\\n');
    const rules = {
      parse: ({ log }) => ({ ok: true, value: { log: log.slice(0, LETTERS), durationMs: 0 } }),
      replay(seed, { log }) {
        if (log === 'fill') for (const kept = []; ;) kept.push(new Array(3e7).fill(0));
        return { score: POINTS * log.length };
      },
    };
    export const game = { slug: 'tally', name: 'Tally', rulesVersion: 1, rules: { 1: rules }, ${members} };`,
  );
const writeTerms = (points, letters) =>
  write('terms.mjs', `export const POINTS = ${points}, LETTERS = ${letters};`);

let rig;
beforeAll(async () => {
  writeGame('');
  writeTerms(10, 8);
  const golden = { game: 'tally', rulesVersion: 1, seed: 1, log: 'ab', durationMs: 0 };
  write('game.golden.json', JSON.stringify([{ ...golden, verifiedScore: 20 }]));
  const secrets = ['ADMIN_TOKEN', 'RECEIPT_KEYS', 'AUTH_JWT_SECRET', 'ERASURE_KEY', 'PGPASSWORD'];
  rig = await startRig({
    env: {
      ...Object.fromEntries([...secrets, 'STUDIO_API_KEY'].map((name) => [name, SECRET])),
      GAME_MODULES: join(folder, 'game.mjs'),
      REPLAY_TIME_LIMIT_MS: '60000',
    },
  });
});
afterAll(async () => {
  await rig?.stop();
  fs.rmSync(folder, { recursive: true });
});

async function play(log) {
  const { runId } = await rig.client.openRun('tally');
  await rig.client.finish(runId, { log }).catch(() => undefined);
  await settle(rig.client);
  return rig.client.run(runId);
}

async function refusalOf(service) {
  const replica = await rig.addReplica(service, { wait: false });
  expect(await replica.exited).toMatchObject({ code: 78 });
  return replica.logs().filter((line) => line.includes('GAME_MODULES'));
}

test('a run that fills the memory fails alone, and the engine returns with the rules of the start', async () => {
  const [{ pid }] = rig.replicas('replay-verifier');
  writeTerms(99, 9);
  expect(await play('fill')).toMatchObject({ status: 'failed' });
  expect(await play('abc')).toMatchObject({ status: 'verified', verifiedScore: 30 });
  // This one is parsed in a thread, which starts only now.
  expect(await play('a'.repeat(BODY_LIMITS.inlineBytes))).toMatchObject({ verifiedScore: 80 });
  expect(rig.replicas('replay-verifier')[0].pid).toBe(pid);
});

test('the module saw no secret, wherever it was loaded', () => {
  const loads = fs.readFileSync(join(folder, 'seen'), 'utf8').trim().split('\n');
  expect(loads.length).toBeGreaterThan(rig.replicas().length);
  for (const env of loads) {
    expect(env).toContain('GAME_MODULES');
    expect(env).not.toMatch(/hunter2|postgres:|nats:/);
  }
});

test('a verifier whose golden runs no longer match does not start', async () => {
  writeTerms(99, 8);
  expect(await refusalOf('replay-verifier')).toEqual([
    expect.stringMatching(/tally fails its golden runs .* scored 20, and now gives 198/),
  ]);
});

test('a new version cannot reverse the boards of an old one', async () => {
  writeGame('rulesVersion: 2, rules: { 1: rules, 2: rules }, lowerIsBetter: true');
  const refusal = [expect.stringContaining('version 1 of tally ranks the highest score first')];
  expect(await Promise.all(['run-ticket', 'leaderboard'].map(refusalOf))).toEqual([
    refusal,
    refusal,
  ]);
  const { scores } = await rig.client.scores({ game: 'tally' });
  expect(scores.map(({ score }) => score)).toEqual([80, 30]);
});

test('nor can it drop an old one', async () => {
  writeGame('rulesVersion: 2, rules: { 2: rules }');
  for (const service of ['run-ticket', 'leaderboard'])
    expect(await refusalOf(service)).toEqual([expect.stringContaining('tally lacks version 1')]);
});
