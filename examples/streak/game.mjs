// @ts-check
import { findUnknownField, quote, Random, reject } from 'replayboard/games';

const MAX_CALLS = 100;
const CALLS = new RegExp(`^[HT]{0,${MAX_CALLS}}$`);
const MS_PER_CALL = 1000;

/** @param {Random} coin */
const toss = (coin) => (coin.pick(2) === 0 ? 'H' : 'T');

/** @type {import('replayboard/games').Rules} */
const rules = {
  // Gets a stranger's finish body. It must never throw, and it bounds the work of `replay`.
  parse(fields) {
    const unknown = findUnknownField(fields, ['log', 'durationMs']);
    if (unknown !== undefined) return reject('invalid_request', `Unknown field ${quote(unknown)}.`);
    const { log } = fields;
    if (typeof log !== 'string' || !CALLS.test(log)) {
      return reject('invalid_log', `log must be up to ${MAX_CALLS} letters, each H or T.`);
    }
    return { ok: true, value: { log, durationMs: log.length * MS_PER_CALL } };
  },

  // The same seed and play must always give the same outcome, so all chance comes from the seed.
  replay(seed, { log, durationMs }) {
    const coin = new Random(seed);
    let streak = 0;
    while (streak < log.length && log[streak] === toss(coin)) streak++;
    return { score: 10 * streak, tieBreak: 0, durationMs, result: { streak }, row: { streak } };
  },

  flags: () => [],
};

/** @type {import('replayboard/games').Game} */
export const game = {
  slug: 'streak',
  name: 'Streak',
  genre: 'chance',
  description: 'Call each toss of a coin: H or T. A miss ends the run.',
  goal: 'Be right as often as you can in a row.',
  ticketTtlMs: 60 * 60 * 1000,
  rulesVersion: 1,
  rules: { 1: rules },
  rowFields: ['streak'],
  bots: [
    {
      name: 'seer',
      play(seed, { maxActions = 10 } = {}) {
        const coin = new Random(seed);
        const calls = Array.from({ length: Math.min(maxActions, MAX_CALLS) }, () => toss(coin));
        return { log: calls.join(''), durationMs: calls.length * MS_PER_CALL };
      },
    },
  ],
};
