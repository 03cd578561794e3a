import type { FinishedRun } from '#client';
import { surge } from '#games';
import type { Listener, SurgeMachine } from './machine';

type State = surge.GameState;

/** `window.surge`, as the game's guide describes it. */
export interface ControlApi extends Record<surge.Action, () => State> {
  getState(): State;
  move(direction: surge.Direction): State;
  newGame(): State;
  legalMoves(): surge.Direction[];
  subscribe(listener: Listener): () => void;
  waitForStart(): Promise<State>;
  waitForGameOver(): Promise<State>;
  post(name?: string): Promise<FinishedRun>;
  docs: string;
}

export function controlApi(machine: SurgeMachine): ControlApi {
  return {
    getState: () => machine.state(),
    move(direction) {
      if (surge.DIRECTIONS.includes(direction)) return machine.act(direction);
      throw new TypeError(
        `Unknown direction "${String(direction)}": use ${surge.DIRECTIONS.join(', ')}.`,
      );
    },
    up: () => machine.act('up'),
    right: () => machine.act('right'),
    down: () => machine.act('down'),
    left: () => machine.act('left'),
    vent: () => machine.act('vent'),
    newGame() {
      machine.cabinet.claim();
      return machine.state();
    },
    legalMoves: () => machine.legalMoves(),
    subscribe(listener) {
      if (typeof listener !== 'function') throw new TypeError('subscribe takes a function.');
      return machine.subscribe(listener);
    },
    async waitForStart() {
      await machine.cabinet.started();
      return machine.state();
    },
    waitForGameOver: () =>
      new Promise((resolve) => {
        const resolveIfOver: Listener = (state) => {
          if (state.status !== 'over') return;
          unsubscribe();
          resolve(state);
        };
        const unsubscribe = machine.subscribe(resolveIfOver);
        resolveIfOver(machine.state());
      }),
    async post(name) {
      if (name !== undefined && typeof name !== 'string')
        throw new TypeError('A name is a string.');
      // Brings the run's clock up to now.
      machine.state();
      return machine.cabinet.post(name);
    },
    docs: surge.game.guide,
  };
}
