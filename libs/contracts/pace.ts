export const PACES = ['live', 'open'] as const;
export type Pace = (typeof PACES)[number];

/** Why a run is not known to have been played in real time. */
export const PACE_REASONS = [
  'no-receipts',
  'unsupported',
  'bad-receipt',
  'rewound',
  'gap',
  'too-fast',
  'too-slow',
  'superhuman-pace',
] as const;
export type PaceReason = (typeof PACE_REASONS)[number];

/** A run is live if its receipts are sound and no person would find its inputs too quick. */
export function paceOf(
  receipts: 'sound' | PaceReason | undefined,
  flags: readonly string[],
): { pace: Pace; paceReason?: PaceReason } {
  if (receipts !== 'sound') return { pace: 'open', paceReason: receipts ?? 'no-receipts' };
  if (flags.includes('superhuman-pace')) return { pace: 'open', paceReason: 'superhuman-pace' };
  return { pace: 'live' };
}
