import { erraticPolicy, started, startedAt } from '../fixtures/tidehook-players';
import { bots } from './bots';
import { observe } from './observation';
import { rules } from './rules';
import { searchingPolicy } from './search';

/** Plays a run and returns the first broken invariant, if any. Plain code, since it runs every tick. */
function firstViolation(engine, policy, ticks) {
  const { body } = engine;
  for (let tick = 0; tick < ticks && engine.live; tick++) {
    const { score, waterY } = engine;
    const { x: fromX, y: fromY } = body;
    engine.step(policy(engine));
    const { x, y, vx, vy } = body;
    if (!(engine.score >= score)) return 'the score fell';
    if (!(engine.waterY > waterY)) return 'the water did not rise';
    if (!(x >= 10 && x <= 350 && y <= engine.bestHeight)) return 'the body left the shaft';
    if (!(vx * vx + vy * vy <= 490_001)) return 'the body is too fast';
    for (const { x0, x1, y0, y1 } of engine.world.shelvesBetween(y - 40, y + 40)) {
      const [awayX, awayY] = [Math.max(x0 - x, 0, x - x1), Math.max(y0 - y, 0, y - y1)];
      if (awayX * awayX + awayY * awayY < 100) return 'the body is in a shelf';
      const within = Math.min(x, fromX) >= x0 && Math.max(x, fromX) <= x1;
      if (within && fromY < y0 !== y < y0) return 'the body went through a shelf';
    }
  }
  return null;
}

it('keeps its invariants over thousands of bot and random runs', () => {
  const violations = [];
  for (let seed = 0; seed < 2000; seed++) {
    const engine = seed % 3 === 0 ? started(seed) : startedAt(seed, 20 + (seed % 70));
    const policy = seed % 500 === 0 ? searchingPolicy() : erraticPolicy(seed);
    const violation = firstViolation(engine, policy, 900);
    if (violation) violations.push(`seed ${seed}, tick ${engine.tick}: ${violation}`);
  }
  expect(violations).toEqual([]);
});

it('lets the simple rule reach stage 3 on most seeds, and search go several times higher', () => {
  const [simple, searching] = bots;
  const resultOf = (bot, seed) => rules.replay(seed, bot.play(seed)).result;
  const results = Array.from({ length: 100 }, (_, seed) => resultOf(simple, seed));
  expect(results.filter(({ stage }) => stage >= 3).length).toBeGreaterThan(90);
  const median = results.map(({ height }) => height).sort((a, b) => a - b)[50];
  expect(resultOf(searching, 7).height).toBeGreaterThan(4 * median);
});

it('drowns a player who only hangs, within half a minute at the last stage', () => {
  const engine = startedAt(7, 100);
  for (let tick = 0; tick < 900; tick++) engine.step(tick < 30 || engine.held !== null);
  expect(engine.endReason).toBe('water');
});

it('can be outrun, and an observation stays small as the gap grows', () => {
  const engine = started(7);
  expect(firstViolation(engine, searchingPolicy(), 30_000)).toBeNull();
  expect(engine.body.y - engine.waterY).toBeGreaterThan(3000);
  expect(observe(engine).anchors.length).toBeLessThanOrEqual(13);
});
