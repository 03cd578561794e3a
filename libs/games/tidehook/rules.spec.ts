import fc from 'fast-check';
import { erraticPolicy } from '../fixtures/tidehook-players';
import { END_RUN, FREE, HOLD, START } from './actions';
import { Engine } from './engine';
import { decodeLog, encodeLog } from './log';
import { Recorder } from './recorder';
import { rules } from './rules';

const times = (count, action) => Array(count).fill(action);
const refusal = (code, pattern) => ({ ok: false, code, reason: expect.stringMatching(pattern) });

describe('parse', () => {
  it.each([
    { actions: [START, ...times(50, { hold: true, type: 'tick' }), ...times(5, FREE), END_RUN] },
    { log: 'SH1eF5E' },
    { log: ' SH01dH1F5E\n', durationMs: 123.4 },
    { log: 'SH1eF5E', actions: null },
  ])('gives one canonical play for spelling %#', (fields) => {
    expect(rules.parse(fields)).toEqual({ ok: true, value: { log: 'SH1eF5E', durationMs: 1833 } });
  });

  it.each([
    [{ log: 'S', score: 1 }, /"score"/],
    [{}, /one of actions and log/],
    [{ log: 'S', actions: [START] }, /one of actions and log/],
    [{ log: 5 }, /log must be a string/],
    [{ actions: 'S' }, /actions must be a list/],
  ])('refuses the fields %j', (fields, pattern) => {
    expect(rules.parse(fields)).toEqual(refusal('invalid_request', pattern));
  });

  it.each([
    ['', /no start/],
    ['H5E', /no start/],
    ['SH0', /position 1 needs a tick count/],
    ['SH5F', /position 3 needs a tick count/],
    ['SH-1', /position 1 needs a tick count/],
    ['S1', /position 0 takes no count/],
    ['SH5X', /position 3 .*action code/],
    ['SHzzzzzzzz', /position 1 .*324002 actions/],
    ['SH6y00EE', /position 7 .*324002 actions/],
  ])('refuses the log %j', (log, pattern) => {
    expect(rules.parse({ log })).toEqual(refusal('invalid_log', pattern));
  });

  it.each([
    [null, /must be an object/],
    [[], /must be an object/],
    [{ type: 'jump' }, /type must be/],
    [{ type: 'tick' }, /needs hold/],
    [{ type: 'tick', hold: 1 }, /needs hold/],
    [{ type: 'tick', hold: true, count: 5 }, /no field "count"/],
    [{ type: 'endRun', hold: true }, /no field "hold"/],
  ])('refuses the entry %j by its index', (entry, pattern) => {
    const parsed = rules.parse({ actions: [START, HOLD, entry] });
    expect(parsed).toEqual(refusal('invalid_log', pattern));
    expect(parsed.reason).toContain('actions[2]');
  });

  it('takes three hours of actions and no more', () => {
    const actions = [START].concat(times(324_000, HOLD), END_RUN);
    expect(rules.parse({ actions }).value).toEqual({ log: 'SH6y00E', durationMs: 10_800_000 });
    expect(rules.parse({ actions: actions.concat(null) })).toEqual(
      refusal('invalid_log', /324002/),
    );
  });
});

describe('replay', () => {
  it('ignores and counts what the status refuses', () => {
    const plain = rules.replay(7, { log: 'SH1eF5E' });
    const noisy = rules.replay(7, { log: 'H2ESH1eSF5EF3S' });
    expect(plain).toMatchObject({ durationMs: 1833, result: { ticks: 55, ignoredActions: 0 } });
    expect(noisy).toEqual({ ...plain, result: { ...plain.result, ignoredActions: 8 } });
  });

  it('scores a list that ends live as if it ended with endRun', () => {
    expect(rules.replay(7, { log: 'SH1eF5' })).toEqual(rules.replay(7, { log: 'SH1eF5E' }));
  });

  it('times a drowned run by the ticks that were simulated', () => {
    // The drop of 450 to water rising at 12 a second: 70 t (t + 1/30) + 12 t = 450 at t = 2.435 s.
    expect(rules.replay(7, { log: 'SF2s' })).toMatchObject({
      score: 0,
      durationMs: 2467,
      result: { ticks: 74, height: 20, stage: 1, ignoredActions: 26 },
    });
  });

  it.each(['SH0', 'SH1H1', 'H1'])('throws on %s, which parse would not give', (log) => {
    expect(() => rules.replay(7, { log, durationMs: 0 })).toThrow();
  });

  it('agrees with live play on any list, which the log gives back unchanged', () => {
    const stretch = fc.tuple(
      fc.constantFrom(START, HOLD, HOLD, HOLD, FREE, FREE, END_RUN),
      fc.nat(90),
    );
    fc.assert(
      fc.property(fc.nat(), fc.array(stretch), (seed, stretches) => {
        const actions = [...stretches.flatMap(([action, count]) => times(count, action)), START];
        const engine = new Engine(seed);
        const ignoredActions = actions.filter((action) => !engine.act(action)).length;
        expect(decodeLog(encodeLog(actions))).toEqual(actions);
        expect(rules.replay(seed, rules.parse({ actions }).value)).toMatchObject({
          score: engine.score,
          result: { ticks: engine.tick, ignoredActions },
        });
      }),
      { seed: 5, numRuns: 200 },
    );
  });
});

describe('a recorder', () => {
  it('logs what verifies to the score shown, and nothing that was refused', () => {
    for (let seed = 0; seed < 40; seed++) {
      const recorder = new Recorder(seed);
      const policy = erraticPolicy(seed);
      expect([recorder.step(true), recorder.act({ type: 'start' })]).toEqual([false, true]);
      while (recorder.step(policy(recorder.engine)));
      expect(rules.replay(seed, recorder.toPlay())).toMatchObject({
        score: recorder.observe().score,
        result: { ignoredActions: 0 },
      });
    }
  });

  it('stops after three hours of ticks, with room for endRun', () => {
    const recorder = new Recorder(7);
    recorder.engine.waterY = -1e9;
    recorder.act(START);
    while (recorder.step(true));
    expect([recorder.finished, recorder.act(END_RUN)]).toEqual([true, true]);
    expect(recorder.toPlay().log).toBe('SH6y00E');
  });
});
