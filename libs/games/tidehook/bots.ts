import type { Bot, Play } from '../game';
import { END_RUN, START } from './actions';
import { MAX_ACTIONS, TICKS_PER_SECOND } from './constants';
import type { Engine } from './engine';
import { Recorder } from './recorder';
import { type Policy, searchingPolicy } from './search';

/** The searching bot outruns the water, so its run needs an end: five minutes. */
const DEFAULT_ACTIONS = 5 * 60 * TICKS_PER_SECOND + 2;
/** Rising slower than this is near enough the top of a flight to grab. */
const GRAB_VY = 60;

/** Whether to hold on the next tick: let go when that is clean, and grab near the top of the flight. */
export function simpleHold(engine: Engine): boolean {
  return engine.held ? !engine.movingCleanly : engine.body.vy < GRAB_VY;
}

function playWith(policy: Policy, seed: number, maxActions: number): Play {
  const recorder = new Recorder(seed);
  recorder.act(START);
  while (!recorder.finished && recorder.actionCount < maxActions - 1) {
    recorder.step(policy(recorder.engine));
  }
  if (recorder.actionCount < maxActions) recorder.act(END_RUN);
  return recorder.toPlay();
}

function bot(name: string, newPolicy: () => Policy): Bot {
  return {
    name,
    play: (seed, { maxActions = DEFAULT_ACTIONS } = {}) => playWith(newPolicy(), seed, maxActions),
  };
}

export const bots: readonly Bot[] = [
  bot('simple', () => simpleHold),
  bot('searching', searchingPolicy),
];

/** The searching bot's run of three hours, the longest that can be submitted. It takes a few seconds
 * and is live to the end on most seeds: check `result.ticks` if that matters. */
export function longestPlay(seed: number): Play {
  return playWith(searchingPolicy(), seed, MAX_ACTIONS);
}
