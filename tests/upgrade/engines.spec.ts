/**
 * Today's engines against the released ones, on the same seeded input, to the last bit.
 * ENGINE_ROUNDS=100 plays a hundred times as many runs.
 * @jest-environment <rootDir>/tests/upgrade/fixtures/environment.cjs
 */
import { isDeepStrictEqual } from 'node:util';
import { join } from 'node:path';
import fc from 'fast-check';
import { PACKAGE_ROOT } from '../../libs/runtime/package-root';

const ROUNDS = Number(process.env.ENGINE_ROUNDS ?? 1);

const built = (path) => globalThis.nodeRequire(join(PACKAGE_ROOT, 'dist', path));
const today = built('libs/games');
const { simulate } = built('libs/games/tidehook/rules');
let released;
beforeAll(() => {
  released = built('tools/bench/release-games').releasedGames();
});

const seeds = (count) => Array.from({ length: count * ROUNDS }, (_, at) => (at * 0x9e3779b1) >>> 0);

/** Jest's own comparison is too slow for every tick, and is needed only to show a difference. */
function expectSame(ours, theirs) {
  if (!isDeepStrictEqual(ours, theirs)) expect(ours).toStrictEqual(theirs);
}

function expectSameVerdict(game, seed, fields) {
  const [ours, theirs] = [today, released].map((games) => {
    const { rules } = games[game];
    const parsed = rules.parse(fields);
    return [parsed, parsed.ok && [rules.replay(seed, parsed.value), rules.flags(parsed.value, 0)]];
  });
  expectSame(ours, theirs);
  return ours[0].ok;
}

test('Surge has the same state and events after every action', () => {
  for (const seed of seeds(40)) {
    const random = new today.Random(seed);
    const sessions = [today, released].map(({ surge }) => new surge.Session(seed));
    const [ours] = sessions;
    while (!ours.finished && ours.actionCount < 1500) {
      const action =
        random.draw() < 0.2
          ? [...today.surge.DIRECTIONS, 'vent'][random.pick(5)]
          : (today.surge.simpleAction(ours.engine) ?? 'vent');
      const atMs = ours.engine.elapsedMs + random.pick(seed % 2 ? 40 : 900);
      expectSame(...sessions.map((run) => [run.act(action, atMs), run.state(), run.takeEvents()]));
    }
    expect(expectSameVerdict('surge', seed, ours.toPlay())).toBe(true);
  }
});

test('Surge gives the same verdict on each bot’s run', () => {
  for (const seed of seeds(20)) {
    for (const play of [
      ...today.surge.game.bots.map((bot) => bot.play(seed, { maxActions: 2000 })),
      today.surge.samplePlay(seed),
    ]) {
      expect(expectSameVerdict('surge', seed, play)).toBe(true);
    }
  }
});

/** The released engine's run: a climb by search, so as to reach later stages, and then blunders. */
function tidehookRun(seed, onTick) {
  const { Recorder, searchingPolicy, simpleHold } = released.tidehook;
  const random = new today.Random(seed);
  const recorder = new Recorder(seed);
  const step = (hold) => recorder.step(hold) && onTick(recorder.engine, hold);
  recorder.act({ type: 'start' });
  const policy = searchingPolicy();
  for (let left = random.pick(3000); left > 0; left--) step(policy(recorder.engine));
  while (!recorder.finished && recorder.actionCount < 6000) {
    if (random.draw() > 0.02) step(simpleHold(recorder.engine));
    else for (let hold = random.draw() < 0.7, left = random.pick(150); left > 0; left--) step(hold);
  }
  return recorder;
}

test('Tidehook has the same state after every tick, and takes the release’s tokens', () => {
  const [ours, theirs] = [today, released].map(({ tidehook }) => tidehook.rules.stepping);
  for (const seed of seeds(60)) {
    let engine = new today.tidehook.Engine(seed);
    engine.act({ type: 'start' });
    const recorder = tidehookRun(seed, (expected, hold) => {
      engine.step(hold);
      const moving = ({ body, waterY, score }) => [body.x, body.y, body.vx, body.vy, waterY, score];
      expectSame(moving(engine), moving(expected));
      if (expected.tick % 50 !== 0) return;
      const view = theirs.view(expected);
      expectSame(ours.view(engine), view);
      engine = ours.fromToken(view.stateToken).value;
    });
    // A replay takes many ticks at a time, and must end in the very same place.
    const play = recorder.toPlay();
    expectSame(ours.view(simulate(seed, play).engine), theirs.view(recorder.engine));
    expect(expectSameVerdict('tidehook', seed, play)).toBe(true);
  }
});

test.each([
  ['surge', 'URDLV', ''],
  ['tidehook', 'HFHFHFSE', 'S'],
])('%s takes, tidies and refuses the same logs in the same words', (game, codes, start) => {
  const amount = fc.nat(2000).map((value) => value.toString(36));
  const entry = fc.tuple(fc.constantFrom(...codes), amount).map((parts) => parts.join(''));
  const slip = fc.constantFrom(...codes, '0', '00', ' ', '\n', '-', 'é', 'X', 'z'.repeat(12));
  const piece = fc.oneof({ arbitrary: entry, weight: 8 }, { arbitrary: slip, weight: 1 });
  const taken = new Set();
  fc.assert(
    fc.property(fc.nat(), fc.array(piece), fc.nat(20_000), (seed, pieces, durationMs) => {
      taken.add(expectSameVerdict(game, seed, { log: start + pieces.join(''), durationMs }));
    }),
    { seed: 18, numRuns: 3000 * ROUNDS },
  );
  expect(taken.size).toBe(2);
});
