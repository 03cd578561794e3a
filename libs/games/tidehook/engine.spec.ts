import { erraticPolicy, started, startedAt } from '../fixtures/tidehook-players';
import { run, scene } from '../fixtures/tidehook-scene';
import { observe } from './observation';
import { toState } from './state';

const targetIn = (fields) => observe(scene(fields)).candidate?.anchorId ?? null;
const onRope = (kind, fields) =>
  scene({ anchors: [{ kind, y: 200 }], held: 0, ropeLength: 180, ...fields });
const CLEAN = { vx: 100, vy: 300 };

describe('targeting from (180, 100)', () => {
  it.each([
    ['takes the nearest', [{ y: 130, restX: 280 }, { y: 200 }], 1],
    ['wants 20 above', [{ y: 119.9 }, { y: 120, restX: 280 }], 1],
    ['reaches exactly 180', [{ y: 244, restX: 288 }], 0],
    ['reaches no further', [{ y: 280.1 }], null],
    ['gives a tie to the lower id', [{ y: 160, restX: 260 }, { y: 200 }], 0],
  ])('%s', (_, anchors, expected) => {
    expect(targetIn({ anchors })).toBe(expected);
  });

  it('does not see through a shelf', () => {
    const anchors = [{ y: 200 }, { y: 220, restX: 280 }];
    expect(targetIn({ anchors, shelves: [{ x0: 0, x1: 180, y0: 140, y1: 154 }] })).toBe(1);
  });

  it('leaves out the anchor held, and would not grab while attached', () => {
    const seen = observe(scene({ anchors: [{ y: 200 }, { y: 250 }], held: 0 }));
    expect(seen).toMatchObject({ candidate: { anchorId: 1, distance: 150 }, wouldGrab: false });
  });
});

describe('a grab', () => {
  it.each([
    [125, 40],
    [250, 150],
  ])('of an anchor at y %i gives a rope of %i', (y, ropeLength) => {
    expect(observe(run(scene({ anchors: [{ y }] }), true)).tether).toMatchObject({ ropeLength });
  });

  it('held early changes nothing until a target comes in reach', () => {
    const flight = () => scene({ anchors: [{ y: 295 }], body: { vy: 300 } });
    const early = run(flight(), true, 2);
    expect(observe(early)).toEqual(observe(run(flight(), false, 2)));
    expect(run(early, true).status).toBe('attached');
  });

  it.each([
    ['next door', 1, 0],
    ['again', 2, 0],
    ['two up', 0, 75],
    ['three down, past a spent snag', 5, 150],
  ])('%s pays for the anchors between', (_, lastLeft, skips) => {
    const anchors = [10, 50, 200, 300, 400, 500].map((y) => ({
      y,
      kind: y === 300 ? 'snag' : 'ring',
    }));
    const engine = scene({ anchors, lastLeft });
    engine.spent.add(3);
    expect(observe(run(engine, true)).scoring.skips).toBe(skips);
  });

  it('pays no skip for an anchor that has left the world', () => {
    const anchors = [10, 59, 60, 300, 500].map((y) => ({ y }));
    expect(
      run(scene({ anchors, lastLeft: 0, body: { y: 400 }, waterY: 300 }), true).skipPoints,
    ).toBe(150);
  });

  it.each([
    [30, 0],
    [30.1, 100],
  ])('with the water at %d pays a skim of %i', (waterY, skims) => {
    expect(observe(run(scene({ anchors: [{ y: 200 }], waterY }), true)).scoring.skims).toBe(skims);
  });
});

describe('a release', () => {
  // Stage 7 has the band 0.1 to 0.7.
  it.each([
    [30, 300, true],
    [-210, 300, true],
    [29, 300, false],
    [211, 300, false],
    [100, -300, false],
    [67.2, 230.4, true],
    [67.2, 230.3, false],
  ])('at (%d, %d) is clean: %p', (vx, vy, clean) => {
    const engine = onRope('ring', { body: { vx, vy }, best: 3600, chain: 2 });
    expect(observe(engine).releaseWouldBeClean).toBe(clean);
    expect(run(engine, false)).toMatchObject(
      clean ? { chain: 3, cleanPoints: 75 } : { chain: 0, cleanPoints: 0 },
    );
    expect(engine.body.vx).toBe(vx);
  });

  it('pays 300 on a full chain', () => {
    const engine = run(onRope('ring', { body: CLEAN, chain: 12 }), false);
    expect(engine).toMatchObject({ chain: 12, cleanPoints: 300 });
  });

  it('bars that anchor for the next six ticks', () => {
    const engine = run(onRope('ring'), false);
    for (let ticksLeft = 6; ticksLeft > 0; ticksLeft--) {
      expect(observe(engine)).toMatchObject({
        cooldown: { anchorId: 0, ticksLeft },
        candidate: null,
      });
      engine.step(true);
    }
    expect(observe(engine)).toMatchObject({ status: 'flying', cooldown: null, lastLeftY: 200 });
    expect(run(engine, true).status).toBe('attached');
  });

  it('replaces an older cooldown', () => {
    const engine = onRope('ring', { anchors: [{ y: 200 }, { y: 250 }] });
    for (const hold of [false, true, false]) engine.step(hold);
    expect(observe(engine)).toMatchObject({
      cooldown: { anchorId: 1, ticksLeft: 6 },
      candidate: { anchorId: 0 },
    });
  });

  it('spends a snag, which the grab does not', () => {
    const engine = run(scene({ anchors: [{ kind: 'snag', y: 200 }] }), true);
    expect(observe(engine).anchors[0].spent).toBe(false);
    expect(observe(run(engine, false, 10))).toMatchObject({
      anchors: [{ spent: true }],
      candidate: null,
    });
  });
});

describe('kelp', () => {
  it("tears on the last tick of the stage's budget, which each grab renews", () => {
    const engine = scene({ anchors: [{ kind: 'kelp', y: 200 }], kelpTicksLeft: 3 });
    expect(observe(run(engine, true)).tether.kelpTicksLeft).toBe(119);
    expect(observe(run(engine, true, 118)).tether.kelpTicksLeft).toBe(1);
    expect(observe(run(engine, true))).toMatchObject({
      status: 'flying',
      cooldown: { ticksLeft: 6 },
    });
  });

  it('can tear cleanly', () => {
    const engine = run(onRope('kelp', { body: CLEAN, kelpTicksLeft: 1, chain: 1 }), true);
    expect(engine).toMatchObject({ status: 'flying', chain: 2, cleanPoints: 50 });
  });
});

it('snaps a rope that sweeps onto a shelf: no pay, no chain, and the snag is spent', () => {
  const shelves = [{ x0: 181, x1: 360, y0: 140, y1: 154 }];
  const engine = run(onRope('snag', { shelves, body: CLEAN, chain: 4, cleanPoints: 250 }), true);
  expect(observe(engine)).toMatchObject({
    status: 'flying',
    chain: 0,
    scoring: { cleanReleases: 250 },
    cooldown: { anchorId: 0, ticksLeft: 6 },
    anchors: [{ spent: true }],
  });
});

it('pays a point for each whole unit of best height, and keeps it in a fall and at endRun', () => {
  const engine = run(scene({ best: 150.9 }), false, 20);
  engine.act({ type: 'endRun' });
  expect(observe(engine)).toMatchObject({ score: 130, status: 'over', endReason: 'endRun' });
});

it('is left as it was by a clone that plays on, and by looking ahead', () => {
  const playOn = (engine) => {
    const policy = erraticPolicy(2);
    for (let tick = 0; tick < 2000; tick++) engine.step(policy(engine));
    return toState(engine);
  };
  let snagsSpent = 0;
  for (let seed = 0; seed < 20; seed++) {
    const engine = seed % 2 ? started(seed) : startedAt(seed, 60);
    const before = toState(engine);
    const futures = [playOn(engine.clone()), engine.lookAhead(() => playOn(engine))];
    expect(toState(engine)).toEqual(before);
    expect(futures).toEqual(Array(2).fill(playOn(engine)));
    snagsSpent += engine.spent.count;
  }
  expect(snagsSpent).toBeGreaterThan(0);
});
