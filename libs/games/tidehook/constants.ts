// Lengths are in world units (10 to the metre) with y upward, and times in seconds or ticks.

export const RULES_VERSION = 1;

export const TICKS_PER_SECOND = 30;
export const DT = 1 / TICKS_PER_SECOND;
/** Three hours of ticks, with `start` and `endRun`. */
export const MAX_ACTIONS = 3 * 60 * 60 * TICKS_PER_SECOND + 2;

export const SHAFT_WIDTH = 360;
export const BODY_RADIUS = 10;
export const OPENING = { x: 180, y: 20, ringY: 80, waterY: -440 } as const;

export const GRAVITY = 140;
export const PUMP = 195;
export const MAX_SPEED = 700;
/** Below this speed along the swing, the pump keeps its last direction. */
export const TURNING_SPEED = 12;
/** A rope this near its full length counts as taut. */
export const TAUT_SLACK = 0.5;
export const WALL_BOUNCE = -0.5;
export const SHELF_KEEPS = { vx: 0.8, vy: 0.4 } as const;

export const REACH = 180;
export const MIN_ROPE = 40;
/** How far above the body an anchor must be to be targeted. */
export const MIN_RISE = 20;
export const COOLDOWN_TICKS = 6;

export const CLEAN_SPEED = 240;
export const CHAIN_MAX = 12;
export const SKIM_GAP = 60;
export const POINTS = { chain: 25, skip: 75, skim: 100 } as const;

/** The water hurries, at `LEASH_FACTOR` times its speed, while this far under the best height. */
export const LEASH = 520;
export const LEASH_FACTOR = 3;
/** What is more than this far under the water has left the world. */
export const PRUNE_DEPTH = 240;
/** An observation lists what is within this far of the body's y. */
export const VIEW_RANGE = 720;

/**
 * The spent snags that a state or a token may list, which bounds the work of a step. Three hours
 * straight up at the speed limit would pass about 14,000, and the searching bot has 100 at most.
 */
export const MAX_SPENT_SNAGS = 16_000;
/** In characters. That many snags take three each at most, and the other fields under 400. */
export const MAX_TOKEN_LENGTH = 50_000;
