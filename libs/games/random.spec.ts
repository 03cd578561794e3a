import { assertSeed, Random } from './random';

it('gives the published outputs of mulberry32 for seed 7', () => {
  const random = new Random(7);
  expect([random.next(), random.next(), random.next()]).toEqual([50271532, 266108690, 4195786334]);
});

it('draws and picks from those outputs', () => {
  const random = new Random(7);
  expect(random.draw()).toBe(50271532 / 4294967296);
  expect([random.pick(100), random.pick(100)]).toEqual([6, 97]);
});

it.each([-1, 0.5, 4294967296, NaN])('refuses the seed %p', (seed) => {
  expect(() => assertSeed(seed)).toThrow(RangeError);
});
