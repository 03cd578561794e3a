export const STAGE_HEIGHT = 600;
export const DRAUGHT_PERIOD = 360;

/** What a stage does to the player. */
export interface Conditions {
  /** Bounds of |vx| / vy for a clean release, both included. */
  cleanMin: number;
  cleanMax: number;
  waterSpeed: number;
  draughtCap: number;
  kelpHoldTicks: number;
}

/** What a stage does to the bands that begin in it. */
export interface Terrain {
  anchors: number;
  /** How far from the middle of the shaft an anchor may rest. */
  spread: number;
  /** Chances in percent. */
  snag: number;
  kelp: number;
  lamp: number;
  shelf: number;
}

export type Stage = Conditions & Terrain;

// prettier-ignore
const TABLE = [
  // clean band  water draught kelp  anchors spread snag kelp lamp shelf
  [0,    1,      14,   10,     120,  5,      60,    0,   0,   0,   0],
  [0,    0.95,   18,   15,     120,  5,      75,    25,  0,   0,   0],
  [0,    0.9,    23,   20,     110,  5,      90,    20,  25,  0,   0],
  [0.05, 0.85,   28,   25,     100,  4,      100,   20,  20,  20,  25],
  [0.05, 0.8,    33,   30,     95,   4,      105,   20,  20,  25,  30],
  [0.05, 0.75,   38,   35,     90,   4,      110,   25,  20,  25,  30],
  [0.1,  0.7,    43,   40,     85,   4,      115,   25,  25,  25,  35],
  [0.1,  0.65,   48,   45,     80,   4,      120,   25,  25,  25,  35],
  [0.1,  0.6,    54,   50,     75,   4,      120,   30,  25,  25,  40],
  [0.1,  0.55,   60,   55,     70,   4,      120,   30,  30,  25,  40],
];

/** Stage 1 comes first. Every stage past the end of the table is like its last row. */
export const STAGES: readonly Stage[] = TABLE.map((row) => {
  const [cleanMin, cleanMax, waterSpeed, draughtCap, kelpHoldTicks, ...terrain] = row;
  const [anchors, spread, snag, kelp, lamp, shelf] = terrain;
  // prettier-ignore
  return { cleanMin, cleanMax, waterSpeed, draughtCap, kelpHoldTicks, anchors, spread, snag, kelp, lamp, shelf };
});

export function stageNumberAt(height: number): number {
  return Math.floor(height / STAGE_HEIGHT) + 1;
}

export function stageAt(height: number): Stage {
  return STAGES[Math.min(stageNumberAt(height), STAGES.length) - 1];
}

/** A triangle wave: 1 at tick 0, -1 half a period later. */
export function triangle(tick: number, period: number): number {
  return 4 * Math.abs((tick % period) / period - 0.5) - 1;
}

/** The sideways acceleration of the tick after `tick`. A run opens in still air. */
export function draughtAt(tick: number, stage: Conditions): number {
  return stage.draughtCap * triangle(tick + DRAUGHT_PERIOD / 4, DRAUGHT_PERIOD);
}
