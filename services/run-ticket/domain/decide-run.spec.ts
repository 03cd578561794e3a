import { decide } from './decide-run';
import { runFrom, statusOf } from './run';

const NOON = Date.parse('2026-12-25T12:00:00Z');
const EXPIRY = NOON + 1000;

const open = {
  type: 'open',
  ticket: { game: 'surge', rulesVersion: 1, seed: 7, expiresAt: new Date(EXPIRY).toISOString() },
};
const submit = (changes = {}) => ({
  type: 'submit',
  submission: { runId: 'r', name: 'Ann', player: 'ann', log: 'D0', durationMs: 5, requestId: 'q' },
  hash: 'h',
  now: NOON,
  banned: false,
  overloaded: false,
  ...changes,
});
const verdict = (request, finding, hash = 'h') => ({
  type: 'judge',
  verdict: { runId: 'r', request, hash, verifier: 'v', finding },
});
const scored = (score) => ({
  outcome: { score, tieBreak: 0, durationMs: 5, result: {}, row: {} },
  flags: [],
});
const admin = (type, changes = {}) => ({
  type,
  actor: 'admin',
  reason: 'why',
  requestId: 'q',
  ...changes,
});

/** The run that these commands leave. Each must record an event. */
function given(...commands) {
  const history = [];
  for (const command of commands) {
    const { value: event } = decide(runFrom(history), command);
    const version = history.length + 1;
    expect(event).toBeTruthy();
    history.push({
      ...event,
      stream: 'run:r',
      version,
      position: 10 * version,
      at: new Date(NOON).toISOString(),
    });
  }
  return runFrom(history);
}

/** The event's type, the refusal's code, or `nothing`. */
function when(run, command) {
  const decision = decide(run, command);
  return decision.ok ? (decision.value?.type ?? 'nothing') : decision.code;
}

const submitted = [open, submit()];
const verified = [...submitted, verdict(2, scored(100))];

test.each([
  ['an unknown run', [], submit(), 'not_found'],
  ['the last millisecond', [open], submit({ now: EXPIRY - 1 }), 'RunSubmitted'],
  ['an expired ticket', [open], submit({ now: EXPIRY }), 'ticket_expired'],
  ['a banned name', [open], submit({ banned: true }), 'player_banned'],
  ['a full backlog', [open], submit({ overloaded: true }), 'unavailable'],
  ['another submission', submitted, submit({ hash: 'other' }), 'ticket_used'],
  ['a late repeat under load', submitted, submit({ now: EXPIRY, overloaded: true }), 'nothing'],
  ['a disqualified repeat', [...verified, admin('disqualify')], submit(), 'run_disqualified'],

  ['a first verdict', submitted, verdict(2, scored(1)), 'RunVerified'],
  ['a crash', submitted, verdict(2, { error: 'boom' }), 'RunFailed'],
  ['a second verdict for one request', verified, verdict(2, scored(1)), 'nothing'],
  ['a verdict on another submission', submitted, verdict(2, scored(1), 'other'), 'nothing'],
  ['a verdict on no submission', [open], verdict(2, scored(1)), 'nothing'],
  [
    'an old verdict for a new request',
    [...verified, admin('reverify')],
    verdict(2, scored(1)),
    'nothing',
  ],

  ['disqualifying a bare ticket', [open], admin('disqualify'), 'invalid_request'],
  ['disqualifying a pending run', submitted, admin('disqualify'), 'RunDisqualified'],
  ['disqualifying twice', [...verified, admin('disqualify')], admin('disqualify'), 'nothing'],
  ['reinstating a run in good standing', verified, admin('reinstate'), 'nothing'],
  ['re-verifying a pending run', submitted, admin('reverify'), 'nothing'],
  [
    "a second call from one game's re-verification",
    [...verified, admin('reverify', { partOf: 99 }), verdict(4, scored(100))],
    admin('reverify', { partOf: 99 }),
    'nothing',
  ],
])('%s', (_name, before, command, expected) => {
  expect(when(given(...before), command)).toBe(expected);
});

test("a new score names the one that it replaces, and keeps the submission's place", () => {
  const run = given(...verified, admin('reverify'));
  expect(decide(run, verdict(4, scored(120))).value.data).toMatchObject({
    score: 120,
    previousScore: 100,
    submission: { position: 20, player: 'ann' },
  });
  expect(decide(run, verdict(4, scored(100))).value.data.previousScore).toBeUndefined();
});

test('the status follows the time, the latest verdict and moderation', () => {
  expect(statusOf(given(open), EXPIRY - 1)).toBe('open');
  expect(statusOf(given(open), EXPIRY)).toBe('expired');
  expect(statusOf(given(...submitted), EXPIRY)).toBe('pending');
  expect(statusOf(given(...verified, admin('reverify')), EXPIRY)).toBe('verified');
  expect(statusOf(given(...verified, admin('reverify'), verdict(4, { error: 'x' })), NOON)).toBe(
    'failed',
  );
  expect(statusOf(given(...verified, admin('disqualify')), NOON)).toBe('disqualified');
  expect(statusOf(given(...verified, admin('disqualify'), admin('reinstate')), NOON)).toBe(
    'verified',
  );
});
