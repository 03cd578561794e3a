import { compare } from './findings';
import { Ledger } from './ledger';

const NOTHING = { lost: [], duplicated: [], wrong: [], unexpected: [], misranked: [] };

/** Ann's a and c and Bob's b are listed, b ahead of c as the earlier; p is poisoned; u never landed. */
function findingsAfter(tamper) {
  const ledger = new Ledger();
  const stored = new Map();
  const send = (runId, name, score, more = {}) => {
    const run = { runId, game: 'g', name, score, tieBreak: 0, acknowledged: true, ...more };
    ledger.runs.set(runId, run);
    if (run.acknowledged) stored.set(runId, { position: stored.size, types: ['sent', 'judged'] });
    return { id: runId, name, score };
  };
  const [a, b, c] = [send('a', 'ann', 9), send('b', 'bob', 5), send('c', 'ann', 5)];
  send('p', 'pat', 7, { poison: 'hang' });
  send('u', 'una', 3, { acknowledged: false });
  const scene = { a, b, c, run: [a, b, c], player: [a, b], poisoned: 'failed', ledger, stored };
  tamper(scene);

  const ranked = (rows) => rows.map((row, index) => ({ ...row, rank: index + 1 }));
  const [run, player] = [scene.run, scene.player].map(ranked);
  const unlisted = new Map([['p', { status: scene.poisoned }]]);
  return compare(ledger, {
    stored,
    boards: [{ game: 'g', run, player, podium: player }],
    unlisted,
  });
}

test.each([
  ['nothing amiss', () => undefined, {}],
  ['a missing row', (s) => s.run.pop(), { lost: ['c'] }],
  ['a run that the log lacks too', (s) => s.stored.delete(s.run.pop().id), { lost: ['c'] }],
  ['an unanswered run, stored only', (s) => s.stored.set('u', { types: [] }), { lost: ['u'] }],
  ['a poisoned run left pending', (s) => (s.poisoned = 'pending'), { lost: ['p'] }],
  ['a poisoned run that passed', (s) => (s.poisoned = 'verified'), { wrong: ['p'] }],
  ['a second row', (s) => s.run.push(s.c), { duplicated: ['c'], misranked: ['c'] }],
  ['a second verdict', (s) => s.stored.get('a').types.push('judged'), { duplicated: ['a'] }],
  ['another score on the board', (s) => s.a.score++, { wrong: ['a'] }],
  [
    'another score in the reply',
    (s) => (s.ledger.runs.get('a').answeredScore = 1),
    { wrong: ['a'] },
  ],
  [
    'a row that nobody sent',
    (s) => s.run.push({ id: 'x' }),
    { unexpected: ['x'], misranked: ['x'] },
  ],
  ['a tie in the wrong order', (s) => (s.run = [s.a, s.c, s.b]), { misranked: ['b', 'c'] }],
  ['a player left out', (s) => s.player.pop(), { misranked: ['b', 'b'] }],
])('%s', (_, tamper, expected) => {
  expect(findingsAfter(tamper)).toEqual({ ...NOTHING, ...expected });
});
