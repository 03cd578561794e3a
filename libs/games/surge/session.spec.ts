import fc from 'fast-check';
import { ACTIONS, MAX_DURATION_MS } from './constants';
import { Recorder } from './recorder';
import { rules } from './rules';
import { Session } from './session';

const seeds = fc.integer({ min: 0, max: 0xffffffff });
const inputs = fc.array(
  fc.tuple(fc.constantFrom(...ACTIONS, 'down'), fc.double({ min: 0, max: 400, noNaN: true })),
  { maxLength: 150, size: 'max' },
);

function playAll(seed, steps, afterEach = () => {}) {
  const session = new Session(seed);
  let clock = 0;
  for (const [action, wait] of steps) {
    session.act(action, (clock += wait));
    afterEach(session);
  }
  return session;
}

/** What a page would do with an event: keeps its own tiles by id, without looking at the state. */
function animate(tiles, event) {
  for (const gone of event.crushed ?? event.removed ?? []) tiles.delete(gone.id);
  if (event.absorbed) tiles.delete(event.absorbed.id);
  if (event.tile) tiles.set(event.tile.id, { ...event.tile });
  else for (const tile of tiles.values()) tile.row += event.type === 'rise' ? -1 : 1;
}

it('verifies to the score shown, though the clock has fractions', () => {
  fc.assert(
    fc.property(seeds, inputs, (seed, steps) => {
      const session = playAll(seed, steps);
      const { score, moves, merges, level, bestTile } = session.state();
      expect(rules.replay(seed, session.toPlay())).toMatchObject({
        score,
        result: { moves, merges, level, bestTile, ignoredActions: 0 },
      });
    }),
    { seed: 3, numRuns: 300 },
  );
});

it('keeps its invariants, and its events, tiles and grid agree', () => {
  fc.assert(
    fc.property(seeds, inputs, (seed, steps) => {
      const shown = new Map();
      let [mass, lastScore, lastId] = [0, 0, 0];
      playAll(seed, steps, (session) => {
        for (const event of session.takeEvents()) {
          animate(shown, event);
          if (event.type === 'spawn') {
            expect(event.tile.id).toBe(++lastId);
            mass += event.tile.value;
          }
          for (const gone of event.crushed ?? event.removed ?? []) mass -= gone.value;
        }
        const { grid, tiles, score, combo, charge, risePressure, comboRemaining } = session.state();
        const drawn = [...shown.values()].sort((a, b) => a.row - b.row || a.col - b.col);
        expect(JSON.stringify(drawn)).toBe(JSON.stringify(tiles));
        expect(tiles.every(({ row, col, value }) => grid[row][col] === value)).toBe(true);
        expect(grid.flat().reduce((sum, value) => sum + value)).toBe(mass);
        const fractions = [(combo - 1) / 8, charge / 20, risePressure, comboRemaining];
        expect(score >= lastScore && fractions.every((part) => part >= 0 && part <= 1)).toBe(true);
        lastScore = score;
      });
    }),
    { seed: 4, numRuns: 100 },
  );
});

it('shows the timers as fractions', () => {
  const session = new Session(7);
  expect(session.state()).toMatchObject({ comboRemaining: 0, risePressure: 0, msToRise: 9000 });
  session.act('down', 1600);
  session.advance(2250.9);
  expect(session.state()).toMatchObject({
    combo: 2,
    comboRemaining: 0.75,
    risePressure: 0.25,
    msToRise: 6750,
    elapsedMs: 2250,
  });
});

it('clones an engine that plays on alike and apart', () => {
  const { engine } = playAll(7, [['down', 100], ['left', 100]]); // prettier-ignore
  const copy = engine.clone();
  const playOn = (each) => {
    for (const action of [...ACTIONS, 'down']) each.act(action);
    each.advance(9000);
    return { ...each, observer: undefined };
  };
  const expected = JSON.stringify(playOn(copy));
  expect(engine.moves).toBe(2);
  expect(JSON.stringify(playOn(engine))).toBe(expected);
});

it('stops recording at the limits, with a play that can be submitted', () => {
  const late = new Recorder(7);
  late.advance(Infinity);
  expect(late.toPlay()).toEqual({ log: '', durationMs: MAX_DURATION_MS });

  // One tile in an otherwise locked board can shuttle along the top row for ever.
  const busy = new Recorder(7);
  for (let row = 0; row < 5; row++) busy.engine.board.shiftDown();
  for (let cell = 4; cell < 25; cell++)
    busy.engine.board.place(Math.floor(cell / 5), cell % 5, 1 + (cell % 2));
  for (let turn = 0; turn < 20_010; turn++) busy.act(turn % 2 ? 'right' : 'left');
  expect([busy.finished, busy.actionCount]).toEqual([true, 20_000]);
  expect(rules.parse({ ...busy.toPlay() }).ok).toBe(true);
});
