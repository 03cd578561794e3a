import { compare } from './findings';
import { Ledger } from './ledger';
import { wrongAccounts, wrongActs } from './records';

const NOTHING = { lost: [], duplicated: [], wrong: [], unexpected: [], misranked: [] };

/** Ann's a and c and Bob's b are listed, b ahead of c as the earlier; p is poisoned; u never landed. */
function findingsAfter(tamper) {
  const ledger = new Ledger();
  const stored = new Map();
  const send = (runId, name, score, more = {}) => {
    const sent = { runId, game: 'g', player: { name }, score, tieBreak: 0 };
    const run = { ...sent, due: 'listed', acknowledged: true, ...more };
    ledger.runs.set(runId, run);
    if (run.acknowledged) stored.set(runId, { position: stored.size, events: 2 });
    return { id: runId, name, playerId: null, score };
  };
  const [a, b, c] = [send('a', 'ann', 9), send('b', 'bob', 5), send('c', 'ann', 5)];
  send('p', 'pat', 0, { due: 'failed' });
  send('u', 'una', 3, { acknowledged: false });
  const sent = Object.fromEntries(ledger.runs);
  const scene = { a, b, c, run: [a, b, c], player: [a, b], poisoned: 'failed', sent, stored };
  tamper(scene);

  const ranked = (rows) => rows.map((row, index) => ({ ...row, rank: index + 1 }));
  const [run, player] = [scene.run, scene.player].map(ranked);
  const unlisted = new Map([['p', { status: scene.poisoned }]]);
  const board = { game: 'g', lowerIsBetter: scene.lowerIsBetter, run, player, podium: player };
  return compare(ledger, { stored, boards: [board], unlisted });
}

test.each([
  ['nothing amiss', () => undefined, {}],
  ['a missing row', (s) => s.run.pop(), { lost: ['c'] }],
  ['a run that the log lacks too', (s) => s.stored.delete(s.run.pop().id), { lost: ['c'] }],
  ['an unanswered run, stored only', (s) => s.stored.set('u', { events: 1 }), { lost: ['u'] }],
  ['a poisoned run left pending', (s) => (s.poisoned = 'pending'), { lost: ['p'] }],
  ['a poisoned run that passed', (s) => (s.poisoned = 'verified'), { wrong: ['p'] }],
  ['an illegal run that failed', (s) => (s.sent.p.due = 'rejected'), { wrong: ['p'] }],
  ['a second row', (s) => s.run.push(s.c), { duplicated: ['c'], misranked: ['c'] }],
  ['a second verdict', (s) => s.stored.get('a').events++, { duplicated: ['a'] }],
  ['another score on the board', (s) => s.a.score++, { wrong: ['a'] }],
  ['another score in the reply', (s) => (s.sent.a.answeredScore = 1), { wrong: ['a'] }],
  ['a row under an old name', (s) => (s.b.name = 'rob'), { wrong: ['b'] }],
  ['a row of an account’s namesake', (s) => (s.sent.b.player.playerId = '1'), { wrong: ['b'] }],
  ['a row in another mode', (s) => (s.sent.b.mode = 'hill'), { wrong: ['b'] }],
  ['a disqualified row', (s) => (s.sent.b.disqualified = true), { wrong: ['b'] }],
  ['a banned player’s row', (s) => (s.sent.b.player.banned = true), { wrong: ['b'] }],
  ['an erased player’s row', (s) => (s.sent.b.player.erased = true), { wrong: ['b'] }],
  [
    'a row that nobody sent',
    (s) => s.run.push({ id: 'x' }),
    { unexpected: ['x'], misranked: ['x'] },
  ],
  ['a tie in the wrong order', (s) => (s.run = [s.a, s.c, s.b]), { misranked: ['b', 'c'] }],
  ['a player left out', (s) => s.player.pop(), { misranked: ['b', 'b'] }],
  [
    'the highest first where lower is better',
    (s) => Object.assign(s, { lowerIsBetter: true, player: [s.b, s.c] }),
    { misranked: ['b', 'c', 'a'] },
  ],
])('%s', (_, tamper, expected) => {
  expect(findingsAfter(tamper)).toEqual({ ...NOTHING, ...expected });
});

test.each([
  [{ 1: 'Ann' }, []],
  [{}, ['account 1 is missing in the log']],
  [{ 1: 'Anna' }, ['account 1 is Anna in the log']],
  [{ 1: 'Ann', 2: 'Bo' }, ['account 2 is Bo in the log']],
  [{ 1: 'Ann', 3: 'ANN' }, ['two guests are named like ANN']],
])('with Ann a guest and Bo erased, the accounts %j give %j', (accounts, expected) => {
  const guests = [
    { playerId: '1', name: 'Ann' },
    { playerId: '2', name: 'Bo', erased: true },
  ];
  expect(wrongAccounts({ guests }, { accounts: new Map(Object.entries(accounts)) })).toEqual(
    expected,
  );
});

test('an act that left too few events or too many is named', () => {
  const acts = new Map(Object.entries({ lost: 1, right: 4, doubled: 1 }));
  const reasons = new Map(Object.entries({ right: 4, doubled: 2 }));
  expect(wrongActs({ acts }, { reasons })).toEqual([
    'lost is in 0 events, not 1',
    'doubled is in 2 events, not 1',
  ]);
});
