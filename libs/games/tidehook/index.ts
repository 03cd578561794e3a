export type { Action } from './actions';
export { longestPlay, simpleHold } from './bots';
export {
  BODY_RADIUS,
  CHAIN_MAX,
  CLEAN_SPEED,
  MAX_ACTIONS,
  REACH,
  SHAFT_WIDTH,
  TICKS_PER_SECOND,
} from './constants';
export { type EndReason, Engine, type Status } from './engine';
export { game } from './game';
export type { Anchor, AnchorKind, Shelf } from './generator';
export { decodeLog, encodeLog } from './log';
export { type Observation, observe, type ObservedAnchor } from './observation';
export { Recorder } from './recorder';
export { rules } from './rules';
export { type Policy, searchingPolicy } from './search';
export { STAGE_HEIGHT } from './stages';
export type { State } from './state';
