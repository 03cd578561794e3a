// Looked up once: in a test runner's sandbox, reading a global costs more than a whole tick.
const abs = Math.abs;

export const STAGE_HEIGHT = 600;
const DRAUGHT_PERIOD = 360;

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
  [0,    1,      12,   10,     120,  5,      60,    0,   0,   0,   0],
  [0,    0.95,   15,   15,     120,  5,      80,    25,  0,   0,   0],
  [0,    0.9,    18,   20,     115,  5,      95,    20,  25,  0,   0],
  [0.05, 0.85,   20,   25,     110,  4,      100,   20,  20,  15,  10],
  [0.05, 0.8,    22,   30,     105,  4,      105,   20,  20,  20,  15],
  [0.05, 0.75,   24,   35,     100,  4,      110,   25,  20,  20,  20],
  [0.1,  0.7,    26,   40,     95,   4,      115,   25,  25,  20,  20],
  [0.1,  0.65,   28,   45,     90,   4,      120,   25,  25,  20,  25],
  [0.1,  0.6,    29,   50,     85,   4,      120,   30,  25,  20,  25],
  [0.1,  0.55,   30,   55,     80,   4,      120,   30,  25,  20,  30],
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
  return 4 * abs((tick % period) / period - 0.5) - 1;
}

/** The sideways acceleration of the tick after `tick`. A run opens in still air. */
export function draughtAt(tick: number, stage: Conditions): number {
  return stage.draughtCap * triangle(tick + DRAUGHT_PERIOD / 4, DRAUGHT_PERIOD);
}
