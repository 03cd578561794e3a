import { CHARGE_MAX, COMBO_WINDOW_MS, riseIntervalMs, SIZE } from './constants';
import { Recorder } from './recorder';
import { type BoardEvent, type Tile, TileTracker } from './tiles';

/** What `window.surge.getState()` returns. */
export interface GameState {
  /** A session is never `idle`: that is for a page with no run under way. */
  status: 'idle' | 'playing' | 'over';
  cols: typeof SIZE;
  rows: typeof SIZE;
  /** Tile values by row, top row first, with 0 for an empty cell. */
  grid: number[][];
  tiles: Tile[];
  score: number;
  combo: number;
  /** The unspent fraction of the combo window, and 0 at combo 1. */
  comboRemaining: number;
  charge: number;
  chargeMax: typeof CHARGE_MAX;
  canVent: boolean;
  ventArmed: boolean;
  level: number;
  merges: number;
  moves: number;
  /** From 0 to 1 as the next rise nears. */
  risePressure: number;
  msToRise: number;
  elapsedMs: number;
  bestTile: number;
  seed: number;
}

/** A recorder for showing a run: it adds the full state, tile ids and events to animate. */
export class Session extends Recorder {
  private readonly tracker: TileTracker;

  constructor(seed: number) {
    const tracker = new TileTracker();
    super(seed, tracker);
    this.tracker = tracker;
  }

  /** The changes to the board since the last call, in order, starting with the opening tiles. */
  takeEvents(): BoardEvent[] {
    return this.tracker.takeEvents();
  }

  /** A fresh snapshot. Its status is `over` once the run is `finished`, for whatever reason. */
  state(): GameState {
    const { engine, finished } = this;
    const { combo, level, elapsedMs } = engine;
    const msToRise = Math.max(0, engine.riseDueAtMs - elapsedMs);
    return {
      status: finished ? 'over' : 'playing',
      cols: SIZE,
      rows: SIZE,
      grid: engine.grid,
      tiles: this.tracker.tiles(),
      score: engine.score,
      combo,
      comboRemaining: combo === 1 ? 0 : (engine.comboEndsAtMs - elapsedMs) / COMBO_WINDOW_MS,
      charge: engine.charge,
      chargeMax: CHARGE_MAX,
      canVent: !finished && engine.canVent,
      ventArmed: engine.ventArmed,
      level,
      merges: engine.merges,
      moves: engine.moves,
      risePressure: Math.max(0, 1 - msToRise / riseIntervalMs(level)),
      msToRise,
      elapsedMs,
      bestTile: engine.bestTile,
      seed: engine.seed,
    };
  }
}
