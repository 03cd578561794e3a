import { Random } from '../games/random';
import { INEXACT, swapScope, type InexactMath } from './dispatch';
import { fdlibm } from './generated/math';

let math: InexactMath | undefined;

/** As `Math`'s own, these take any value for a number, and `hypot` takes any number of them. */
function portableMath(): InexactMath {
  const ports = fdlibm as unknown as InexactMath;
  const each = INEXACT.map((name) => [name, (x: number, y: number) => ports[name](+x, +y)]);
  const hypot = (...sides: number[]): number => sides.reduce((a, b) => ports.hypot(a, +b), 0);
  // stdlib is wrong for the bases -0 and -Infinity, whose sign matters only to an odd power.
  const pow = (x: number, y: number): number => {
    const losesSign = (+x === 0 || +x === -Infinity) && Math.abs(y % 2) !== 1;
    return ports.pow(losesSign ? Math.abs(x) : +x, +y);
  };
  return { ...Object.fromEntries(each), hypot, pow };
}

/** What one run's rules see of `Math` and of the clocks, which is the same in every engine. */
export class PortableScope {
  readonly math = (math ??= portableMath());
  /** `Math.random` draws from this too. */
  readonly random: Random;
  /** What `Date` and `performance.now` say. */
  nowMs = 0;

  constructor(seed: number) {
    this.random = new Random(seed);
  }

  run<T>(rules: () => T): T {
    const outer = swapScope(this);
    if (outer === this) return rules();
    const OwnDate = Date;
    // Only for now, since other code may compare a constructor with `Date`.
    if (!outer) globalThis.Date = gameDate(OwnDate);
    try {
      return rules();
    } finally {
      swapScope(outer);
      globalThis.Date = OwnDate;
    }
  }
}

function gameDate(OwnDate: DateConstructor): DateConstructor {
  return new Proxy(OwnDate, {
    apply: () => String(new OwnDate(OwnDate.now())),
    construct: (_, args, Class) =>
      Reflect.construct(OwnDate, args.length > 0 ? args : [OwnDate.now()], Class),
  });
}

/** For a plain module: `replay: portable((seed, play) => …)`. Its clocks stand at 0. */
export function portable<Rest extends unknown[], Result>(
  replay: (seed: number, ...rest: Rest) => Result,
): (seed: number, ...rest: Rest) => Result {
  return function (this: unknown, seed, ...rest) {
    return new PortableScope(seed).run(() => replay.call(this, seed, ...rest));
  };
}
