/** A real verifier and NATS, with this test in the place of the other services. */
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { FINISH_SUBJECTS, inboxPrefix, requestSubject } from '#contracts';
import { Bug, Bus, JobQueue, Responder, Unavailable } from '#messaging';
import { identify, isAlive } from '../../tools/stack/process-table';
import { startRig } from '../../tools/stack/rig';
import { queuedRunIds } from './fixtures/broker';
import { ABACUS, PUPPET, stalledProgram } from './fixtures/games';
import { until } from './fixtures/until';

const errorsLogged = [];
const log = { info() {}, warn() {}, error: (facts) => errorsLogged.push(facts) };
const verdicts = new Map();
const [passed, replaying] = [[], []];
let rig, verifier, bus, gateway, queue, responder;

const busOf = async (service) => {
  const opened = new Bus(rig.natsUrlOf(service), service, inboxPrefix(service), log);
  await opened.connection;
  return opened;
};

beforeAll(async () => {
  rig = await startRig({
    replicas: { gateway: 0, 'run-ticket': 0, leaderboard: 0 },
    migrate: false,
    env: { GAME_MODULES: `${PUPPET},${ABACUS}`, REPLAY_TIME_LIMIT_MS: '1000', STUDIO_KEY: 'k' },
  });
  [verifier] = rig.replicas();
  bus = await busOf('run-ticket');
  responder = new Responder(bus, log);
  responder.serve(requestSubject('run-ticket.verdicts'), (batch) => {
    for (const { runId, finding } of batch) verdicts.set(runId, finding);
  });
  responder.serve(FINISH_SUBJECTS.replayed, (batch) => passed.push(...batch));
  responder.serve(FINISH_SUBJECTS.replaying, (runIds) => replaying.push(...runIds));
  gateway = await busOf('gateway');
  queue = new JobQueue(bus, 1, log);
  for (const game of ['puppet', 'abacus']) await queue.inspect({ game, rulesVersion: 1 });
});
afterAll(async () => {
  await Promise.all([bus?.close(), gateway?.close()]);
  await rig?.stop();
});

const jobFor = (game, log, rulesVersion = 1) => {
  const run = { runId: randomUUID(), request: 2, hash: 'h', requestId: 'r' };
  return { ...run, game, rulesVersion, seed: 1, log, durationMs: 7, ticketAgeMs: 0 };
};
const puppet = (orders) => jobFor('puppet', JSON.stringify(orders));
const abacus = (log) => jobFor('abacus', log);
const scored = (score) => ({ outcome: { score } });

const findingOf = ({ runId }) =>
  until(() => {
    expect(verdicts.has(runId)).toBe(true);
    return verdicts.get(runId);
  });
function throughQueue(...jobs) {
  queue.offer(jobs);
  return Promise.all(jobs.map(findingOf));
}
const send = (job) => gateway.emit('received', [job], `${job.game}-v${job.rulesVersion}`);
const passedOn = ({ runId }) => passed.filter(({ finish }) => finish.runId === runId);
const whenPassed = (job, fields) => until(() => expect(passedOn(job).at(-1)).toMatchObject(fields));
/** Sends copies of a finish until the verifier has begun one that is slow. */
const begin = (job) =>
  until(async () => {
    // It is how a verifier learns that a game is quick again.
    await throughQueue(job.game === 'puppet' ? puppet({ score: 0 }) : abacus('a'));
    const copy = { ...job, runId: randomUUID() };
    send(copy);
    await whenPassed(copy, {});
    expect(passedOn(copy)[0].replaying).toBe(true);
    return copy;
  });

describe('an outcome', () => {
  test('gets defaults for all but its score', async () => {
    expect(await throughQueue(puppet({ score: 0 }))).toEqual([
      { outcome: { score: 0, tieBreak: 0, durationMs: 7, result: {}, row: {} }, flags: [] },
    ]);
  });

  const manyFields = Object.fromEntries(Array.from({ length: 33 }, (_, n) => [`f${n}`, n]));
  const taken = 'rank id name score createdAt durationMs flags playerId globalRank game mode';
  test.each([
    ...`${taken} rulesVersion`.split(' ').map((name) => [`"${name}"`, { row: { [name]: 1 } }]),
    ['score', { score: 2 ** 53 }],
    ['score', { score: '5' }],
    ['score', { score: undefined }],
    ['tieBreak', { tieBreak: 0.5 }],
    ['durationMs', { durationMs: -1 }],
    ['row.laps', { row: { laps: 'two' } }],
    ['result.deep', { result: { deep: {} } }],
    ['result', { result: [1] }],
    ['at most 32', { result: manyFields }],
    ['must be a letter', { row: { 'a\0': 1 } }],
    ['listed', { listed: 'no' }],
    ['flags', { flags: ['x'.repeat(65)] }],
    ['flags', { flags: ['\0'] }],
  ])('fails its run, and names %s, for %j', async (named, members) => {
    expect(await throughQueue(puppet({ score: 1, ...members }))).toEqual([
      { error: expect.stringContaining(named) },
    ]);
  });

  test('that is a rejection has a short reason that Postgres can store', async () => {
    const [{ rejected }] = await throughQueue(puppet({ rejected: '\0\ud800'.repeat(5000) }));
    expect(rejected).toBe(' \ufffd'.repeat(150));
  });
});

test('of a batch, only the runs that break a module by themselves are blamed', async () => {
  const orders = ['throw', 'exit', 'hang', 'hoard'].map((order) => ({ order }));
  expect(await throughQueue(...[{ score: 1 }, ...orders, { score: 2 }].map(puppet))).toMatchObject([
    scored(1),
    { error: 'RangeError: the puppet fell over', stack: expect.stringContaining('puppet.cjs') },
    { error: expect.stringContaining('ended its worker') },
    { error: 'the engine did not finish within 1000 ms' },
    { error: expect.any(String) },
    scored(2),
  ]);
});

test('good runs that together pass the time limit of one are each replayed once', async () => {
  const failures = () => verifier.logs().filter((line) => line.includes('replacing an engine'));
  // These teach the verifier that the game is quick, so that it takes all the next ones together.
  for (let taught = 0; taught < 20; taught++) await throughQueue(puppet({ score: 0 }));
  const before = failures();
  const jobs = Array.from({ length: 10 }, (_, score) => puppet({ score, ms: 150 }));
  expect(await throughQueue(...jobs)).toMatchObject(jobs.map((_, score) => scored(score)));
  expect(failures()).toEqual(before);
});

test('a run that hangs is passed by those behind it', async () => {
  const [hung, behind] = [puppet({ order: 'hang' }), puppet({ score: 4 })];
  const failed = throughQueue(hung);
  expect(await throughQueue(behind)).toMatchObject([scored(4)]);
  expect(verdicts.has(hung.runId)).toBe(false);
  await failed;
});

test('the time limit is of CPU time, and three times that by the wall clock', async () => {
  expect(
    await throughQueue(puppet({ score: 1, ms: 1500 }), puppet({ score: 1, ms: 9000 })),
  ).toMatchObject([scored(1), { error: 'the engine did not finish within 1000 ms' }]);
});

describe('a program', () => {
  test('is kept alive between runs, and its banner is logged and ignored', async () => {
    const [first, second] = await throughQueue(abacus('ab'), abacus('é\n😀'));
    expect([first, second]).toMatchObject([scored(2), scored(3)]);
    expect(second.outcome.result.pid).toBe(first.outcome.result.pid);
    await until(() => expect(verifier.logs().join()).toContain('Abacus Engine v1.0'));
  });

  test('is given none of the server’s settings', async () => {
    const [{ rejected }] = await throughQueue(abacus('environment'));
    expect(rejected).toContain('PATH');
    expect(rejected).not.toMatch(/NATS_URL|STUDIO_KEY|GAME_MODULES/);
  });

  test('that crashes, hangs or floods fails that run alone, and delays no other game', async () => {
    const jobs = ['a', 'hang', 'crash', 'flood', 'abc'].map(abacus);
    const findings = throughQueue(...jobs);
    expect(await throughQueue(puppet({ score: 5 }))).toMatchObject([scored(5)]);
    expect(verdicts.has(jobs[1].runId)).toBe(false);
    expect(await findings).toMatchObject([
      scored(1),
      { error: expect.stringContaining('did not answer') },
      { error: 'the program exited with code 1', stack: expect.stringContaining('frame broke') },
      { error: expect.stringContaining('without an answer') },
      scored(3),
    ]);
  });

  test('that hangs does not outlive a verifier that is killed, whose run is not lost', async () => {
    const note = join(rig.dataDir, randomUUID());
    const findings = throughQueue(abacus(`stall-once ${note}`));
    const program = identify(await stalledProgram(note));
    // Not `kill()`, which would end the verifier's children too.
    process.kill(verifier.pid, 'SIGKILL');
    await verifier.exited;
    await until(() => expect(isAlive(program)).toBe(false));
    await verifier.start().ready();
    expect(await findings).toMatchObject([scored(`stall-once ${note}`.length)]);
  });
});

test('the time that a verifier spends frozen fails no run', async () => {
  const job = await begin(puppet({ score: 9, ms: 600 }));
  const failures = () => verifier.logs().filter((line) => line.includes('replacing an engine'));
  const before = failures();
  verifier.pause();
  await new Promise((resolve) => setTimeout(resolve, 1500));
  verifier.resume();

  await whenPassed(job, { replayed: { finding: scored(9) } });
  expect(failures()).toEqual(before);
});

describe('a finish', () => {
  test('is passed on with its verdict, which is never taken for that of a job', async () => {
    await until(async () => {
      await throughQueue(abacus('a'));
      const job = abacus('abcd');
      send(job);
      await whenPassed(job, {});
      const replayed = {
        finding: scored(4),
        verifier: expect.stringContaining(`:${verifier.pid}`),
      };
      expect(passedOn(job)).toMatchObject([{ finish: job, replayed }]);
      expect(verdicts.has(job.runId)).toBe(false);
    });
  });

  test('that is slow is passed on twice and replayed once, and one behind it goes on unjudged', async () => {
    const slow = await begin(abacus('hang'));
    const behind = abacus('a');
    send(behind);
    await whenPassed(slow, { replayed: { finding: { error: expect.any(String) } } });
    expect(passedOn(behind)).toEqual([{ finish: behind }]);
    expect(replaying).toContain(slow.runId);
    await until(() =>
      expect(verifier.logs().filter((line) => line.includes(slow.runId))).toHaveLength(1),
    );
  });
});

test('a job for rules that no verifier has waits in the queue, and holds up no other', async () => {
  const job = jobFor('puppet', '{"score":1}', 2);
  await queue.inspect(job);
  queue.offer([job]);
  expect(await throughQueue(puppet({ score: 3 }))).toMatchObject([scored(3)]);
  await until(async () => expect(await queuedRunIds(rig)).toEqual([job.runId]));
  expect(await queue.inspect(job)).toEqual({ clearedMsAgo: Infinity });
  expect((await queue.inspect(puppet({}))).clearedMsAgo).toBeLessThan(Infinity);
});

describe('the gateway', () => {
  test('learns of a bug as a bug, which is tried once and logged with its stack', async () => {
    const calls = { overview: 0, ping: 0 };
    for (const [name, Kind] of [
      ['overview', TypeError],
      ['ping', Unavailable],
    ]) {
      responder.serve(requestSubject(`run-ticket.${name}`), () => {
        calls[name]++;
        throw new Kind('it broke');
      });
    }
    await bus.flush();
    await expect(gateway.request('run-ticket.overview', null)).rejects.toThrow(Bug);
    await expect(gateway.request('run-ticket.ping', null)).rejects.toThrow(Unavailable);
    expect(calls).toEqual({ overview: 1, ping: 4 });
    expect(errorsLogged.at(-1).err.stack).toMatch(/TypeError: it broke\n.*verifier\.spec/);
  });
});
