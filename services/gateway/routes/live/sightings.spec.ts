import { withTiming } from '#catalogue';
import { LIVE_LIMITS } from '#contracts';
import { Random, surge, tidehook } from '#games';
import { atOnce, checkpointOf, halfSpeed, LONGEST_PLAY, pausing, played } from './fixtures/players';
import { writeReceipt } from './receipt';
import { checkReceipts } from './sightings';

const RUN = '0b9e6a52-7c1d-4f3e-9a48-5d2c8e1f6b70';
const OPENED_AT = '2027-01-01T00:00:00.000Z';
const OPENED = Date.parse(OPENED_AT);
const SEEDS = [1, 2, 3, 4, 5, 6, 7, 8];
const HOUR_MS = 3_600_000;
const PATIENT = { pauseMs: 60_000 };
const PAUSED = Array.from({ length: 12 }, (_, n) => 4 + n);

/** Each makes a play from the times between its entries. */
const GAMES = {
  Surge: {
    rules: surge.rules,
    playOf: (gaps) => ({ log: gaps.map((ms) => `L${ms.toString(36)}`).join('') }),
  },
  Tidehook: {
    rules: tidehook.rules,
    playOf(gaps) {
      const entry = (ms, index) => 'HF'[index % 2] + Math.ceil(ms * 0.03).toString(36);
      return { log: `S${gaps.map(entry).join('')}` };
    },
  },
};
const withoutTimeline = (game) => ({ ...game, judged: { ...game.rules, timeline: undefined } });
const CLOCKS = Object.entries(GAMES).flatMap(([name, game]) => [
  [name, game],
  [`${name} by gameTimeMs alone`, withoutTimeline(game)],
]);

function receiptsOf({ checkpoints }, runId = RUN, key = 'key') {
  return checkpoints.map(({ seenMs, prefix }) =>
    writeReceipt(runId, { ...checkpointOf(prefix), at: OPENED + seenMs }, key),
  );
}

function judge(
  receipts,
  play,
  rules,
  { finishedMs = 4 * HOUR_MS, keys = ['key'], liveLimits } = {},
) {
  const circumstances = { runId: RUN, openedAt: OPENED_AT, finishedAt: OPENED + finishedMs, keys };
  const checked = checkReceipts(receipts, play.log, rules, circumstances);
  const input = { ...play, ...checked, liveLimits };
  return withTiming({ outcome: {} }, input, rules).timing ?? checked.receipts;
}

describe.each(CLOCKS)('%s', (_, { rules, playOf, judged = rules }) => {
  function verdictsOf({ gaps, alter = (run) => run, liveLimits, ...habits }) {
    return SEEDS.map((seed) => {
      const random = new Random(seed);
      const busy = (count) => Array.from({ length: count }, () => 50 + random.pick(600));
      const { log } = playOf(gaps ? gaps(busy) : busy(200));
      const play = { log, durationMs: rules.gameTimeMs(log) };
      const latencyMs = () => random.pick(150);
      const run = alter(played(play, [...rules.timeline(log)], { latencyMs, ...habits }));
      return judge(receiptsOf(run), play, judged, { ...run, liveLimits });
    });
  }
  const everyOther = (nth) => (nth % 2) * 2000;
  const idling = (busy) => [...busy(20), 47_000, ...busy(20), 31_000];

  test.each([
    ['a checkpoint every 5 s', {}],
    ['a last checkpoint at the end', { lastAfterMs: 0 }],
    ['a last one at the timer’s next turn', { lastAfterMs: 5000, latencyMs: everyOther }],
    ['a lost checkpoint', { lost: [4] }],
    ['a checkpoint that is 4.65 s late', { latencyMs: (nth) => (nth === 4 ? 4650 : 0) }],
    [
      'a late first one, and one that is overtaken',
      { latencyMs: (nth) => ({ 0: 4900, 5: 7000 })[nth] ?? 0 },
    ],
    ['a lost first and a lost last one', { lost: [0, -1] }],
    ['2 s of latency throughout', { latencyMs: () => 2000 }],
    ['latency that swings by 2 s, and a lost one', { latencyMs: everyOther, lost: [2] }],
    ['idling, with the same prefix again and again', { gaps: idling, latencyMs: everyOther }],
    ['nothing but idling, with lost ones', { gaps: () => [44_900], lost: [0, -1] }],
    ['a short run with one input', { gaps: () => [7000] }],
    ['a run that ends before the first checkpoint', { gaps: () => [900, 900], lastAfterMs: 0 }],
    ['a start 30 s after the ticket, on a phone', { startMs: 30_000, latencyMs: () => 2000 }],
    ['a finish that is posted two hours later', { postedAfterMs: 2 * HOUR_MS }],
    [
      'the longest pause that a page allows, on a phone',
      { gameMsAt: pausing(21_000, LIVE_LIMITS.pauseMs), latencyMs: everyOther },
    ],
    [
      '30 s in a tunnel, in a game that allows it',
      { lost: [3, 4, 5, 6, 7, 8], liveLimits: { gapMs: 40_000 } },
    ],
    [
      'a pause of 60 s, in a game that allows it',
      { gameMsAt: pausing(21_000, 60_000), liveLimits: PATIENT },
    ],
    [
      'the same without checkpoints',
      { gameMsAt: pausing(21_000, 60_000), lost: PAUSED, liveLimits: PATIENT },
    ],
    [
      'receipts out of order',
      { alter: (run) => ({ ...run, checkpoints: run.checkpoints.toReversed() }) },
    ],
  ])('is sound with %s', (_name, habits) => {
    expect(verdictsOf(habits)).toEqual(SEEDS.map(() => 'sound'));
  });

  const holdingBack = ({ checkpoints, finishedMs }) => {
    const claimsIdling = checkpoints.map((each) => ({ ...each, prefix: checkpoints[0].prefix }));
    return { checkpoints: [...claimsIdling.slice(0, -1), checkpoints.at(-1)], finishedMs };
  };
  const otherInput = (run) => {
    run.checkpoints[3].prefix += 'V1';
    return run;
  };
  const drifting = (ms) => ms * 0.9;

  test.each([
    ['a log made beforehand and sent at once', 'too-fast', { alter: (run) => atOnce(run, 500) }],
    ['the same, an hour later', 'too-fast', { alter: (run) => atOnce(run, HOUR_MS) }],
    [
      'a short one, finished before it could have ended',
      'too-fast',
      { gaps: () => [12_000], alter: (run) => atOnce(run, 500) },
    ],
    ['double speed', 'too-fast', { gameMsAt: (ms) => 2 * ms, startMs: 25_000 }],
    ['half speed', 'too-slow', { gameMsAt: halfSpeed }],
    ['a drift that is small between any two receipts', 'too-slow', { gameMsAt: drifting }],
    ['a rewind that contradicts a receipt', 'rewound', { alter: otherInput }],
    ['a rewind that costs 6 s', 'too-slow', { gameMsAt: pausing(21_000, 6000), lost: [4] }],
    ['a long pause', 'too-slow', { gameMsAt: pausing(21_000, 60_000) }],
    [
      'a long pause without checkpoints',
      'too-slow',
      { gameMsAt: pausing(21_000, 20_000), lost: [4, 5, 6, 7] },
    ],
    ['inputs that are held back as if idling', 'too-slow', { alter: holdingBack }],
    ['a start 36 s after the ticket', 'too-slow', { startMs: 36_000 }],
    ['three lost checkpoints in a row', 'gap', { lost: [3, 4, 5] }],
    ['play, and no pause, behind a gap', 'gap', { lost: [3, 4, 5, 6, 7], liveLimits: PATIENT }],
    [
      'a longer pause than its game allows',
      'too-slow',
      { gameMsAt: pausing(21_000, 70_000), liveLimits: PATIENT },
    ],
    [
      'double speed, whatever the pauses',
      'too-fast',
      { gameMsAt: (ms) => 2 * ms, liveLimits: PATIENT },
    ],
    ['no receipts for the first 20 s', 'gap', { lost: [0, 1, 2] }],
    ['none for the last 20 s', 'gap', { lost: [-1, -2, -3, -4] }],
  ])('is open with %s: %s', (_name, reason, habits) => {
    expect(verdictsOf(habits)).toEqual(SEEDS.map(() => reason));
  });
});

describe('receipts', () => {
  const play = { log: 'L2s0R2s0', durationMs: 8000 };
  const run = { checkpoints: [{ seenMs: 5000, prefix: 'L2s0' }] };
  const [good] = receiptsOf(run);

  test('of an older key hold while that key is listed', () => {
    expect(judge([good], play, surge.rules, { keys: ['newer', 'key'] })).toBe('sound');
    expect(judge([good], play, surge.rules, { keys: ['newer'] })).toBe('bad-receipt');
  });

  test('are bad if any one character is changed', () => {
    const forgeries = [...good].map((char, at) =>
      [...good].with(at, char === 'a' ? 'b' : 'a').join(''),
    );
    const verdicts = forgeries.map((forged) => judge([good, forged], play, surge.rules));
    expect(new Set(verdicts)).toEqual(new Set(['bad-receipt']));
  });

  test.each([
    ['of another run', receiptsOf(run, RUN.replace('0', '1'))],
    ['signed with a guessed key', receiptsOf(run, RUN, 'guess')],
    ['not a list', good],
    ['not text', [good, null, 7, {}, [good]]],
    ['too many', Array(LIVE_LIMITS.receipts + 1).fill(good)],
  ])('are bad when %s', (_name, receipts) => {
    expect(judge(receipts, play, surge.rules)).toBe('bad-receipt');
  });

  test('of more than the log holds show a rewind', () => {
    const longer = writeReceipt(
      RUN,
      { ...checkpointOf(play.log), length: 9, at: OPENED + 8000 },
      'key',
    );
    expect(judge([longer], play, surge.rules)).toBe('rewound');
  });

  test.each([[undefined], [null], [[]]])('given as %j ask nothing of the game', (receipts) => {
    const gameTimeMs = jest.fn();
    expect(judge(receipts, play, { gameTimeMs })).toBeUndefined();
    expect(gameTimeMs).not.toHaveBeenCalled();
  });

  test('cannot be judged without a key, or without a clock that works', () => {
    const broken = () => JSON.parse('');
    expect(judge([good], play, surge.rules, { keys: [] })).toBe('unsupported');
    for (const rules of [
      {},
      { gameTimeMs: broken },
      { gameTimeMs: () => 'soon' },
      { ...surge.rules, timeline: broken },
    ]) {
      expect(judge([good], play, rules)).toBe('unsupported');
    }
  });

  test('are not judged if no message could carry them with their log', () => {
    const log = 'x'.repeat(900 * 1024);
    const many = Array(LIVE_LIMITS.receipts).fill(
      receiptsOf({ checkpoints: [{ seenMs: 5000, prefix: log }] })[0],
    );
    expect(judge(many, { log, durationMs: 1 }, { gameTimeMs: () => 1 })).toBe('unsupported');
  });
});

describe('a module’s gameTimeMs', () => {
  const sum = (numbers) => numbers.reduce((total, each) => total + Number(each), 0);
  const GAPS = [400, 700, 28_000, ...Array(60).fill(500)];
  const TIMES = GAPS.map((_, index) => sum(GAPS.slice(0, index + 1)));

  test.each([
    ['a character for each second', Array(60).fill('x'), (prefix) => prefix.length * 1000],
    ['times between entries', GAPS.map((ms) => `${ms},`), (prefix) => sum(prefix.split(','))],
    [
      'times from the start',
      TIMES.map((ms) => `jump@${ms};`),
      (prefix) => Number(/(\d+);?$/.exec(prefix)[1]),
    ],
    [
      'lines of JSON',
      TIMES.map((at) => `${JSON.stringify({ at, key: 'up' })}\n`),
      (prefix) => JSON.parse(prefix.trimEnd().split('\n').at(-1)).at,
    ],
  ])('is enough for a log of %s', (_name, parts, gameTimeMs) => {
    const prefixes = parts.map((_, index) => parts.slice(0, index + 1).join(''));
    const entries = prefixes.map((prefix) => ({ length: prefix.length, atMs: gameTimeMs(prefix) }));
    const play = { log: prefixes.at(-1), durationMs: entries.at(-1).atMs };
    const verdictOf = (habits) =>
      judge(receiptsOf(played(play, entries, habits)), play, { gameTimeMs });
    expect(verdictOf({})).toBe('sound');
    expect(verdictOf({ gameMsAt: pausing(40_000, 7000) })).toBe('too-slow');
  });
});

test('the longest log with three hours of receipts is read once', () => {
  const play = LONGEST_PLAY;
  const entries = [...tidehook.rules.timeline(play.log)];
  const receipts = receiptsOf(played(play, entries));
  const rules = { gameTimeMs: jest.fn(), timeline: jest.fn(tidehook.rules.timeline) };
  expect([receipts.length, judge(receipts, play, rules)]).toEqual([2160, 'sound']);
  expect([rules.timeline.mock.calls.length, rules.gameTimeMs.mock.calls.length]).toEqual([1, 0]);
});
