import { hash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { waitFor } from '../../tools/harness/waiting';
import { begin, CLI } from '../../tools/stack/fixtures/commands';
import { startReceiver } from '../e2e/fixtures/receiver';
import { sharedStack } from '../e2e/fixtures/shared-stack';

const STROKES = 'tests/e2e/fixtures/strokes-game.cjs';
const HOUR_MS = 3_600_000;
let stack;
/** Each competition has days of its own, later than all before it. */
let now = Date.parse('2031-05-01T12:00:00Z');

beforeAll(async () => {
  stack = await sharedStack();
});
afterAll(() => stack?.stop());

const iso = (hours) => new Date(now + hours * HOUR_MS).toISOString();
const newDay = () => stack.setClock((now += 72 * HOUR_MS));

/** Runs a command line that has no argument with a space in it. */
function cli(line, env = {}) {
  const args = [CLI, ...line.split(' ')];
  return begin(process.execPath, args, { env: { REPLAYBOARD_URL: stack.url, ...env } }).ended;
}
async function text(line, env = {}) {
  const { code, stdout, stderr } = await cli(line, env);
  if (code !== 0) throw new Error(`${line} gave ${code}: ${stderr}`);
  return stdout;
}
const json = async (line, env?) => JSON.parse(await text(`${line} --json`, env));
const admin = (line) => json(`admin ${line}`, { ADMIN_TOKEN: stack.adminToken });

async function create(slug, terms) {
  await newDay();
  const times = { opensAt: iso(0), closesAt: iso(1) };
  await stack.client.admin.competitions.create({ slug, seed: 'shared', ...times, ...terms });
}
const whenIt = (slug, round, status) =>
  waitFor(status, async () => (await stack.client.competition(slug, { round })).status === status);

test('an admin runs a competition from the command line, and a player enters it', async () => {
  await newDay();
  const terms = `--game tidehook --seed per-run --opens-at ${iso(1)} --closes-at ${iso(2)}`;
  expect(
    await admin(`competitions create cup ${terms} --attempts 5 --no-guests --pace live`),
  ).toMatchObject({ status: 'upcoming', attempts: 5, guests: false, pace: 'live' });
  expect(await cli('play --competition cup')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('only live runs'),
  });
  const changed = await admin(
    'competitions change cup --attempts 1 --guests --pace none --finalize manual',
  );
  expect(changed).toMatchObject({ attempts: 1, guests: true, finalize: 'manual' });
  expect(changed).not.toHaveProperty('pace');

  await stack.advanceClock(HOUR_MS);
  const ann = { REPLAYBOARD_PLAYER_TOKEN: (await stack.createPlayer({ name: 'Ann' })).token };
  const run = await json('play --competition cup --bot searching --max-actions 300', ann);
  expect(run).toMatchObject({ game: 'tidehook', competition: 'cup', round: 1 });
  expect((await cli('play --competition cup --max-actions 9', ann)).code).toBe(3);
  expect(await text('competitions', ann)).toMatch(/^cup +tidehook +1 +open .* 0 of 1 +cup$/m);
  expect(await text(`verify ${run.runId}`, ann)).toContain('as claimed');
  expect(await text('scores --competition cup --round 1')).toMatch(
    new RegExp(`^tidehook, round 1 of cup: 1 player\n.*\n.*${run.runId}`),
  );

  await stack.advanceClock(HOUR_MS);
  await whenIt('cup', 1, 'provisional');
  expect(await cli('audit cup')).toMatchObject({
    code: 2,
    stderr: 'cup has no final round yet: round 1 is provisional\n',
  });
  expect((await admin('review --game tidehook')).runs[0]).toMatchObject({
    runId: run.runId,
    why: expect.arrayContaining(['winner']),
  });
  expect(await admin(`approve ${run.runId}`)).toMatchObject({ changed: true });
  expect(await admin('competitions finalize cup --round 1')).toMatchObject({ status: 'final' });
  expect(await text('audit cup')).toMatch(/^Round 1 of cup passes its audit.\n.*no commitment/);
});

test('a cancelled competition stays on the admin’s list', async () => {
  await create('rained-off', { game: 'surge' });
  await admin('competitions cancel rained-off --reason rain');
  expect((await admin('competitions list')).competitions).toContainEqual(
    expect.objectContaining({ slug: 'rained-off', status: 'cancelled' }),
  );
});

test.each([
  ['surge', { maxActions: 150 }],
  ['tidehook', { bot: 'searching', maxActions: 900 }],
  ['strokes', { play: { log: 'x'.repeat(40) } }],
])(
  'the kit plays %s live on its own clock, in a round that counts nothing else',
  async (game, how) => {
    const competition = `live-${game}`;
    await create(competition, { game, pace: 'live', seed: 'per-run' });
    const [first, second, open] = await Promise.all(
      [true, true, false].map((live, index) =>
        stack.playRun({ competition, name: `Player ${index}`, live, seed: 7, ...how }),
      ),
    );
    expect(first.entry.durationMs).toBeGreaterThan(20_000);
    expect([first, second, open].map(({ pace, paceReason }) => paceReason ?? pace)).toEqual([
      'live',
      'live',
      'no-receipts',
    ]);
    expect((await stack.client.scores({ competition })).total).toBe(2);
  },
);

test('scores --pace live leaves out the open runs', async () => {
  await newDay();
  const { runId } = await stack.playRun({ live: true, maxActions: 30 });
  await stack.playRun({ maxActions: 30 });
  expect((await json('scores surge --window day --pace live')).scores).toMatchObject([
    { id: runId },
  ]);
});

describe('audit', () => {
  /** Fewer strokes win, and then more of them in capitals. */
  const LOGS = ['XX', 'xx', 'xxx', 'xxxx'];
  let ids;
  let commitment;

  beforeAll(async () => {
    await create('open', { game: 'strokes', repeat: 'day' });
    commitment = (await stack.client.competition('open')).seedCommitment;
    const enter = (name, log) => stack.playRun({ competition: 'open', name, play: { log } });
    const cheat = await enter('Cheat', 'x');
    ids = [];
    // Worst first, so that the order of arrival explains no tie.
    for (const log of LOGS.toReversed()) ids.unshift((await enter(`P${ids.length}`, log)).runId);
    await stack.advanceClock(24 * HOUR_MS);
    await whenIt('open', 1, 'final');
    await stack.client.admin.disqualify(cheat.runId, { reason: 'a test' });
    await waitFor(
      'the amendment',
      async () => (await stack.client.competition('open', { round: 1 })).standings[1],
    );
  });

  /** Audits through a proxy on loopback. `edit` may change a reply's body, or give a refusal instead. */
  async function auditThrough(edit) {
    const proxy = createServer(async (request, response) => {
      const reply = await fetch(stack.url + request.url);
      // A snapshot is a line for its head, and then one for each row.
      const [body, ...scores] = (await reply.text()).trim().split('\n').map(JSON.parse);
      const isSnapshot = request.url.includes('/snapshot');
      if (isSnapshot) body.scores = scores;
      const { status = reply.status, problem } = edit(body, request.url) ?? {};
      const lines =
        isSnapshot && !problem
          ? [{ ...body, total: body.scores.length, scores: undefined }, ...body.scores]
          : [problem ?? body];
      response.writeHead(status, { 'retry-after': '1' });
      response.end(lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
    });
    await once(proxy.listen(0, '127.0.0.1'), 'listening');
    const url = `http://127.0.0.1:${proxy.address().port}`;
    return cli(`audit open ${STROKES} --round 1 --url ${url}`).finally(() => proxy.close());
  }

  /** Changes the board's rows. A `thorough` forger also declares standings that match them. */
  const editRows = (change, thorough?) => {
    const forged = (rows) => change(rows).map((row, index) => ({ ...row, rank: index + 1 }));
    return (body) => {
      if (body.scores) body.scores = forged(body.scores);
      if (!thorough || !body.standings) return;
      const rows = forged(ids.map((id, index) => ({ id, score: LOGS[index].length })));
      const digest = hash('sha256', rows.map(({ id, score }) => `${id} ${score}\n`).join(''));
      const top = rows.map(({ id, score }) => ({ runId: id, score }));
      body.standings = [{ total: rows.length, digest, top }];
    };
  };
  const editRound = (change) => (body) => void (body.standings && change(body));
  const ofSecondReplay = (edit) => (body, url) => (url.includes(ids[1]) ? edit(body) : undefined);
  const refusal = (status, code, retryable) => ({
    status,
    problem: { code, detail: code, retryable },
  });

  test('passes the last final round of an outside game, as amended, while the next is open', async () => {
    expect(await stack.client.competition('open')).toMatchObject({ round: 2, status: 'open' });
    const result = await json(`audit open --commitment ${commitment}`, { GAME_MODULES: STROKES });
    expect(result).toMatchObject({ ok: true, round: 1, entries: 4, amendments: 1 });
  });

  test('asks for a game that it lacks, and fails on another commitment than the noted one', async () => {
    expect(await cli('audit open --round 1')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('module or manifest'),
    });
    expect(await cli(`audit open --round 1 --commitment ${'0'.repeat(64)}`)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('not the one that was noted'),
    });
  });

  test('waits out a rate limit', async () => {
    const limited = new Set(['/api/health']);
    const { code, stdout } = await auditThrough((_body, url) =>
      limited.size < limited.add(url).size ? refusal(429, 'rate_limited', true) : undefined,
    );
    expect([code, limited.size]).toEqual([0, 3 + LOGS.length]);
    expect(stdout).toContain('4 runs replayed');
  });

  test.each([
    [
      'a changed score',
      editRows(([first, ...rest]) => [{ ...first, score: 1 }, ...rest], true),
      /rank 1 .* is listed with 1, but replays to 2/,
    ],
    [
      'swapped scores',
      editRows(([a, b, c, d]) => [a, b, d, c], true),
      /rank 4 .* has a better score than rank 3/,
    ],
    [
      'a swapped tie',
      editRows(([a, b, ...rest]) => [b, a, ...rest], true),
      /rank 2 .* has a better tie-break than rank 1/,
    ],
    ['a dropped row', editRows((rows) => rows.slice(1)), /has 3 rows, but the standings declare 4/],
    [
      'a row in place of another',
      editRows(([a, , c, d]) => [a, a, c, d]),
      /do not match the digest/,
    ],
    ['a wrong seed', editRound((round) => (round.revealedSeed += 1)), /not match the commitment/],
    [
      'a wrong salt',
      editRound((round) => (round.salt = '0'.repeat(64))),
      /not match the commitment/,
    ],
    [
      'an entry with another seed',
      ofSecondReplay((replay) => void (replay.seed = (replay.seed ^ 1) >>> 0)),
      /rank 2 .* was played with seed \d+, not the round's \d+/,
    ],
    [
      'a withheld replay',
      ofSecondReplay(() => refusal(404, 'not_found', false)),
      /rank 2 .* the server withholds it/,
    ],
  ])('fails with one line on %s', async (_, edit, fault) => {
    const { code, stdout, stderr } = await auditThrough(edit);
    const line = stderr.trimEnd().split('\n').at(-1);
    expect(line).toMatch(/^Round 1 of open fails its audit: /);
    expect(line).toMatch(fault);
    expect([code, stdout]).toEqual([1, '']);
  });
});

test('an erasure below the top ten is no amendment and no news, and the round passes its audit', async () => {
  const { client } = stack;
  await create('crowd', { game: 'strokes' });
  const runs = [];
  for (let rank = 1; rank <= 13; rank++) {
    const { runId } = await client.openRun({ competition: 'crowd' });
    runs[rank] = await client.finish(runId, { name: `Rank ${rank}`, log: 'x'.repeat(rank) });
  }
  await stack.advanceClock(HOUR_MS);
  await whenIt('crowd', 1, 'final');
  const [{ at, top, ...declared }] = (await client.competition('crowd')).standings;
  const receiver = await startReceiver();
  try {
    await client.admin.webhooks.create({ url: receiver.url, events: ['competition.amended'] });
    async function standingsAfter(act, total) {
      await act;
      const read = async () => (await client.competition('crowd')).standings;
      await waitFor('the standings', async () => (await read()).at(-1).total === total);
      return read();
    }
    const why = { reason: 'a test' };
    expect(await standingsAfter(client.admin.erase('Rank 12', why), 12)).toMatchObject([
      { at, top, beforeErasures: declared },
    ]);
    expect(await json(`audit crowd ${STROKES}`)).toMatchObject({
      ok: true,
      entries: 12,
      amendments: 0,
    });

    expect(await standingsAfter(client.admin.disqualify(runs[13].runId, why), 11)).toHaveLength(2);
    expect(await standingsAfter(client.admin.erase('Rank 1', why), 10)).toHaveLength(3);
    await waitFor('two posts', () => receiver.requests.length >= 2);
    expect(receiver.requests.map(({ body }) => JSON.parse(body).data.total).sort()).toEqual([
      10, 11,
    ]);
  } finally {
    receiver.stop();
  }
});
