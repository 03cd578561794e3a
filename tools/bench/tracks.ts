/** A game of 40 modes whose replay costs nothing, so that the boards' share of a finish shows. */
import type { Game } from '#games';

export const game = {
  slug: 'tracks',
  name: 'Tracks',
  rulesVersion: 1,
  modes: Array.from({ length: 40 }, (_, n) => `track-${n + 1}`),
  rules: {
    1: {
      parse: ({ log }) => ({ ok: true, value: { log: String(log), durationMs: 0 } }),
      replay: (_seed, { log }) => ({ score: Number(log) }),
      flags: () => [],
    },
  },
} satisfies Partial<Game>;
