import { given, NOON, on } from '../fixtures/given';
import { statusOf } from './run';
import { runDecider } from './run-decider';

const [run, ann, account] = [on('run:r'), on('player:ann'), on('player:ID-p')];
const EXPIRY = '2026-12-25T13:00:00.000Z';
const surge = { game: 'surge', rulesVersion: 1 };
const byAnn = { ...surge, name: 'Ann', player: 'ann', hash: 'h' };
const submission = { ...byAnn, position: 2, at: NOON };
const outcome = { score: 40, tieBreak: 0, durationMs: 5, result: {}, row: {} };

const opened = run('RunOpened', { v: 2, ...surge, seed: 7, expiresAt: EXPIRY });
const submitted = run('RunSubmitted', { v: 2, ...byAnn, log: 'D0', durationMs: 5 });
const verified = run('RunVerified', {
  v: 2,
  request: 2,
  submission,
  verifier: 'v',
  ...outcome,
  flags: [],
});
const asked = run('ReverificationRequested', { v: 2, reason: 'why', partOf: 9 });
const banned = ann('PlayerBanned', { v: 2, name: 'Ann', player: 'ann', reason: 'why' });

const verdict = (finding, request = 2, hash = 'h') => ({
  runId: 'r',
  request,
  hash,
  verifier: 'v',
  finding,
});
const scored = (score) => ({ outcome: { ...outcome, score }, flags: [] });
const replayOf = (finding, changes = {}) => ({
  verifier: 'v',
  finding,
  input: { ...surge, seed: 7, log: 'D0', durationMs: 5, ticketAgeMs: 0, ...changes },
});
const submit = (changes = {}, play = {}) => ({
  type: 'submit',
  submission: { runId: 'r', name: 'Ann', player: 'ann', log: 'D0', durationMs: 5, ...play },
  hash: 'h',
  now: Date.parse(NOON),
  overloaded: false,
  ...changes,
});
const judge = (...args) => ({ type: 'judge', verdict: verdict(...args) });
const after = (...events) => given(runDecider, ...events);

describe('opening', () => {
  const open = { type: 'open', ticket: { runId: 'r', ...surge, seed: 7, expiresAt: EXPIRY } };

  test('records the ticket, once', () => {
    expect(after().when(open)).toEqual([opened]);
    expect(after(opened).when(open)).toEqual([]);
  });

  test('is refused while the backlog is full', () => {
    expect(after().when({ ...open, overloaded: true })).toBe('unavailable');
  });
});

describe('submitting', () => {
  test('stores the play alone when no verifier has answered', () => {
    expect(after(opened).when(submit())).toEqual([submitted]);
  });

  test('stores the play with its verdict when one has, even while the backlog is full', () => {
    expect(after(opened).when(submit({ replay: replayOf(scored(40)), overloaded: true }))).toEqual([
      submitted,
      run('RunVerified', { ...verified.data, submission: { ...submission, position: 0 } }),
    ]);
  });

  test.each([
    { game: 'tidehook' },
    { rulesVersion: 2 },
    { mode: 'easy' },
    { seed: 8 },
    { log: 'D1' },
    { durationMs: 6 },
    { ticketAgeMs: 60_000 },
    { ticketAgeMs: undefined },
  ])('takes no verdict of a replay with %j', (changes) => {
    const replay = replayOf(scored(40), changes);
    expect(after(opened).when(submit({ replay }))).toEqual([submitted]);
    expect(after(opened, submitted).when(submit({ replay }))).toEqual([]);
  });

  test('takes a verdict that comes after the play was stored, once', () => {
    const late = submit({ replay: replayOf(scored(40)) });
    expect(after(opened, submitted).when(late)).toMatchObject([verified]);
    expect(after(opened, submitted, verified).when(late)).toEqual([]);
    expect(after(opened, submitted, verified, asked).when(late)).toEqual([]);
  });

  test.each([
    ['no ticket', [], {}, 'not_found'],
    ['a ticket at its expiry', [opened], { now: Date.parse(EXPIRY) }, 'ticket_expired'],
    ['a full backlog', [opened], { overloaded: true }, 'unavailable'],
    ['a ban', [opened, banned], {}, 'player_banned'],
    ['another submission', [opened, submitted], { hash: 'other' }, 'ticket_used'],
    [
      'a repeat after a disqualification',
      [opened, submitted, run('RunDisqualified', { v: 2, reason: 'why', submission })],
      {},
      'run_disqualified',
    ],
    ['an erased run', [opened, { ...submitted, erased: true }], {}, 'not_found'],
  ])('is refused for %s', (_case, events, changes, code) => {
    expect(after(...events).when(submit(changes))).toBe(code);
  });

  test('a repeat stores nothing, even after the expiry or a ban, and under a full backlog', () => {
    const late = submit({ now: Date.parse(EXPIRY), overloaded: true });
    expect(after(opened, submitted, banned).when(late)).toEqual([]);
  });

  test('a score that the client did not expect is flagged, and still stands', () => {
    const flagsOf = (expectedScore) =>
      after(opened).when(submit({ replay: replayOf(scored(40)) }, { expectedScore }))[1].data;
    expect(flagsOf(41)).toMatchObject({ score: 40, flags: ['desync'] });
    expect(flagsOf(40)).toMatchObject({ score: 40, flags: [] });
  });

  describe('on an account’s ticket', () => {
    const bound = run('RunOpened', { ...opened.data, playerId: 'p' });
    const created = account('AccountCreated', { v: 1, playerId: 'p', name: 'Mara' });
    const command = submit({}, { player: 'ID-p' });

    test('takes the account’s name', () => {
      expect(after(bound, created).when(command)).toEqual([
        run('RunSubmitted', { ...submitted.data, name: 'Mara', player: 'ID-p' }),
      ]);
    });

    test('cannot be made anonymous', () => {
      expect(after(bound, created).when(submit())).toMatchObject([{ data: { player: 'ID-p' } }]);
    });

    test.each([
      ['PlayerRenamed', { v: 1, playerId: 'p', name: 'Other' }],
      ['CountryChanged', { v: 1, playerId: 'p', country: 'SE' }],
      ['TokenReplaced', { v: 1, tokenHash: 't' }],
    ])('a ban outlasts %s', (type, data) => {
      const ban = account('PlayerBanned', { ...banned.data, player: 'ID-p' });
      expect(after(bound, created, ban, account(type, data)).when(command)).toBe('player_banned');
    });
  });
});

describe('a verdict from the queue', () => {
  test('answers the request that waits', () => {
    expect(after(opened, submitted).when(judge(scored(40)))).toMatchObject([verified]);
  });

  test.each([
    ['a second one', [opened, submitted, verified], judge(scored(1))],
    ['one for another submission', [opened, submitted], judge(scored(1), 2, 'other')],
    ['one for an earlier request', [opened, submitted, verified, asked], judge(scored(1))],
    ['one for an unused ticket', [opened], judge(scored(1))],
  ])('%s stores nothing', (_case, events, command) => {
    expect(after(...events).when(command)).toEqual([]);
  });

  test.each([
    [scored(40), 'RunVerified', { score: 40, previousScore: undefined, changedBy: undefined }],
    [scored(50), 'RunVerified', { score: 50, previousScore: 40, changedBy: 9 }],
    [{ error: 'boom', stack: 'at x' }, 'RunFailed', { error: 'boom', stack: 'at x', changedBy: 9 }],
    [{ rejected: 'illegal' }, 'RunRejected', { error: 'illegal', previousScore: 40 }],
  ])('to a re-verification says what it changed: %j', (finding, type, data) => {
    const waiting = after(opened, submitted, verified, asked);
    expect(waiting.when(judge(finding, 4))).toMatchObject([{ type, data }]);
  });

  const failed = run('RunFailed', { v: 2, request: 2, submission, error: 'boom' });

  test('counts for its re-verification if the run fails again', () => {
    const [{ data }] = after(opened, submitted, failed, asked).when(judge({ error: 'boom' }, 4));
    expect(data.changedBy).toBe(9);
  });

  test('says so if it is the first score after a failure', () => {
    const [{ data }] = after(opened, submitted, failed, asked).when(judge(scored(40), 4));
    expect(data.recovered).toBe(true);
  });

  test('answers a submission that the first release stored', () => {
    const released = [
      run('RunOpened', { ...opened.data, v: 1 }),
      run('RunSubmitted', { ...submitted.data, v: 1, requestId: 'q' }),
    ];
    expect(after(...released).when(judge(scored(40)))).toEqual([
      { ...verified, metadata: { requestId: 'q' } },
    ]);
  });
});

test.each([
  ['open', [opened], NOON],
  ['expired', [opened], EXPIRY],
  ['pending', [opened, submitted], EXPIRY],
  ['verified', [opened, submitted, verified, asked], EXPIRY],
])('a run is %s', (status, events, now) => {
  expect(statusOf(after(...events).state.run, Date.parse(now))).toBe(status);
});
