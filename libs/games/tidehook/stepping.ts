import type { Stepping } from '../game';
import { readAction } from './actions';
import { Engine } from './engine';
import { legalActions, observe } from './observation';
import { fromSnapshot, fromState } from './restore';
import { spec } from './spec-text';
import { snapshotOf, toState } from './state';
import { decodeToken, encodeToken } from './token';

const WHY_NOT = {
  waiting: 'the run is waiting for start',
  attached: 'the run has already started',
  flying: 'the run has already started',
  over: 'the run is over',
};

export const stepping: Stepping<Engine> = {
  spec,
  init: (seed) => new Engine(seed),
  fromState,
  toState,

  fromToken(token) {
    const snapshot = decodeToken(token);
    return snapshot.ok ? fromSnapshot(snapshot.value) : snapshot;
  },

  act(engine, value) {
    const action = readAction(value);
    if (typeof action === 'string') return `Not an action: ${action}.`;
    return engine.act(action)
      ? null
      : `${action.type} is not legal now: ${WHY_NOT[engine.status]}.`;
  },

  view: (engine) => ({
    stateToken: encodeToken(snapshotOf(engine)),
    observation: observe(engine),
    legalActions: legalActions(engine),
    score: engine.score,
    gameOver: engine.status === 'over',
  }),
};
