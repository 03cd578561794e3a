import type { Replayed } from '../games/game';
import {
  maxTicksOf,
  msAt,
  type Definition,
  type InputOf,
  type Inputs,
  type Start,
} from './definition';
import { firstValues } from './log';
import { PortableScope } from './portable';

class Rejected extends Error {}

function reject(reason: string): never {
  throw new Rejected(reason);
}

/** Each turn is a press of its own, so no button is held from one to the next. */
function released<Input extends object>(input: Input): Input {
  const entries = Object.entries(input).map(([name, value]) => [name, value !== true && value]);
  return Object.fromEntries(entries);
}

/** One run of a game's rules. Every call into them is made in its portable scope. */
export abstract class Simulation<State, I extends Inputs> {
  readonly state: State;
  /** The steps that have been taken. */
  tick = 0;
  over: boolean;
  /** Why the rules ended it, if they rejected an input. */
  rejected: string | undefined;
  /** Of the last step. */
  input: InputOf<I>;
  /** Of each input, in their order. */
  protected readonly values: number[];
  protected readonly scope: PortableScope;
  private readonly mode: string | undefined;

  constructor(
    readonly definition: Definition<State, I>,
    { seed, mode, modeData, params }: Start,
  ) {
    this.mode = mode ?? undefined;
    this.scope = new PortableScope(seed);
    this.values = firstValues(definition.inputs);
    this.input = this.named();
    // Rules may change what they are given, and a ghost or the next run starts from the same.
    const given = JSON.parse(JSON.stringify({ modeData, params }));
    this.state = this.scope.run(() =>
      definition.init({ random: this.scope.random, mode: this.mode, ...given }),
    );
    this.over = this.ask(() => definition.over?.(this.state) ?? false);
  }

  get score(): number {
    return this.ask(() => this.definition.score(this.state));
  }

  /** The game time so far. */
  get ms(): number {
    return msAt(this.definition, this.tick);
  }

  /** What the server gives for the run as it stands. */
  outcome(): Replayed {
    const { definition, state, rejected } = this;
    if (rejected !== undefined) return { rejected };
    const fields = Object.entries(definition.row ?? {});
    const row = Object.fromEntries(fields.map(([name, of]) => [name, this.ask(() => of(state))]));
    const tieBreak = this.ask(() => definition.tieBreak?.(state) ?? 0);
    // Where lower is better, giving up would otherwise win.
    const isFinished = (): boolean =>
      definition.over?.(state) ?? this.tick >= maxTicksOf(definition);
    const listed = this.ask(
      () => definition.listed?.(state) ?? (!definition.lowerIsBetter || isFinished()),
    );
    return { score: this.score, tieBreak, durationMs: this.ms, row, result: row, listed };
  }

  /** Takes one step with `values`. */
  protected advance(haveChanged: boolean): void {
    const { definition, scope, state, mode, tick } = this;
    const previous = definition.hz ? this.input : released(this.input);
    const input = (this.input = haveChanged ? this.named() : this.input);
    const { random } = scope;
    scope.nowMs = definition.hz ? (tick * 1000) / definition.hz : 0;
    try {
      scope.run(() => definition.step(state, input, { random, mode, tick, previous, reject }));
    } catch (error) {
      if (!(error instanceof Rejected)) throw error;
      [this.rejected, this.over] = [error.message, true];
      return;
    }
    this.over =
      ++this.tick >= maxTicksOf(definition) || this.ask(() => definition.over?.(state) ?? false);
  }

  /** A page asks for the score at every frame and the server once, so no question may use up chance. */
  private ask<T>(question: () => T): T {
    const { random } = this.scope;
    const { state } = random;
    const answer = this.scope.run(question);
    random.state = state;
    return answer;
  }

  private named(): InputOf<I> {
    const entries = Object.entries(this.definition.inputs).map(([name, kind], index) => [
      name,
      kind === 'button' ? this.values[index] === 1 : this.values[index],
    ]);
    return Object.freeze(Object.fromEntries(entries));
  }
}
