import fc from 'fast-check';
import { Board } from './board';
import { DIRECTIONS } from './constants';
import { Engine } from './engine';

const EMPTY = [0, 0, 0, 0, 0];

/** An engine whose board has these rows at the bottom. */
function scene(rows, fields = {}) {
  const board = new Board();
  rows.forEach((values, index) =>
    values.forEach((value, col) =>
      board.place(5 - rows.length + index, col, Math.log2(value || 1)),
    ),
  );
  return Object.assign(new Engine(7), { board }, fields);
}

const tilesOf = (engine) => engine.grid.flat().filter(Boolean);

describe('a move', () => {
  it.each([
    [[2, 2, 2, 2, 0], 'left', [4, 4, 0, 0, 0], 8],
    [[0, 0, 4, 4, 4], 'right', [0, 0, 0, 4, 8], 8],
    [[8, 8, 16, 0, 0], 'left', [16, 16, 0, 0, 0], 16],
    [[2, 0, 0, 0, 2], 'right', [0, 0, 0, 0, 4], 4],
    [[0, 2, 4, 0, 2], 'left', [2, 4, 2, 0, 0], 0],
    [[65536, 0, 65536, 0, 0], 'left', [131072, 0, 0, 0, 0], 131072],
  ])('turns %j %s into %j for %i', (row, direction, expected, score) => {
    const engine = scene([row, EMPTY]);
    expect(engine.act(direction)).toBe(true);
    expect([engine.grid[3], engine.score, engine.moves]).toEqual([expected, score, 1]);
  });

  it('slides any board as the rule, applied a line at a time, says', () => {
    const toStart = ([first, second, ...rest]) => {
      if (second === undefined) return first ? [first] : [];
      return first === second
        ? [first * 2, ...toStart(rest)]
        : [first, ...toStart([second, ...rest])];
    };
    const left = (grid) =>
      grid.map((row) => [...toStart(row.filter(Boolean)), ...EMPTY].slice(0, 5));
    const mirror = (grid) => grid.map((row) => row.toReversed());
    const turn = (grid) => grid.map((_, col) => grid.map((row) => row[col]));
    const right = (grid) => mirror(left(mirror(grid)));
    const up = (grid) => turn(left(turn(grid)));
    const model = { left, right, up, down: (grid) => turn(right(turn(grid))) };
    const five = (item) => fc.array(item, { minLength: 5, maxLength: 5 });
    const grids = five(five(fc.constantFrom(0, 0, 2, 4, 32768, 65536)));

    fc.assert(
      fc.property(grids, fc.constantFrom(...DIRECTIONS), (grid, direction) => {
        const engine = scene(grid);
        const changed = engine.board.slide(direction);
        expect(engine.grid).toEqual(model[direction](grid));
        expect(changed).toBe(String(engine.grid) !== String(grid));
      }),
      { seed: 1, numRuns: 2000 },
    );
  });

  it('does and draws nothing when nothing can slide', () => {
    const engine = scene([[2, 4, 0, 0, 0]]);
    const before = JSON.stringify(engine);
    expect([engine.act('left'), engine.act('down'), engine.act('vent')]).toEqual([
      false,
      false,
      false,
    ]);
    expect(JSON.stringify(engine)).toBe(before);
    expect(engine.legalMoves()).toEqual(['up', 'right']);
  });

  it('feeds the lowest row with space, but never the top row', () => {
    const [odd, even] = [[2, 4, 2, 4, 2], [4, 2, 4, 2, 4]]; // prettier-ignore
    const roomy = scene([[0, 64, 0, 0, 0], odd]);
    roomy.act('left');
    expect(roomy.grid[3].filter(Boolean)).toHaveLength(2);

    const full = scene([[0, 64, 0, 0, 0], odd, even, odd, even]);
    full.act('left');
    expect(full.grid).toEqual([[64, 0, 0, 0, 0], odd, even, odd, even]);
  });

  it('pays at the combo held before it, then raises the combo and the charge', () => {
    const engine = scene([[2, 2, 8, 8, 0]], { combo: 3 });
    engine.act('left');
    expect(engine).toMatchObject({ score: (4 + 16) * 3, combo: 5, charge: 2 + 4, merges: 2 });
  });

  it('stops the combo at 9 and the charge at 20', () => {
    const engine = scene([[2, 2, 8, 8, 0]], { combo: 8, charge: 19 });
    engine.act('left');
    expect(engine).toMatchObject({ combo: 9, charge: 20 });
  });

  it('throws a TypeError on an unknown direction', () => {
    expect(() => new Engine(7).act('sideways')).toThrow(TypeError);
  });
});

it('drops the combo exactly 2600 ms after the last merge', () => {
  const engine = scene([[2, 2, 0, 0, 0]]);
  engine.advance(100);
  engine.act('left');
  engine.advance(2699);
  expect(engine.combo).toBe(2);
  engine.advance(2700);
  expect(engine.combo).toBe(1);
});

it('vents the bottom row, once between two rises', () => {
  const engine = scene([[2, 0, 0, 0, 0], [64, 4, 0, 0, 0]], { charge: 20 }); // prettier-ignore
  expect(engine.act('vent')).toBe(true);
  expect(engine.grid.slice(3)).toEqual([EMPTY, [2, 0, 0, 0, 0]]);
  expect(engine).toMatchObject({ charge: 0, moves: 0, score: 0, bestTile: 2, riseDueAtMs: 9000 });

  engine.charge = 20;
  expect(engine.act('vent')).toBe(false);
  engine.advance(9000);
  expect(engine.act('vent')).toBe(true);
});

describe('a rise', () => {
  it.each([
    [0, 2, 9000],
    [4, 3, 6447.53664],
    [8, 4, 4618.969858238054],
    [40, 4, 2600],
  ])('at level %i brings %i tiles and the next in %d ms', (level, tiles, interval) => {
    const engine = scene([], { merges: level * 12 });
    engine.advance(8999);
    expect(tilesOf(engine)).toEqual([]);
    engine.advance(9000);
    expect(engine.grid[4].filter(Boolean)).toHaveLength(tiles);
    expect(engine.riseDueAtMs).toBe(9000 + interval);
  });

  it('crushes a tile in the top row, after which nothing changes', () => {
    const engine = scene([[64, 0, 0, 0, 0], [2, 0, 0, 0, 0], EMPTY, EMPTY, EMPTY]);
    engine.advance(60_000);
    expect(engine.act('right')).toBe(false);
    expect(engine.grid).toEqual([[2, 0, 0, 0, 0], EMPTY, EMPTY, EMPTY, EMPTY]);
    expect([engine.over, engine.bestTile, engine.legalMoves()]).toEqual([true, 2, []]);
  });
});
