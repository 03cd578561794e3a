import { given, NOON, on } from '../fixtures/given';
import { moderationDecider } from './moderation-decider';

const [ann, bulk] = [on('player:ann'), on('bulk:b')];
const surge = { game: 'surge', rulesVersion: 1 };
const why = { reason: 'why' };
const aboutAnn = { v: 2, name: 'Ann', player: 'ann', reason: 'why' };
const [banned, unbanned] = [ann('PlayerBanned', aboutAnn), ann('PlayerUnbanned', aboutAnn)];
const after = (...events) => given(moderationDecider, ...events);

function played(runId, name = 'Ann') {
  const run = on(`run:${runId}`);
  const about = { ...surge, name, player: name.toLowerCase(), hash: 'h' };
  return [
    run('RunOpened', { v: 2, ...surge, seed: 7, expiresAt: NOON }),
    run('RunSubmitted', { v: 2, ...about, durationMs: 5 }),
    run('RunFailed', { v: 2, request: 2, submission: { ...about, position: 2 }, error: 'boom' }),
  ];
}
const disqualified = (runId, bulkId) =>
  on(`run:${runId}`)('RunDisqualified', { v: 2, reason: 'why', bulkId });

describe('a ban', () => {
  const ban = { ...why, action: 'ban', player: 'ann', name: 'Ann' };

  test('is recorded once, and can be lifted', () => {
    expect(after().when(ban)).toEqual([banned]);
    expect(after(banned).when(ban)).toEqual([]);
    expect(after(banned).when({ ...ban, action: 'unban' })).toEqual([unbanned]);
    expect(after().when({ ...ban, action: 'unban' })).toEqual([]);
  });

  test('of everyone who gives no name is refused, though an old one can be lifted', () => {
    const old = on('player:anon')('PlayerBanned', { ...aboutAnn, player: 'anon' });
    expect(after().when({ ...ban, player: 'anon' })).toBe('invalid_request');
    expect(after(old).when({ ...ban, action: 'unban', player: 'anon' })).toHaveLength(1);
  });

  test('of an account that does not exist is refused', () => {
    expect(after().when({ ...ban, player: 'ID-p' })).toBe('not_found');
  });
});

describe('on a run', () => {
  const act = (action, more = {}) => ({ ...why, action, runId: 'r', ...more });

  test('a disqualification is recorded once, and can be undone', () => {
    expect(after(...played('r')).when(act('disqualify'))).toMatchObject([
      { type: 'RunDisqualified', data: { submission: { position: 2, player: 'ann' } } },
    ]);
    const excluded = after(...played('r'), disqualified('r'));
    expect(excluded.when(act('disqualify'))).toEqual([]);
    expect(excluded.when(act('reinstate'))).toMatchObject([{ type: 'RunReinstated' }]);
  });

  test('an act needs a submission', () => {
    expect(after().when(act('disqualify'))).toBe('not_found');
    expect(after(played('r')[0]).when(act('reverify'))).toBe('invalid_request');
  });

  test('a run joins each re-verification of its game once, and not before its first verdict', () => {
    const [opened, submitted, failed] = played('r');
    const asked = on('run:r')('ReverificationRequested', { v: 2, reason: 'why', partOf: 9 });
    const reverify = (partOf) => act('reverify', { partOf });
    expect(after(opened, submitted).when(reverify(9))).toEqual([]);
    expect(after(opened, submitted, failed).when(reverify(9))).toEqual([asked]);
    expect(after(opened, submitted, failed, asked, failed).when(reverify(9))).toEqual([]);
    expect(after(opened, submitted, failed, asked, failed).when(reverify(10))).toHaveLength(1);
  });

  test.each([9, undefined])('a whole game’s takes over a run that waits for %s', (partOf) => {
    const asked = (by) =>
      on('run:r')('ReverificationRequested', { v: 2, reason: 'why', partOf: by });
    const waiting = after(...played('r'), asked(partOf));
    expect(waiting.when(act('reverify', { partOf: 10 }))).toEqual([asked(10)]);
    expect(waiting.when(act('reverify', { partOf }))).toEqual([]);
    expect(waiting.when(act('reverify'))).toEqual([]);
  });
});

describe('a bulk act', () => {
  const runs = [...played('r1'), ...played('r2'), ...played('r3', 'Bo')];
  const all = { ...why, action: 'bulk', bulkId: 'b', runIds: ['r1', 'r2', 'r3', 'unknown'] };
  const streamsOf = (events) => events.map(({ stream, type }) => `${type} ${stream}`);

  test('bans each player once, and lists what it changed', () => {
    const events = after(...runs).when({ ...all, act: 'ban' });
    expect(streamsOf(events)).toEqual([
      'PlayerBanned player:ann',
      'PlayerBanned player:bo',
      'BulkModerated bulk:b',
    ]);
    expect(events[2].data).toEqual({ v: 1, reason: 'why', action: 'ban', runIds: ['r2', 'r3'] });
  });

  test('counts also for what is excluded already', () => {
    const two = [...runs, disqualified('r1'), disqualified('r2', 'other')];
    expect(streamsOf(after(...two).when({ ...all, act: 'disqualify' }))).toEqual([
      'RulingSeconded run:r1',
      'RulingSeconded run:r2',
      'RunDisqualified run:r3',
      'BulkModerated bulk:b',
    ]);
  });

  test('frees nothing, when it is undone, that another act holds', () => {
    const history = [
      ...[...runs, disqualified('r1', 'b')],
      bulk('BulkModerated', { v: 1, reason: 'why', action: 'disqualify', runIds: ['r1'] }),
      on('run:r1')('RulingSeconded', { v: 1, reason: 'why' }),
    ];
    expect(streamsOf(after(...history).when({ ...why, action: 'undo-bulk', bulkId: 'b' }))).toEqual(
      ['RulingWithdrawn run:r1', 'BulkUndone bulk:b'],
    );
  });

  test('is undone as one, but for what a moderator has ruled on since', () => {
    const undo = { ...why, action: 'undo-bulk', bulkId: 'b' };
    const history = [
      ...[...runs, disqualified('r1', 'b'), disqualified('r2', 'b')],
      bulk('BulkModerated', { v: 1, reason: 'why', action: 'disqualify', runIds: ['r1', 'r2'] }),
      ...[on('run:r2')('RunReinstated', { v: 2, reason: 'why' }), disqualified('r2')],
    ];
    expect(streamsOf(after(...history).when(undo))).toEqual([
      'RunReinstated run:r1',
      'BulkUndone bulk:b',
    ]);
    expect(after().when(undo)).toBe('not_found');
  });
});
