export { samplePlay, searchingAction, simpleAction } from './bots';
export { type Action, type Direction, DIRECTIONS, MAX_ACTIONS, MAX_DURATION_MS } from './constants';
export { Engine } from './engine';
export { game } from './game';
export { decodeLog, encodeLog, type TimedAction } from './log';
export { Recorder } from './recorder';
export { rules } from './rules';
export { type GameState, Session } from './session';
export type { BoardEvent, Tile } from './tiles';
