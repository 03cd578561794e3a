/** The well is this many cells each way. Cell `row * SIZE + col`; row 0 is the top. */
export const SIZE = 5;
export const CELLS = SIZE * SIZE;

export const COMBO_MAX = 9;
export const COMBO_WINDOW_MS = 2600;
export const CHARGE_MAX = 20;
export const MERGES_PER_LEVEL = 12;

export const MAX_ACTIONS = 20_000;
export const MAX_DURATION_MS = 3 * 60 * 60 * 1000;

export const DIRECTIONS = ['up', 'right', 'down', 'left'] as const;
export const ACTIONS = [...DIRECTIONS, 'vent'] as const;
export type Direction = (typeof DIRECTIONS)[number];
export type Action = (typeof ACTIONS)[number];

/** 9000 × 0.92^level, written out because JavaScript engines disagree on powers. */
const RISE_INTERVALS_MS = [
  9000, 8280, 7617.6, 7008.192, 6447.53664, 5931.7337088, 5457.195012096, 5020.61941112832,
  4618.969858238054, 4249.45226957901, 3909.496088012689, 3596.736400971674, 3308.99748889394,
  3044.277689782425, 2800.735474599831, 2600,
];

export function riseIntervalMs(level: number): number {
  return RISE_INTERVALS_MS[Math.min(level, RISE_INTERVALS_MS.length - 1)];
}
