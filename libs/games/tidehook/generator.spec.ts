import { BAND_HEIGHT, generateBand } from './generator';
import { crossesShelf } from './shelves';
import { STAGES } from './stages';
import { World } from './world';

const SEEDS = Array.from({ length: 400 }, (_, index) => Math.imul(index, 0x9e3779b1) >>> 0);
const BANDS = [...Array(16).keys(), 1000, 40_000_000];

const swayOf = ({ restX, amplitude, y }) =>
  [-1, 0, 1].map((side) => ({ x: restX + side * amplitude, y }));
const canGrab = (from, hook, shelves) =>
  hook.y - from.y >= 20 &&
  Math.hypot(hook.x - from.x, hook.y - from.y) <= 180 &&
  !crossesShelf(shelves, from, hook);

/** The places, as `seed/band`, for which the claim is false. */
function exceptions(claim) {
  return SEEDS.flatMap((seed) =>
    BANDS.filter((index) => {
      const { anchors, shelves } = generateBand(seed, index);
      const ladder = [...anchors, generateBand(seed, index + 1).anchors[0]];
      return !claim({ index, anchors, shelves, ladder });
    }).map((index) => `${seed}/${index}`),
  );
}

it('can be climbed: each anchor has the next in reach and in sight, wherever the lamps are', () => {
  const climbable = ({ anchors, shelves, ladder }) =>
    anchors.every((anchor, slot) =>
      swayOf(anchor).every((from) =>
        swayOf(ladder[slot + 1]).every((to) => canGrab(from, to, shelves)),
      ),
    );
  expect(exceptions(climbable)).toEqual([]);
});

it('leaves a way off every shelf', () => {
  const escapable = ({ anchors, shelves }) =>
    shelves.every((shelf) => {
      const above = anchors.find(({ id }) => id === shelf.id + 1);
      const ends = [Math.max(10, shelf.x0 - 10), Math.min(350, shelf.x1 + 10)];
      const hook = { x: above.restX, y: above.y };
      return (
        above.kind !== 'snag' && ends.every((x) => canGrab({ x, y: shelf.y1 + 10 }, hook, shelves))
      );
    });
  expect(exceptions(escapable)).toEqual([]);
});

it('keeps everything in its band and the shaft, with ids in order of height and no gaps', () => {
  const tidy = ({ index, anchors, shelves, ladder }) =>
    [...anchors.map(({ y }) => y), ...shelves.flatMap(({ y0, y1 }) => [y0, y1])].every(
      (y) => Math.floor(y / BAND_HEIGHT) === index,
    ) &&
    anchors.flatMap(swayOf).every(({ x }) => x >= 20 && x <= 340) &&
    anchors.every(({ id }, slot) => ladder[slot + 1].id === id + 1) &&
    shelves.every(({ x0, x1 }) => x1 > x0 && (x0 === 0 || x1 === 360));
  expect(exceptions(tidy)).toEqual([]);
});

it('has only rings in stage 1, and everything before stage 5 on every seed', () => {
  for (const seed of SEEDS) {
    const world = new World(seed);
    const kindsUpTo = (y) =>
      [...new Set(world.anchorsBetween(0, y).map(({ kind }) => kind))].sort();
    expect([kindsUpTo(600), world.shelvesBetween(0, 600)]).toEqual([['ring'], []]);
    expect(kindsUpTo(2400)).toEqual(['kelp', 'lamp', 'ring', 'snag']);
    expect(world.shelvesBetween(0, 2400)).not.toEqual([]);
  }
});

it('finds an anchor by id, whatever was asked before', () => {
  const world = new World(7);
  for (const index of [...BANDS, ...BANDS.toReversed()]) {
    for (const anchor of generateBand(7, index).anchors)
      expect(world.anchor(anchor.id)).toEqual(anchor);
  }
});

it('never gets easier from one stage to the next', () => {
  STAGES.slice(1).forEach((stage, index) => {
    const before = STAGES[index];
    expect(stage.waterSpeed).toBeGreaterThan(before.waterSpeed);
    expect(stage.draughtCap).toBeGreaterThan(before.draughtCap);
    expect(stage.cleanMax - stage.cleanMin).toBeLessThan(before.cleanMax - before.cleanMin);
    expect(stage.anchors).toBeLessThanOrEqual(before.anchors);
    expect(stage.kelpHoldTicks).toBeLessThanOrEqual(before.kelpHoldTicks);
  });
});
