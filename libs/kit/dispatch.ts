/**
 * Importing this replaces `Math.sin` and its like, `Math.random` and the clocks. Each asks a running
 * game's scope if there is one, and otherwise the engine. A library that keeps one of them as it
 * loads therefore keeps ours, provided that it loads after this.
 */

/** The functions whose results the language leaves to each engine. */
// prettier-ignore
export const INEXACT = [
  'acos', 'acosh', 'asin', 'asinh', 'atan', 'atan2', 'atanh', 'cbrt', 'cos', 'cosh', 'exp', 'expm1',
  'hypot', 'log', 'log10', 'log1p', 'log2', 'pow', 'sin', 'sinh', 'tan', 'tanh',
] as const;

export type InexactMath = Record<(typeof INEXACT)[number], (...args: number[]) => number>;

export interface Surroundings {
  math: InexactMath;
  random: { draw(): number };
  nowMs: number;
}

/** Puts a scope, or none, in force, and gives the one that was. */
type Swap = (next: Surroundings | undefined) => Surroundings | undefined;

/** A page or a server may hold several copies of the kit, and only the first replaces anything. */
const SWAP = Symbol.for('replayboard.portable');
export const swapScope: Swap = ((globalThis as { [SWAP]?: Swap })[SWAP] ??= install());

function install(): Swap {
  let scope: Surroundings | undefined;
  const replace = <Name extends string>(
    owner: Record<Name, (...args: number[]) => number>,
    name: Name,
    inScope: (scope: Surroundings, args: number[]) => number,
  ): void => {
    const own = owner[name].bind(owner);
    owner[name] = (...args) => (scope ? inScope(scope, args) : own(...args));
  };
  for (const name of INEXACT)
    replace(Math as InexactMath, name, ({ math }, args) => math[name](...args));
  replace(Math, 'random', ({ random }) => random.draw());
  replace(Date, 'now', ({ nowMs }) => Math.floor(nowMs));
  if (globalThis.performance) replace(performance, 'now', ({ nowMs }) => nowMs);
  return (next) => {
    const was = scope;
    scope = next;
    return was;
  };
}
