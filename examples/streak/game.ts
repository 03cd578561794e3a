import type { Game, Rules } from '../game';
import { findUnknownField, quote, reject } from '../input';
import { Random } from '../random';

const MAX_CALLS = 100;
const CALLS = new RegExp(`^[HT]{0,${MAX_CALLS}}$`);
const MS_PER_CALL = 1000;

const toss = (coin: Random): string => (coin.pick(2) === 0 ? 'H' : 'T');

const rules: Rules = {
  parse(fields) {
    const unknown = findUnknownField(fields, ['log', 'durationMs']);
    if (unknown !== undefined) return reject('invalid_request', `Unknown field ${quote(unknown)}.`);
    const { log } = fields;
    if (typeof log !== 'string' || !CALLS.test(log)) {
      return reject('invalid_log', `log must be up to ${MAX_CALLS} letters, each H or T.`);
    }
    return { ok: true, value: { log, durationMs: log.length * MS_PER_CALL } };
  },

  replay(seed, { log, durationMs }) {
    const coin = new Random(seed);
    let streak = 0;
    while (streak < log.length && log[streak] === toss(coin)) streak++;
    const result = { streak, ignoredActions: Math.max(0, log.length - streak - 1) };
    return { score: 10 * streak, tieBreak: 0, durationMs, result, row: { streak } };
  },

  flags: () => [],
};

export const game: Game = {
  slug: 'streak',
  name: 'Streak',
  genre: 'chance',
  description: 'Call each toss of a coin.',
  goal: 'Be right as often as you can in a row.',
  guide: '# Streak\n\nSubmit `{name, log}`, with H or T for each toss. A miss ends the run.\n',
  ticketTtlMs: 60 * 60 * 1000,
  rulesVersion: 1,
  rules: { 1: rules },
  rowFields: ['streak'],
  bots: [
    {
      name: 'seer',
      play(seed, { maxActions = MAX_CALLS } = {}) {
        const coin = new Random(seed);
        const calls = Array.from({ length: Math.min(maxActions, MAX_CALLS) }, () => toss(coin));
        return { log: calls.join(''), durationMs: calls.length * MS_PER_CALL };
      },
    },
  ],
};
