import { hash } from 'node:crypto';
import { judgeAftermath } from './aftermath';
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
  const scene = {
    a,
    b,
    c,
    run: [a, b, c],
    player: [a, b],
    live: [],
    poisoned: 'failed',
    sent,
    stored,
  };
  tamper(scene);

  const ranked = (rows) => rows.map((row, index) => ({ ...row, rank: index + 1 }));
  const [run, player, live] = [scene.run, scene.player, scene.live].map(ranked);
  const unlisted = new Map([['p', { status: scene.poisoned }]]);
  const board = {
    game: 'g',
    lowerIsBetter: scene.lowerIsBetter,
    run,
    player,
    live,
    podium: player,
  };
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
  ['a live run off the live board', (s) => (s.sent.b.receipts = 'sound'), { misranked: ['b'] }],
  ['an open run on the live board', (s) => s.live.push(s.a), { misranked: ['a'] }],
  ['a row of a shared seed', (s) => (s.sent.b.sharedSeed = true), { wrong: ['b'] }],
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

const standings = (...top) => ({
  top,
  total: top.length,
  digest: hash('sha256', top.map(({ runId, score }) => `${runId} ${score}\n`).join('')),
});

/** In the round, Ann's live run a beat Bob's copy b, and was disqualified after the final. */
function aftermathAfter(tamper) {
  const ledger = new Ledger();
  const [a, b] = [
    { runId: 'a', score: 3 },
    { runId: 'b', score: 4 },
  ];
  const sent = { game: 'hurdles', due: 'listed', tieBreak: 0 };
  ledger.runs.set('a', {
    ...sent,
    ...a,
    player: { playerId: 'ann' },
    receipts: 'sound',
    disqualified: true,
  });
  ledger.runs.set('b', { ...sent, ...b, player: { playerId: 'bob' }, copiedFrom: 'a' });
  const ann = { playerId: 'ann', tickets: ['a'], refusals: ['no_attempts_left'] };
  const bob = { playerId: 'bob', tickets: ['b'], refusals: [] };
  const round = { competition: 'cup', attempts: 1, held: false, entrants: [ann, bob] };
  ledger.rounds.push(round);

  const [log, posts] = [[], []];
  const append = (stream, type, data = {}, news = undefined) => {
    const position = log.length + 1;
    log.push({ stream, type, position, at: `t${position}`, data: { competition: 'cup', ...data } });
    const about = stream.startsWith('run:') ? { runId: stream.slice(4) } : { competition: 'cup' };
    const message = { type: news, timestamp: `t${position}`, data: about };
    if (news) posts.push({ id: `id${position}`, message, accepted: true });
    return log.at(-1);
  };
  const enter = (runId, playerId) => {
    append(`attempts:cup:1:${playerId}`, 'AttemptSpent');
    append(`run:${runId}`, 'RunOpened', { playerId });
    append(`run:${runId}`, 'RunSubmitted');
  };
  append('round:cup:1', 'RoundOpened', {}, 'competition.opened');
  enter('a', 'ann');
  enter('b', 'bob');
  const scene = {
    ...{ round, ann, log, posts, append, enter, a, b },
    live: append('run:a', 'RunVerified', { pace: 'live' }, 'run.verified'),
    open: append('run:b', 'RunVerified', {}, 'run.verified'),
    flag: append('run:b', 'RunFlagged', { copiedFrom: 'a' }, 'run.flagged'),
    close: append('round:cup:1', 'RoundClosed'),
    final: append('round:cup:1', 'RoundFinalized', standings(a, b), 'competition.final'),
    amendment: append('round:cup:1', 'RoundAmended', standings(b), 'competition.amended'),
    boards: new Map([['cup', [{ id: 'b', score: 4 }]]]),
    sources: new Map([['b', 'a']]),
    /** Takes away events, and what was sent of them. */
    undo(...events) {
      scene.log = log.filter((event) => !events.includes(event));
      scene.posts = posts.filter(({ message }) =>
        events.every(({ at }) => at !== message.timestamp),
      );
    },
  };
  tamper(scene);
  const found = Object.entries(judgeAftermath(ledger, scene));
  return found.filter(([, lines]) => lines.length > 0).map(([check]) => check);
}

test.each([
  ['nothing amiss', () => undefined, []],
  ['an extra attempt', (s) => (s.enter('c', 'ann'), s.ann.tickets.push('c')), ['attempts']],
  [
    'an attempt without a ticket',
    (s) => (s.round.attempts++, s.append('attempts:cup:1:ann', 'AttemptSpent')),
    ['attempts'],
  ],
  ['a retry that spent an attempt', (s) => (s.round.attempts++, s.enter('c', 'ann')), ['attempts']],
  ['a refusal with an attempt left', (s) => s.round.attempts++, ['attempts']],
  ['a missing final', (s) => s.undo(s.final, s.amendment), ['finals']],
  [
    'a second final',
    (s) => s.append('round:cup:1', 'RoundFinalized', standings(s.b), 'competition.final'),
    ['finals', 'standings'],
  ],
  ['a final that no admin asked for', (s) => (s.round.held = true), ['finals']],
  [
    'a final in the wrong order',
    (s) => Object.assign(s.final.data, standings(s.b, s.a)),
    ['standings'],
  ],
  ['a final without an entry', (s) => Object.assign(s.final.data, standings(s.a)), ['standings']],
  ['a wrong digest', (s) => (s.final.data.digest = ''), ['standings']],
  ['a missing amendment', (s) => s.undo(s.amendment), ['standings']],
  ['a round’s board without its row', (s) => s.boards.set('cup', []), ['standings']],
  ['a live run stored as open', (s) => (s.live.data.pace = 'open'), ['paces']],
  ['an open run stored as live', (s) => (s.open.data.pace = 'live'), ['paces']],
  ['a copy without its flag', (s) => s.undo(s.flag), ['copies']],
  [
    'a second flag',
    (s) => s.append('run:b', 'RunFlagged', { copiedFrom: 'a' }, 'run.flagged'),
    ['copies'],
  ],
  [
    'a flag on the source',
    (s) => s.append('run:a', 'RunFlagged', { copiedFrom: 'b' }, 'run.flagged'),
    ['copies'],
  ],
  ['a flag that is not shown', (s) => s.sources.clear(), ['copies']],
  ['a delivery that came twice', (s) => s.posts.push(s.posts[0]), []],
  ['a missing delivery', (s) => s.posts.pop(), ['missingDeliveries']],
  ['a failure that was not retried', (s) => (s.posts[0].accepted = false), ['missingDeliveries']],
  ['a retry with a new id', (s) => s.posts.push({ ...s.posts[0], id: 'new' }), ['unstableIds']],
  ['one id for two messages', (s) => (s.posts[1].id = s.posts[0].id), ['unstableIds']],
  ['a wrong signature', (s) => s.posts.push({ id: 'x' }), ['falseDeliveries']],
  [
    'news of nothing',
    (s) => s.posts.push({ id: 'x', message: { ...s.posts[0].message, timestamp: 't0' } }),
    ['falseDeliveries'],
  ],
])('of a round and its webhooks: %s', (_, tamper, failing) => {
  expect(aftermathAfter(tamper)).toEqual(failing);
});
