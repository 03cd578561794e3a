import { runInNewContext } from 'node:vm';
import fc from 'fast-check';
import vectors from '../../docs/vectors.json';
import { checkpointOf } from '#client';
import { Random } from '../games/random';
import { defineGame } from './define-game';
import { INEXACT } from './dispatch';
import { Playback } from './playback';
import { portable } from './portable';
import { Recorder } from './recorder';

const definition = (more = {}) => ({
  slug: 'sum',
  name: 'Sum',
  hz: 50,
  maxTicks: 400,
  inputs: { fire: 'button', aim: [-30, 700], gear: [3, 5] },
  init: () => ({ sum: 0, seen: [] }),
  step(state, input) {
    state.seen.push(input);
    state.sum += (input.fire ? Math.abs(input.aim) : input.gear) + Math.floor(9 * Math.random());
  },
  score: (state) => state.sum,
  ...more,
});
const game = defineGame(definition());
const [rules] = Object.values(game.rules);
const record = (inputs, played = game, start = { seed: 1 }) => {
  const run = new Recorder(played, start);
  for (const input of inputs) run.step(input);
  return run;
};
const SEEDED = { seed: 2027, numRuns: 200 };

describe('the log', () => {
  const anInput = fc.record(
    { fire: fc.boolean(), aim: fc.double(), gear: fc.integer({ min: 0, max: 9 }) },
    { requiredKeys: [] },
  );

  test('gives the server the inputs and the score that the player had, and only grows', () => {
    const property = fc.property(
      fc.array(anInput, { maxLength: 500, size: 'medium' }),
      (inputs) => {
        const [run, half] = [record(inputs), record(inputs.slice(0, inputs.length >> 1))];
        const play = run.toPlay();
        expect(rules.parse({ log: play.log })).toEqual({ ok: true, value: play });
        expect(rules.replay(1, play)).toEqual(run.outcome());
        expect(new Playback(game.kit[1], { seed: 1, ...play }).stepTo().state).toEqual(run.state);
        expect(play.log.startsWith(half.completedLog())).toBe(true);
        expect(rules.gameTimeMs(half.completedLog())).toBeLessThanOrEqual(half.ms);
      },
    );
    fc.assert(property, SEEDED);
  });

  test('has one spelling: whatever is accepted is what a recorder writes', () => {
    const pieces = fc.constantFrom(...'0 1 12 A B C D a b c ba bb bcd'.split(' '));
    let accepted = 0;
    const property = fc.property(fc.array(pieces, { maxLength: 6 }), (parts) => {
      const log = `${parts.join('')}1`;
      if (!rules.parse({ log }).ok) return;
      accepted++;
      const { seen } = new Playback(game.kit[1], { seed: 1, log }).stepTo().state;
      expect(record(seen).toPlay().log).toBe(log);
    });
    fc.assert(property, { ...SEEDED, numRuns: 3000 });
    expect(accepted).toBeGreaterThan(100);
  });

  test.each([
    ['3D1', 'an input that the game lacks at character 0'],
    ['BbA1', 'out of order at character 2'],
    ['Cd1', 'out of its range'],
    ['Ca1', 'changes nothing'],
    ['A', 'no count of ticks'],
    ['401', 'over 400 ticks'],
  ])('refuses %s, and says why', (log, reason) => {
    expect(rules.parse({ log })).toMatchObject({ reason: expect.stringContaining(reason) });
  });
});

describe('a definition', () => {
  test('without hz takes a step for each input, and has no clock', () => {
    const turns = defineGame(definition({ hz: undefined }));
    const run = record([{ fire: true }, { fire: true }, {}], turns);
    expect(run.toPlay()).toEqual({ log: 'A2A1', durationMs: 0 });
    const step = (state, { fire }, { previous }) => (state.sum += fire && !previous.fire);
    const presses = defineGame(definition({ hz: undefined, step }));
    expect(presses.rules[1].replay(1, run.toPlay()).score).toBe(2);
    expect(turns.rules[1].gameTimeMs).toBeUndefined();
  });

  test('may have modes, row fields, a tie-break, an end and runs that are not listed', () => {
    const race = defineGame(
      definition({
        init: ({ mode }) => ({ sum: mode.length, seen: [] }),
        over: ({ seen }) => seen.length === 2,
        listed: ({ seen }) => seen.length === 2,
        score: ({ seen }) => seen.length,
        tieBreak: ({ sum }) => sum,
        row: { steps: ({ seen }) => seen.length },
        step: ({ seen }) => seen.push(0),
      }),
    );
    expect(race.rowFields).toEqual(['steps']);
    const outcomeOf = (log) => race.rules[1].replay(1, { log, mode: 'four' });
    expect(outcomeOf('9')).toMatchObject({
      score: 2,
      tieBreak: 4,
      durationMs: 40,
      row: { steps: 2 },
    });
    expect([outcomeOf('9').listed, outcomeOf('1').listed]).toEqual([true, false]);
  });

  test('where lower is better lists no run that was given up', () => {
    const race = defineGame(
      definition({ lowerIsBetter: true, over: ({ seen }) => seen.length > 2 }),
    );
    expect(['2', '3'].map((log) => race.rules[1].replay(1, { log }).listed)).toEqual([false, true]);
  });

  test('may reject an input, which its own bot and recorder then leave out', () => {
    const strict = defineGame(
      definition({ step: (_, { aim }, { reject }) => aim > 600 && reject('Too high.') }),
    );
    expect(strict.rules[1].replay(1, record([{ aim: 601 }]).toPlay())).toEqual({
      rejected: 'Too high.',
    });
    expect(strict.rules[1].replay(1, strict.bots[0].play(1))).toMatchObject({ score: 0 });
  });

  test('keeps its earlier versions', () => {
    const second = defineGame(definition({ rulesVersion: 2, earlier: [game], score: () => 2 }));
    const third = defineGame(definition({ rulesVersion: 3, earlier: [second], score: () => 3 }));
    const play = game.bots[0].play(5);
    const scores = Object.values(third.rules).map((each) => each.replay(5, play).score);
    expect(scores).toEqual([rules.replay(5, play).score, 2, 3]);
  });

  test('has a bot that plays by any of them', () => {
    const inputs = { more: 'button', ...definition().inputs };
    const second = defineGame(definition({ rulesVersion: 2, earlier: [game], inputs }));
    expect(second.bots[0].play(5, { rulesVersion: 1 })).toEqual(game.bots[0].play(5));
  });

  test('is not disturbed by how often the score is asked for', () => {
    const nosy = defineGame(definition({ score: ({ sum }) => sum + Math.floor(Math.random()) }));
    const run = new Recorder(nosy, { seed: 3 });
    while (!run.over) run.step({ fire: run.score % 2 === 0 });
    expect(nosy.rules[1].replay(3, run.toPlay()).score).toBe(run.score);
  });

  test.each([
    [{ inputs: { aim: [0, 0.5] } }, 'the input aim'],
    [{ inputs: {} }, 'inputs must name'],
    [{ step: undefined }, 'step must be'],
    [{ earlier: [game] }, 'among the earlier'],
  ])('%j is refused', (more, cause) => {
    expect(() => defineGame(definition(more))).toThrow(cause);
  });
});

describe('while rules run', () => {
  const { random } = Math;
  const { now } = Date;
  const { sinh } = Math;

  test('chance comes from the seed and time from the ticks, also for one who kept them', () => {
    const step = ({ seen }) => seen.push([random(), now(), +new Date(), performance.now()]);
    const { seen } = record([{}, {}], defineGame(definition({ step }))).state;
    const drawn = new Random(1);
    expect(seen).toEqual([0, 20].map((ms) => [drawn.draw(), ms, ms, ms]));
  });

  test('and not after, even after a throw', () => {
    const OwnDate = Date;
    expect(portable(() => JSON.parse('{')).bind(null, 1)).toThrow();
    expect(Date).toBe(OwnDate);
    expect(Math.min(now(), +new Date())).toBeGreaterThan(Date.UTC(2020));
    expect(random()).not.toBe(new Random(1).draw());
    const hundred = Array.from({ length: 100 }, (_, n) => n / 7);
    expect(hundred.map((x) => sinh(x))).toEqual(
      hundred.map(runInNewContext('(x) => Math.sinh(x)')),
    );
    expect(hundred.map((x) => sinh(x))).not.toEqual(portable(() => hundred.map((x) => sinh(x)))(0));
  });

  test.each(INEXACT)('Math.%s is as good as the engine’s own', (name) => {
    const special = [0, -0, 1, -1, 2, 10, 1000, 0.5, NaN, Infinity, -Infinity];
    const aNumber = fc.oneof(fc.constantFrom(...special), fc.double({ min: -50, max: 50 }));
    const property = fc.property(
      aNumber,
      fc.integer({ min: -900, max: 900 }).map((y) => y / 100),
      (x, y) => {
        const [ours, own] = [portable(() => Math[name](x, y))(0), Math[name](x, y)];
        if (!Number.isFinite(own)) expect(ours).toBe(own);
        else expect(Math.abs(ours - own)).toBeLessThanOrEqual(Math.abs(own) * 1e-15 + 1e-300);
      },
    );
    fc.assert(property, SEEDED);
  });
});

test('a level and params reach init as copies, in a recorder, a replay and the bot', () => {
  const facts = {
    modes: [],
    paramsRequired: true,
    scoreFormat: 'time',
    liveLimits: { gapMs: 30_000 },
  };
  const racer = defineGame(
    definition({
      ...facts,
      init: ({ modeData, params }) => ({ sum: modeData.gates.pop() * params.speed++ }),
      step() {},
    }),
  );
  const start = { mode: 'new', modeData: { gates: [2, 3] }, params: { speed: 7 } };
  const run = record([{}], racer, { seed: 1, ...start });
  const plays = [run.toPlay(), racer.bots[0].play(1, start)];
  const scores = plays.map((play) => racer.rules[1].replay(1, { ...play, ...start }).score);
  expect([run.score, ...scores]).toEqual([21, 21, 21]);
  expect(racer).toMatchObject(facts);
});

/** docs/vectors.json is published, and none of it may ever change. */
test('the generator, the log, the hash and the functions give the published vectors', () => {
  for (const { seed, outputs, picksOf1000 } of vectors.generator) {
    const [random, picker] = [new Random(seed), new Random(seed)];
    expect(outputs.map(() => random.next())).toEqual(outputs);
    expect(picksOf1000.map(() => picker.pick(1000))).toEqual(picksOf1000);
  }
  for (const { inputs, steps, log, completed } of vectors.logs) {
    const run = record(steps, defineGame(definition({ inputs })));
    expect([run.toPlay().log, run.completedLog()]).toEqual([log, completed]);
  }
  for (const { log, ...checkpoint } of vectors.checkpoints)
    expect(checkpointOf(log)).toEqual(checkpoint);
  expect(Object.keys(vectors.math)).toEqual(INEXACT);
  for (const [name, cases] of Object.entries(vectors.math))
    for (const { args, result } of cases)
      expect(portable(() => Math[name](...args))(0)).toBe(result);
});
