import type { Game } from '../games/game';
import type { Random } from '../games/random';

/** Each is a button, or a whole number in a range. Their order is part of the log's format. */
export type Inputs = Record<string, 'button' | readonly [min: number, max: number]>;

export type InputOf<I extends Inputs> = {
  readonly [Name in keyof I]: I[Name] extends 'button' ? boolean : number;
};

export interface InitContext {
  random: Random;
  mode: string | undefined;
  /** The `data` of a mode that was published at run time. This run's own copy, as is `params`. */
  modeData: unknown;
  /** What the studio's server vouched for when it opened the ticket. */
  params: unknown;
}

export interface StepContext<I extends Inputs> {
  random: Random;
  mode: string | undefined;
  /** Counted from 0. */
  tick: number;
  /** The input of the step before, by which to tell a press from a hold. No button is held between turns. */
  previous: InputOf<I>;
  /** Ends the run as one that no honest client could have played. */
  reject(reason: string): never;
}

type Facts = Omit<Game, 'rules' | 'rowFields' | 'bots' | 'rulesVersionOf'>;

export interface View<I extends Inputs> {
  /** A ghost is drawn on a clear canvas and laid over the player's, so leave out its scenery. */
  ghost: boolean;
  /** The controls as they stand, for a cursor or a sight. */
  input: InputOf<I>;
}

export interface Definition<State = unknown, I extends Inputs = Inputs> extends Partial<Facts> {
  slug: string;
  name: string;
  /** Steps a second. Without it the game is turn-based, with one step for each input. */
  hz?: number;
  /** The most steps in a run. By default ten minutes, or 10,000 turns. */
  maxTicks?: number;
  inputs: I;
  init(context: InitContext): State;
  /** Changes the state in place. */
  step(state: State, input: InputOf<I>, context: StepContext<I>): void;
  score(state: State): number;
  over?(state: State): boolean;
  /** Orders equal scores, higher first. */
  tieBreak?(state: State): number;
  /** False keeps the run off the boards. Where lower is better, by default only one that is `over` is listed. */
  listed?(state: State): boolean;
  /** The game's own whole numbers on a board's row and in a finish's reply. */
  row?: Record<string, Definition<State, I>['score']>;
  /** It must not change the state. */
  draw?(state: State, context: CanvasRenderingContext2D, view: View<I>): void;
  /** The canvas's width and height. By default 640 by 480. */
  size?: readonly [number, number];
  /** By `KeyboardEvent.code`: any for a button, and one to lower and one to raise a number. */
  keys?: { [Name in keyof I]?: readonly string[] };
  /** The modes that always have the same seed. */
  seeds?: Record<string, number>;
  /** The modes that score as in the version before, and so keep their boards. */
  unchangedModes?: readonly string[];
  /** What `defineGame` gave for each earlier `rulesVersion`. */
  earlier?: readonly Pick<KitGame, 'kit'>[];
}

export interface KitGame<State = unknown, I extends Inputs = Inputs> extends Game {
  /** The definition of each rules version. */
  kit: Readonly<Record<number, Definition<State, I>>>;
}

/** What fixes a run before its first input. A ticket and a replay both have it. */
export interface Start {
  seed: number;
  mode?: string | null;
  modeData?: unknown;
  params?: unknown;
  rulesVersion?: number;
}

export function definitionOf<State, I extends Inputs>(
  game: KitGame<State, I>,
  { rulesVersion = game.rulesVersion }: Start,
): Definition<State, I> {
  const definition = game.kit[rulesVersion];
  if (definition) return definition;
  throw new Error(`This copy of ${game.name} lacks version ${rulesVersion} of its rules.`);
}

export const maxTicksOf = ({ hz, maxTicks }: Definition): number =>
  maxTicks ?? (hz ? Math.floor(600 * hz) : 10_000);

/** A turn-based game has no clock. */
export const msAt = ({ hz }: Definition, ticks: number): number =>
  hz ? Math.round((ticks * 1000) / hz) : 0;

export const sizeOf = ({ size }: Definition): readonly [number, number] => size ?? [640, 480];
