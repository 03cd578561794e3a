import type { Game, LiveLimits } from '#games';
import { LIVE_LIMITS } from './limits/live';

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

/** What a run's receipts show. */
export type Timing = 'sound' | PaceReason;

/** Receipts whose signatures and hashes are true. The times are from the ticket's opening. */
export interface Sightings {
  /** When a gateway saw a prefix of the log, and its length. At least one, earliest first. */
  seen: [ms: number, length: number][];
  finishedMs: number;
}

export function liveLimitsOf({ liveLimits }: Pick<Game, 'liveLimits'>): LiveLimits {
  const { gapMs = LIVE_LIMITS.gapMs, pauseMs = LIVE_LIMITS.pauseMs } = liveLimits ?? {};
  return { gapMs, pauseMs };
}

/** A run is live if its receipts are sound and no person would find its inputs too quick. */
export function paceOf(
  receipts: Timing | undefined,
  flags: readonly string[],
): { pace: Pace; paceReason?: PaceReason } {
  if (receipts !== 'sound') return { pace: 'open', paceReason: receipts ?? 'no-receipts' };
  if (flags.includes('superhuman-pace')) return { pace: 'open', paceReason: 'superhuman-pace' };
  return { pace: 'live' };
}

/** The other way round. */
export function timingOf({ paceReason }: { paceReason?: PaceReason }): Timing {
  return !paceReason || paceReason === 'superhuman-pace' ? 'sound' : paceReason;
}
