import Ajv from 'ajv';
import fc from 'fast-check';
import { erraticPolicy, started, startedAt } from '../fixtures/tidehook-players';
import { END_RUN, FREE, HOLD, readAction, START } from './actions';
import { game } from './game';
import { searchingPolicy } from './search';
import { snapshotOf } from './state';
import { stepping } from './stepping';
import { encodeToken } from './token';

const { act, fromState, fromToken, init, toState, view } = stepping;
const viaToken = (engine) => fromToken(view(engine).stateToken);
const viaState = (engine) => fromState(JSON.parse(JSON.stringify(toState(engine))));
const invalid = (text = '') => ({
  ok: false,
  code: 'invalid_state',
  reason: expect.stringContaining(text),
});

/** Plays on twice: directly, and through the carrier on every tick. Returns the directly played run. */
function expectSameThrough(carry, engine, policy, ticks) {
  let carried = engine.clone();
  for (let tick = 0; tick < ticks && engine.live; tick++) {
    const hold = policy(engine);
    engine.step(hold);
    carried.step(hold);
    const restored = carry(carried);
    if (!restored.ok)
      throw new Error(`Seed ${engine.seed}, tick ${engine.tick}: ${restored.reason}`);
    carried = restored.value;
  }
  expect(JSON.stringify(view(carried))).toBe(JSON.stringify(view(engine)));
  return engine;
}

/** A searching run, high above the water and hanging from an anchor. */
const climber = started(7);
beforeAll(() => {
  const policy = searchingPolicy();
  while (climber.live && (climber.body.y - climber.waterY < 3500 || !climber.held)) {
    climber.step(policy(climber));
  }
});

describe('actions', () => {
  it('are legal by status, and a refused one changes nothing', () => {
    const engine = init(7);
    for (const [legal, next] of [
      [[START], START],
      [[HOLD, FREE, END_RUN], FREE],
      [[HOLD, FREE, END_RUN], END_RUN],
      [[], null],
    ]) {
      const before = view(engine);
      expect(before).toMatchObject({ legalActions: legal, gameOver: next === null });
      for (const action of [START, HOLD, FREE, END_RUN].filter((each) => !legal.includes(each))) {
        expect(act(engine, action)).toMatch(/not legal now/);
      }
      expect(act(engine, { ...HOLD, count: 9 })).toMatch(/"count"/);
      expect(view(engine)).toEqual(before);
      expect(view(viaToken(engine).value)).toEqual(before);
      expect(view(viaState(engine).value)).toEqual(before);
      if (next) expect(act(engine, next)).toBeNull();
    }
  });

  it('are taken exactly when the published grammar takes them', () => {
    const matches = new Ajv({ strict: false }).compile(stepping.spec.actionGrammar);
    const field = fc.oneof(fc.constantFrom('start', 'tick', 'endRun', true, false), fc.jsonValue());
    const nearMiss = fc.record({ type: field, hold: field, count: field }, { requiredKeys: [] });
    fc.assert(
      fc.property(fc.oneof(nearMiss, fc.jsonValue()), (value) => {
        expect(typeof readAction(value) !== 'string').toBe(matches(value));
      }),
      { seed: 6, numRuns: 2000 },
    );
  });
});

describe.each([
  ['a token', viaToken, 48],
  ['a state', viaState, 8],
])('a run sent through %s on every tick', (_, carry, runs) => {
  it('is never refused, and plays on identically', () => {
    for (let seed = 0; seed < runs; seed++) {
      const engine = seed % 3 === 0 ? started(seed) : startedAt(seed, 20 + (seed % 70));
      expectSameThrough(carry, engine, erraticPolicy(seed), 900);
    }
  });

  it('still knows its spent snags after a fall of 2,000 units', () => {
    // Shelves and walls can cut a fall short, so the body is kept to the middle of the shaft.
    const engine = climber.clone();
    engine.step(false);
    const top = Object.assign(engine.body, { x: 180, vx: 0, vy: 0 }).y;
    const passed = engine.world
      .anchorsBetween(top - 2400, top - 900)
      .filter(({ kind }) => kind === 'snag');
    for (const { id } of passed) if (!engine.spent.has(id)) engine.spent.add(id);
    expect(passed.length).toBeGreaterThan(0);

    expectSameThrough(carry, engine, () => false, 165);
    expect(top - engine.body.y).toBeGreaterThan(2000);
    expect(view(carry(engine).value).observation.anchors.some(({ spent }) => spent)).toBe(true);
    expectSameThrough(carry, engine, erraticPolicy(0), 600);
  });
});

describe('a token', () => {
  it('is short, safe in a URL, and tells its rules version', () => {
    const { stateToken } = view(climber);
    expect(stateToken).toMatch(/^[\w.-]{1,399}$/);
    expect(game.rulesVersionOf({ stateToken })).toEqual({ ok: true, value: 1 });
    expect(fromToken(` ${stateToken}\n`).ok).toBe(true);
  });

  it('is refused when cut short anywhere, or with any one character changed', () => {
    const { stateToken } = view(climber);
    for (let at = 0; at < stateToken.length; at++) {
      const [head, tail] = [stateToken.slice(0, at), stateToken.slice(at + 1)];
      for (const garbled of [
        head,
        head + tail,
        head + (stateToken[at] === '1' ? '2' : '1') + tail,
      ]) {
        expect(fromToken(garbled)).toEqual(invalid('garbled'));
        expect(game.rulesVersionOf({ stateToken: garbled })).toEqual(invalid('garbled'));
      }
    }
  });

  it.each([{ bestHeight: 1e300 }, { tick: NaN }, { rulesVersion: 2 }, { spentSnags: [NaN] }])(
    'with a good checksum is still refused for %p',
    (change) => {
      const forged = encodeToken({ ...snapshotOf(climber), ...change });
      expect(fromToken(forged)).toEqual(invalid(Object.keys(change)[0]));
    },
  );
});

describe('a state', () => {
  const doctored = (path, value) => {
    const state = toState(climber);
    const keys = path.split('.');
    const field = keys.pop();
    keys.reduce((parent, key) => parent[key], state)[field] = value;
    return state;
  };

  it.each([
    ['bestHeight', 1e300],
    ['tether.ropeLength', -1],
    ['tether.anchorId', 1e9],
    ['body.x', 5],
    ['body.y', 1e300],
    ['body.vx', 701],
    ['waterY', -1e9],
    ['tick', 0.5],
    ['chain', 13],
    ['scoring.skips', 76],
    ['cooldownTicks', 7],
    ['swingDirection', 0],
    ['status', 'flying'],
    ['endReason', 'water'],
    ['rulesVersion', 2],
    ['seed', -1],
    ['score', 1e6],
    ['anchors', []],
    ['shelves', [{ id: 0, x0: 0, x1: 1, y0: 0, y1: 1 }]],
    ['spentSnags', [0]],
  ])('with %s set to %j is refused by name', (path, value) => {
    expect(fromState(doctored(path, value))).toEqual(invalid(path));
  });

  it('is refused with an anchor moved, another seed, or a rope to far away', () => {
    expect(fromState(doctored('anchors.2.x', 1))).toEqual(invalid('anchors[2].x'));
    expect(fromState(doctored('seed', 8))).toEqual(invalid());
    expect(fromState(doctored('tether.anchorId', 0))).toEqual(invalid('beyond its rope'));
  });

  it('must be the opening until a tick has passed', () => {
    expect(fromState({ ...toState(init(7)), bestHeight: 30 })).toEqual(invalid('bestHeight'));
  });

  it('is refused, or else plays on with finite numbers, whatever a field holds', () => {
    const paths = Object.entries(toState(climber)).flatMap(([key, value]) => [
      key,
      ...Object.keys(value instanceof Object ? value : {}).map((inner) => `${key}.${inner}`),
    ]);
    const junk = fc.oneof(
      fc.jsonValue({ maxDepth: 2 }),
      fc.double(),
      fc.integer({ min: -5, max: 400 }),
    );
    fc.assert(
      fc.property(fc.constantFrom(...paths), junk, (path, value) => {
        expect(fromState(value)).toEqual(invalid());
        expect(game.rulesVersionOf({ state: value })).toEqual(invalid());
        const parsed = fromState(doctored(path, value));
        if (!parsed.ok) return;
        act(parsed.value, HOLD);
        expect(
          [parsed.value.score, ...Object.values(parsed.value.body)].every(Number.isFinite),
        ).toBe(true);
      }),
      { seed: 7, numRuns: 1500 },
    );
  });
});
