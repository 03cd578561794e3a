/** An outside game for the fault run: it has modes, lower is better, and some logs are poison. */
import type { Game, Play, Replayed } from '#games';

/** Logs that make the engine throw, loop for ever or end its worker. */
export const POISONS = ['throw', 'hang', 'exit'] as const;
export type Poison = (typeof POISONS)[number];

export const ILLEGAL_LOG = 'shortcut';
export const UNFINISHED_LOG = 'gave up';

const MODES = ['hill', 'lake', 'old town'];
/** So few that they tie all the time, 0 among them. */
const TIMES = 50;

/** Any other log starts with a number. The time depends on that, the seed, the mode, its data and the params. */
function replay(seed: number, { log, mode, modeData, params }: Play): Replayed {
  switch (log) {
    case 'throw':
      throw new Error('poisoned');
    case 'exit':
      return process.exit(1);
    case 'hang':
      for (;;);
    case ILLEGAL_LOG:
      return { rejected: 'left the track' };
    case UNFINISHED_LOG:
      return { score: 0, listed: false };
    default: {
      const delay = Number(modeData ?? MODES.indexOf(mode!)) + Number(params ?? 0);
      return { score: (seed + parseInt(log) + delay) % TIMES, tieBreak: seed % 3 };
    }
  }
}

export const game: Game = {
  slug: 'hurdles',
  name: 'Hurdles',
  genre: 'racing',
  description: 'A time trial that exists for the fault run.',
  goal: 'Be quick.',
  ticketTtlMs: 60 * 60 * 1000,
  rulesVersion: 1,
  modes: MODES,
  lowerIsBetter: true,
  rowFields: [],
  rules: {
    1: {
      parse: ({ log }) => ({ ok: true, value: { log: String(log), durationMs: 0 } }),
      replay,
      flags: () => [],
      // A run is over at once, so a single checkpoint makes it live.
      gameTimeMs: () => 0,
    },
  },
};
