import { run, scene } from '../fixtures/tidehook-scene';
import { Engine } from './engine';
import { observe } from './observation';
import { crossesShelf } from './shelves';

const near = (fields) =>
  Object.fromEntries(Object.entries(fields).map(([key, value]) => [key, expect.closeTo(value, 9)]));
const FALL = 140 / 30;
const hanging = (fields) => scene({ anchors: [{ y: 200 }], held: 0, ropeLength: 100, ...fields });

it('opens at rest on the first ring, and start only changes the status', () => {
  const engine = new Engine(7);
  const opening = observe(engine);
  expect(opening).toMatchObject({
    status: 'waiting',
    score: 0,
    bestHeight: 20,
    waterY: -440,
    draught: 0,
    swingDirection: 1,
    body: { x: 180, y: 20, vx: 0, vy: 0 },
    tether: { anchorId: 0, ropeLength: 60, kelpTicksLeft: null },
  });
  expect(opening.anchors[0]).toMatchObject({ id: 0, kind: 'ring', x: 180, y: 80 });
  engine.act({ type: 'start' });
  expect(observe(engine)).toEqual({ ...opening, status: 'attached' });
});

describe('flight', () => {
  it('feels gravity alone, and moves by the new velocity', () => {
    const { body } = run(scene({ body: { vx: 30, vy: 60 }, tick: 90 }), false);
    expect(body).toMatchObject(near({ vx: 30, vy: 60 - FALL, x: 181, y: 100 + (60 - FALL) / 30 }));
  });

  it('is held to a speed of 700', () => {
    const { body } = run(scene({ body: { vx: 600, vy: -800 + FALL } }), false);
    expect(body).toMatchObject(near({ vx: 420, vy: -560 }));
  });

  it.each([
    [12, -120, 10, 60],
    [348, 120, 350, -60],
  ])('from x %i at vx %i stops at the wall %i and comes off at %i', (x, vx, wall, bounced) => {
    expect(run(scene({ body: { x, vx } }), false).body).toMatchObject({ x: wall, vx: bounced });
  });
});

describe('a swing', () => {
  it('is pumped, then put back on the circle without its outward speed', () => {
    const [vx, vy] = [195 / 30, -FALL];
    const [dx, dy] = [vx / 30, -100 + vy / 30];
    const [nx, ny] = [dx / Math.hypot(dx, dy), dy / Math.hypot(dx, dy)];
    const out = vx * nx + vy * ny;
    expect(run(hanging(), true).body).toMatchObject(
      near({ x: 180 + 100 * nx, y: 200 + 100 * ny, vx: vx - out * nx, vy: vy - out * ny }),
    );
  });

  // On a rope of 100.5 the body is taut but not pulled in, so the forces show alone.
  it.each([
    [-12, 1, -1],
    [-11.9, 1, 1],
    [11.9, -1, -1],
    [12, -1, 1],
  ])('at vx %d with direction %i is pumped toward %i', (vx, swingDirection, expected) => {
    const engine = run(hanging({ ropeLength: 100.5, body: { vx }, swingDirection }), true);
    expect(engine.swingDirection).toBe(expected);
    expect(engine.body.vx).toBeCloseTo(vx + (195 * expected) / 30, 9);
  });

  it.each([
    [90, -10],
    [180, 0],
    [270, 10],
  ])('on tick %i meets the draught of %i that was observed', (tick, draught) => {
    const engine = hanging({ ropeLength: 100.5, tick });
    expect(observe(engine).draught).toBe(draught);
    expect(run(engine, true).body.vx).toBeCloseTo((195 + draught) / 30, 9);
  });

  it('is a free fall while the rope is slack', () => {
    const { body } = run(hanging({ ropeLength: 100.51, tick: 90 }), true);
    expect(body).toMatchObject(near({ vx: 0, vy: -FALL }));
  });

  it("follows a lamp's hook to where it is on this tick", () => {
    const lamp = { kind: 'lamp', y: 200, amplitude: 40, period: 100, phase: 25 };
    const engine = hanging({ anchors: [lamp] });
    const hookAfter = (ticks) => observe(run(engine, true, ticks)).anchors[0].x;
    expect([hookAfter(0), hookAfter(1)]).toEqual([180, expect.closeTo(178.4, 9)]);
    expect(Math.hypot(engine.body.x - 178.4, engine.body.y - 200)).toBeCloseTo(100, 9);
    expect([hookAfter(24), hookAfter(50)]).toEqual([140, 220]);
  });
});

describe('a shelf', () => {
  const shelf = { x0: 0, x1: 100, y0: 200, y1: 214 };
  const after = (body) => run(scene({ shelves: [shelf], body }), false).body;

  it.each([
    ['below', { x: 50, y: 188, vx: 30, vy: 600 }, { x: 51, y: 190, vx: 24, vy: 240 }],
    ['above', { x: 50, y: 226, vx: 30, vy: -600 }, { x: 51, y: 224, vx: 24, vy: -240 }],
    ['the side', { x: 112, y: 207, vx: -300, vy: 30 }, { x: 110, y: 208, vx: -240, vy: 12 }],
    ['across a corner', { x: 104, y: 188, vx: 300, vy: 300 }, { x: 114, y: 190, vx: 240, vy: 120 }],
  ])('stops a body that comes from %s', (_, body, expected) => {
    expect(after({ ...body, vy: body.vy + FALL })).toMatchObject(near(expected));
  });

  it('lets a body pass just outside its corner', () => {
    const body = after({ x: 108, y: 184, vx: 300, vy: 300 + FALL });
    expect(body).toMatchObject(near({ x: 118, y: 194, vx: 300, vy: 300 }));
  });

  it.each([
    [[50, 100], [50, 300], true],
    [[100, 100], [100, 300], true],
    [[90, 190], [110, 210], true],
    [[90.01, 190], [110.01, 210], false],
    [[50, 100], [50, 200], true],
    [[50, 100], [50, 199.9], false],
  ])('is touched by the line from %j to %j: %p', ([ax, ay], [bx, by], touched) => {
    expect(crossesShelf([shelf], { x: ax, y: ay }, { x: bx, y: by })).toBe(touched);
  });
});

describe('the water', () => {
  const step = 12 / 30;

  it.each([
    ['at its own speed within the leash', 0, step],
    ['three times as fast beyond it', -400, -400 + 3 * step],
    ['only as far as the leash', -21, -20],
  ])('rises %s', (_, waterY, expected) => {
    expect(run(scene({ best: 500, waterY }), false).waterY).toBeCloseTo(expected, 9);
  });

  it('takes a new stage from the tick after the one that reaches it', () => {
    const engine = run(scene({ body: { y: 599, vy: 100 }, waterY: 300 }), false);
    expect([observe(engine).stage.number, engine.waterY]).toEqual([2, 300 + step]);
    expect(run(engine, false).waterY).toBeCloseTo(300 + step + 15 / 30, 9);
  });

  it.each([
    [89.59, 'flying', null],
    [89.6, 'over', 'water'],
  ])('from %d leaves a body at y 100 %s', (waterY, status, endReason) => {
    const engine = run(scene({ body: { vy: 140 * (1 / 30) }, waterY }), false);
    expect(observe(engine)).toMatchObject({ status, endReason, body: { y: 100 } });
  });

  it('takes from the world what is more than 240 under it', () => {
    const anchors = [{ y: 99 }, { y: 100 }, { y: 1120 }, { y: 1121 }];
    const shelves = [85, 86].map((y0) => ({ x0: 0, x1: 50, y0, y1: y0 + 14 }));
    const seen = observe(scene({ anchors, shelves, body: { y: 400 }, waterY: 340 }));
    expect(seen.anchors.map(({ y }) => y)).toEqual([100, 1120]);
    expect(seen.shelves.map(({ y1 }) => y1)).toEqual([100]);
  });
});
