// @ts-check
// A game with levels, where lower is better, and which has been patched once.
import { findUnknownField, quote, Random, reject } from 'replayboard/games';

const MAX_STROKES = 20;
const STROKES = new RegExp(`^[1-9]{0,${MAX_STROKES}}$`);
const MS_PER_STROKE = 5000;

/** @typedef {Record<string, number>} Course The length of each hole. */

/** @type {Course} */
const FIRST_COURSE = { meadow: 12, dunes: 25, cliffs: 60 };
/** The patch shortened one hole. */
const COURSE = { ...FIRST_COURSE, cliffs: 40 };

/**
 * The pin stands up to four paces past the hole's length.
 * @type {(course: Course, seed: number, hole?: string) => number}
 */
const pinOf = (course, seed, hole = '') => course[hole] + new Random(seed).pick(5);

/** @type {(course: Course) => import('replayboard/games').Rules} */
const rulesOn = (course) => ({
  parse(fields) {
    const unknown = findUnknownField(fields, ['log', 'durationMs']);
    if (unknown !== undefined) return reject('invalid_request', `Unknown field ${quote(unknown)}.`);
    const { log } = fields;
    if (typeof log !== 'string' || !STROKES.test(log)) {
      return reject('invalid_log', `log must be up to ${MAX_STROKES} digits, each from 1 to 9.`);
    }
    return { ok: true, value: { log, durationMs: log.length * MS_PER_STROKE } };
  },

  replay(seed, { log, durationMs, mode }) {
    let left = pinOf(course, seed, mode);
    let longest = 0;
    for (const paces of [...log].map(Number)) {
      if (left === 0) return { rejected: 'A stroke was played after the ball was holed.' };
      left = Math.abs(left - paces);
      longest = Math.max(longest, paces);
    }
    return {
      score: log.length,
      tieBreak: longest,
      durationMs,
      // Giving up after one stroke must not beat holing out in three.
      listed: left === 0,
      result: { left },
      row: { longest },
    };
  },

  flags: () => [],
});

/** @type {import('replayboard/games').Game} */
export const game = {
  slug: 'golf',
  name: 'Golf',
  genre: 'sport',
  description: 'Each digit of the log is a stroke of that many paces towards the pin.',
  goal: 'Hole the ball in the fewest strokes.',
  ticketTtlMs: 60 * 60 * 1000,
  modes: Object.keys(COURSE),
  lowerIsBetter: true,
  rulesVersion: 2,
  minRulesVersion: 1,
  rules: {
    1: rulesOn(FIRST_COURSE),
    2: { ...rulesOn(COURSE), unchangedModes: ['meadow', 'dunes'] },
  },
  rowFields: ['longest'],
  bots: [
    {
      name: 'steady',
      play(seed, { mode, maxActions } = {}) {
        const pin = pinOf(COURSE, seed, mode);
        const log = ('9'.repeat(Math.floor(pin / 9)) + (pin % 9 || '')).slice(0, maxActions);
        return { log, durationMs: log.length * MS_PER_STROKE };
      },
    },
  ],
};
