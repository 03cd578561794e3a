import type { Bot, Play } from '../game';
import { Random } from '../random';
import { type Action, DIRECTIONS, MAX_ACTIONS, SIZE } from './constants';
import type { Engine } from './engine';
import { Recorder } from './recorder';

const PREFERENCE = ['down', 'left', 'right', 'up'] as const;
const SEARCH_DEPTH = 3;
const SAMPLE = { actions: 300, paceMs: 51 };

/** Vents once the tiles near the top, and otherwise takes the first of down, left, right and up. */
export function simpleAction(engine: Engine): Action | undefined {
  if (shouldVent(engine)) return 'vent';
  return PREFERENCE.find((direction) => engine.board.clone().slide(direction));
}

/** Looks three moves ahead for a low board with room and like tiles side by side. */
export function searchingAction(engine: Engine): Action | undefined {
  return shouldVent(engine) ? 'vent' : search(engine, SEARCH_DEPTH).action;
}

function shouldVent({ canVent, board }: Engine): boolean {
  return canVent && (board.hasTileIn(0) || board.hasTileIn(1));
}

function search(engine: Engine, depth: number): { action?: Action; worth: number } {
  let best: { action?: Action; worth: number } = { worth: -1e6 };
  for (const action of DIRECTIONS) {
    const next = engine.clone();
    if (!next.act(action)) continue;
    const worth = appraise(next) + (depth > 1 ? search(next, depth - 1).worth : 0);
    if (best.action === undefined || worth > best.worth) best = { action, worth };
  }
  return best;
}

function appraise({ board }: Engine): number {
  let worth = 0;
  for (let row = 0; row < SIZE; row++) {
    for (let col = 0; col < SIZE; col++) {
      const power = board.powerAt(row, col);
      if (power === 0) continue;
      worth -= row === 0 ? 60 : 10;
      const left = col > 0 ? board.powerAt(row, col - 1) : 0;
      const above = row > 0 ? board.powerAt(row - 1, col) : 0;
      if (left !== 0) worth -= Math.abs(power - left);
      if (above !== 0) worth -= Math.abs(power - above);
    }
  }
  return worth;
}

function pacedBot(name: string, paceMs: number, choose: typeof simpleAction): Bot {
  return {
    name,
    play(seed, { maxActions = MAX_ACTIONS } = {}) {
      const recorder = new Recorder(seed);
      while (!recorder.finished && recorder.actionCount < maxActions) {
        recorder.advance(recorder.engine.elapsedMs + paceMs);
        const action = choose(recorder.engine);
        if (action) recorder.act(action);
      }
      return recorder.toPlay();
    },
  };
}

export const bots: readonly Bot[] = [
  pacedBot('simple', 250, simpleAction),
  pacedBot('searching', 150, searchingAction),
];

/**
 * A run of 300 actions that all change the board, still live at its end and slow enough to avoid
 * `superhuman-pace`. It costs a small fraction of a bot's run, which suits load tests.
 */
export function samplePlay(seed: number): Play {
  const random = new Random(~seed);
  for (;;) {
    const recorder = new Recorder(seed);
    const { engine } = recorder;
    while (!engine.over && recorder.actionCount < SAMPLE.actions) {
      recorder.advance(engine.elapsedMs + SAMPLE.paceMs);
      if (shouldVent(engine)) recorder.act('vent');
      else if (!recorder.act(PREFERENCE[random.pick(3)])) PREFERENCE.some((to) => recorder.act(to));
    }
    if (!engine.over) return recorder.toPlay();
  }
}
