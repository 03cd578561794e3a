/** Games that a manifest describes: WebAssembly modules and native programs. */
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openEngines } from '#catalogue';
import { wasmPuppet } from '../../../tools/harness/wasm-puppet';

const home = fs.mkdtempSync(join(tmpdir(), 'programs-'));
const opened = [];
afterAll(async () => {
  await Promise.all(opened.map((engines) => engines.close()));
  fs.rmSync(home, { recursive: true });
});

async function open(version, files, more = {}) {
  const folder = fs.mkdtempSync(join(home, 'game-'));
  const manifest = { slug: 'g', name: 'G', rulesVersion: 1, rules: { 1: version }, ...more };
  for (const [name, content] of Object.entries({ 'game.json': JSON.stringify(manifest), ...files }))
    fs.writeFileSync(join(folder, name), content);
  const engines = await openEngines([join(folder, 'game.json')], { timeLimitMs: 60_000 });
  opened.push(engines);
  await engines.start();
  const replay = (log, rest = {}) =>
    engines.replay({ game: 'g', rulesVersion: 1, seed: 7, log, durationMs: 0, ...rest });
  const score = async (...args) => (await replay(...args)).outcome.score;
  return { folder, replay, score };
}

describe('a WebAssembly module', () => {
  const openPuppet = async (more, extra) =>
    open({ wasm: 'rules.wasm' }, { 'rules.wasm': await wasmPuppet(extra) }, more);
  let puppet;
  beforeAll(async () => (puppet = await openPuppet({ maxMemoryMiB: 16 })));

  test('has a fresh instance for each run, and a clock and chance that depend on the run alone', async () => {
    const [BAD_FILE, NO_SOCKET] = [8, 57];
    // The low bytes of the generator's first outputs for the seed 7, as in docs/vectors.json.
    const chance = Buffer.from([50271532, 266108690, 4195786334, 3002305430]).readUInt32LE();
    const expected = { x: 1, c: 1000, r: chance, e: 0, f: BAD_FILE, s: NO_SOCKET };
    for (const [log, score] of [...Object.entries(expected), ...Object.entries(expected)])
      expect([log, await puppet.score(log)]).toEqual([log, score]);
  });

  test.each([
    ['traps', 't', /failed with RuntimeError: unreachable/],
    ['floods', 'p', /printed over \d+ bytes/],
    ['answers with too much memory', 'g', /more than its maxMemoryMiB of 16/],
    ['fills memory and never answers', 'm', /more than its maxMemoryMiB of 16/],
  ])('fails alone in a run that %s', async (_, log, error) => {
    const [failed, next] = await Promise.all([puppet.replay(log), puppet.score('x')]);
    expect([failed.error, next]).toEqual([expect.stringMatching(error), 1]);
  });

  test('is ended at its time limit, and starts again as the file was', async () => {
    const { folder, replay, score } = await openPuppet({ replayTimeLimitMs: 300 });
    fs.writeFileSync(join(folder, 'rules.wasm'), 'edited');
    expect(await replay('h')).toEqual({ error: 'the engine did not finish within 300 ms' });
    // Its 65 MiB are within the default.
    expect(await score('g')).toBe(1);
  });

  test('does not start with imports from elsewhere, which are named', async () => {
    const imports = '(import "env" "now" (func)) (import "wasi_snapshot_preview1" "fork" (func))';
    await expect(openPuppet({}, imports)).rejects.toThrow(
      /cannot start: .* imports env\.now, wasi_snapshot_preview1\.fork$/,
    );
  });
});

describe('a native program', () => {
  /** Its log is an expression for the members of its answer. */
  const PROGRAM = `const kept = [];
    require('readline').createInterface(process.stdin).on('line', (line) => {
      const job = JSON.parse(line);
      console.log(JSON.stringify({ id: job.id, score: 1, ...eval('(' + job.log + ')') }));
    });`;
  let program;
  beforeAll(async () => {
    // Under a shell, whose own memory says nothing.
    const command = ['sh', '-c', 'node main.cjs; exit'];
    program = await open({ command }, { 'main.cjs': PROGRAM }, { live: true, maxMemoryMiB: 200 });
  });
  const hold = (mib) => `kept.push(Buffer.alloc(${mib} * 2 ** 20, 1))`;

  test('gets the level and the params', async () => {
    const given = { mode: 'hill', modeData: { laps: 3 }, params: { car: 'é' } };
    const log = "{ error: [job.mode, job.modeData.laps, job.params.car].join(' ') }";
    expect(await program.replay(log, given)).toEqual({ rejected: 'hill 3 é' });
  });

  test('fails a run that passes its memory, and is replaced when a leak does', async () => {
    for (const log of [hold(220), `${hold(220)}, (() => { for (;;); })()`])
      expect((await program.replay(log)).error).toMatch(/more than its maxMemoryMiB of 200/);
    const leak = () => program.score(`{ score: ${hold(90)} }`);
    expect([await leak(), await leak()]).toEqual([1, 1]);
  });

  const timingOf = async (answer, seen) => {
    const sightings = { seen, finishedMs: seen.at(-1)[0] };
    const { outcome, timing } = await program.replay(JSON.stringify(answer), { sightings });
    expect(outcome.score).toBe(1);
    return timing;
  };

  // prettier-ignore
  test.each([
    ['sound', { timeline: [[1, 4000], [2, 9000]] }, [[5000, 1], [10_000, 2]]],
    ['too-fast', { timeline: [[1, 40_000], [2, 90_000]] }, [[5000, 1], [10_000, 2]]],
    ['too-slow', { timeline: [[1, 400], [2, 900], [3, 1000]] }, [[1000, 1], [9000, 2], [14_000, 2]]],
    // The run lasted as long as the program says, whatever its finish claimed.
    ['too-fast', { timeline: [[1, 4000]], durationMs: 60_000 }, [[5000, 1]]],
  ])('is judged %s by its timeline', async (timing, answer, seen) => {
    expect(await timingOf(answer, seen)).toBe(timing);
  });

  // prettier-ignore
  test.each([
    [undefined], [{}], [[1, 2]], [[[1]]], [[[1, '2']]], [[[1.5, 2]]], [[[999, 2]]], [[[1, -1]]],
    [[[2, 1], [1, 2]]], [[[1, 2], [2, 1]]],
  ])('keeps the score of a run whose timeline is %j', async (timeline) => {
    expect(await timingOf({ timeline }, [[1000, 1]])).toBe('unsupported');
  });

  test('may answer a long log with a timeline of over 1 MiB', async () => {
    const log = '{ timeline: Array.from(job.log, (_, at) => [at + 1, at / 100]) }'.padEnd(100_000);
    const sightings = { seen: [[1000, log.length]], finishedMs: 1000 };
    expect(await program.replay(log, { sightings })).toMatchObject({ timing: 'sound' });
  });
});
