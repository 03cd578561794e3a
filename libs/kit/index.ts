/// <reference lib="dom" preserve="true" />
/** `replayboard/kit`. Import it before any library that a game's rules use. */
import './dispatch';

export { Random } from '../games/random';
export { defineGame } from './define-game';
export type {
  Definition,
  InitContext,
  InputOf,
  Inputs,
  KitGame,
  Start,
  StepContext,
  View,
} from './definition';
export { portable, PortableScope } from './portable';
export type { Playback } from './playback';
export { Recorder } from './recorder';

export { Controls } from './browser/controls';
export { ghost } from './browser/ghost';
export { play, type PlayOptions } from './browser/play';
export type { Verdict } from './browser/post';
export { connect, startRun, type RankedRun, type RunOptions } from './browser/ranked-run';
export { Ticker } from './browser/ticker';
