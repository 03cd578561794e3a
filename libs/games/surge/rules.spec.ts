import fc from 'fast-check';
import { samplePlay } from './bots';
import { ACTIONS } from './constants';
import { decodeLog, encodeLog } from './log';
import { rules, simulate } from './rules';

describe('the log', () => {
  it('holds base-36 deltas', () => {
    expect(decodeLog('D0R5aVm2')).toEqual([
      { action: 'down', atMs: 0 },
      { action: 'right', atMs: 190 },
      { action: 'vent', atMs: 984 },
    ]);
  });

  it('gives back what was encoded', () => {
    const entries = fc.array(fc.tuple(fc.constantFrom(...ACTIONS), fc.nat(100_000)));
    fc.assert(
      fc.property(entries, (deltas) => {
        let atMs = 0;
        const actions = deltas.map(([action, delta]) => ({ action, atMs: (atMs += delta) }));
        const play = { log: encodeLog(actions), durationMs: atMs };
        expect(decodeLog(play.log)).toEqual(actions);
        expect(rules.parse(play)).toEqual({ ok: true, value: play });
      }),
      { seed: 2, numRuns: 500 },
    );
  });

  it.each([-1, 0.5, NaN])('cannot be made with an action at %p ms', (atMs) => {
    expect(() => encodeLog([{ action: 'up', atMs }])).toThrow(RangeError);
  });
});

describe('parse', () => {
  it.each([
    [{ log: '', durationMs: -0.2 }, '', 0],
    [{ log: 'D00R005a', durationMs: 189.5 }, 'D0R5a', 190],
    [{ log: '\ufeff D0R5a\r\n', durationMs: 10_800_000 }, 'D0R5a', 10_800_000],
    [{ log: ' \n', durationMs: 0 }, '', 0],
  ])('makes %j canonical', (fields, log, durationMs) => {
    expect(rules.parse(fields)).toEqual({ ok: true, value: { log, durationMs } });
  });

  it.each([
    [{ log: '', durationMs: 0, score: 9 }, '"score"'],
    [{ durationMs: 0 }, 'log'],
    [{ log: ['D0'], durationMs: 0 }, 'log'],
    [{ log: '' }, 'durationMs'],
    ...['5', null, -1, 10_800_001, 1e300, NaN].map((ms) => [
      { log: '', durationMs: ms },
      'durationMs',
    ]),
  ])('refuses the fields %j, naming %s', (fields, name) => {
    const reason = expect.stringContaining(name);
    expect(rules.parse(fields)).toEqual({ ok: false, code: 'invalid_request', reason });
  });

  it.each([
    ['D0X1', /position 2 .*action code/],
    ['d0', /position 0 .*action code/],
    ['D0 R1', /position 2 .*action code/],
    ['D0é1', /position 2 .*action code/],
    ['D1.5', /position 2 .*action code/],
    ['D0R', /position 2 needs a delta/],
    ['D9D-5', /position 2 is out of order/],
    ['DrsL1', /position 3 runs past durationMs/],
    [`D${'z'.repeat(400)}`, /position 0 runs past durationMs/],
    ['D0'.repeat(20_001), /position 40000 .*20000 actions/],
  ])('refuses bad log %#, naming the place', (log, pattern) => {
    const reason = expect.stringMatching(pattern);
    expect(rules.parse({ log, durationMs: 1000 })).toEqual({
      ok: false,
      code: 'invalid_log',
      reason,
    });
  });

  it('takes exactly 20,000 actions', () => {
    expect(rules.parse({ log: 'D0'.repeat(20_000), durationMs: 0 }).ok).toBe(true);
  });
});

describe('replay', () => {
  it('counts as ignored only the actions after the crush', () => {
    // The vent is not available, and the rise at 9000 ms (6y0) comes before the `down`.
    const { result } = rules.replay(7, { log: 'U0V0D6y0L1', durationMs: 9001 });
    expect(result).toMatchObject({ moves: 1, ignoredActions: 2 });
  });

  it.each([
    { log: 'X', durationMs: 0 },
    { log: 'D00', durationMs: 0 },
    { log: '', durationMs: 0.5 },
  ])('throws on %j, which parse would not give', (play) => {
    expect(() => rules.replay(7, play)).toThrow();
  });
});

describe('flags', () => {
  it.each([
    ['', 6000, 1000, []],
    ['', 6001, 1000, ['ahead-of-clock']],
    ['D0'.repeat(200), 0, 0, []],
    ['D0'.repeat(201), 0, 0, ['superhuman-pace']],
    ['D1e'.repeat(400), 20_000, 20_000, []],
    [`${'D1e'.repeat(400)}D1d`, 30_000, 0, ['ahead-of-clock', 'superhuman-pace']],
  ])('case %#', (log, durationMs, ticketAgeMs, expected) => {
    expect(rules.flags({ log, durationMs }, ticketAgeMs)).toEqual(expected);
  });
});

it('makes a live, unflagged sample play of 300 actions for any seed', () => {
  for (let seed = 0; seed < 300; seed++) {
    const play = samplePlay(seed);
    expect(decodeLog(play.log)).toHaveLength(300);
    expect(simulate(seed, play).engine.over).toBe(false);
    expect(rules.flags(play, play.durationMs)).toEqual([]);
  }
});
