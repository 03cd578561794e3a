import { BoardLane } from '../shortcuts/board-lane';
import { BodyReader } from './body-reader';
import { Budgets } from './budgets';
import { Gatekeeper } from './gatekeeper';
import { Observation } from './observation';
import { PlayerBudgets } from './player-budgets';

/** What requests pass through, whatever their route. */
export const HTTP_PROVIDERS = [
  Gatekeeper,
  Budgets,
  PlayerBudgets,
  BodyReader,
  Observation,
  BoardLane,
];
