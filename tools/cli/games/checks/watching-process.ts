/**
 * Replays runs with a watch on the engine's own `Math` and clocks. The watch is set before the game
 * loads, so the kit takes it for the engine's own, and does not call it while rules run.
 */
import { relative } from 'node:path';
import { loadCatalogue } from '#catalogue';
import type { Order } from './check';

export interface Reached {
  call: string;
  place: string;
  /** Unset while the game loads. */
  rulesVersion?: number;
  /** Whether the kit would have answered in the engine's place, had it been asked. */
  isInScope: boolean;
}

const EXACT =
  /^(abs|ceil|clz32|floor|f16round|fround|imul|max|min|round|sign|sqrt|sumPrecise|trunc)$/;
const reached = new Map<string, Reached>();
let rulesVersion: number | undefined;

function note(call: string, args: unknown[] = []): void {
  const key = `${rulesVersion} ${call}`;
  // Much that loads asks for the time or for chance to no harm, and all engines agree on the sine of 0.
  const isHarmless = !/^Math\.(?!random)/.test(call) || args[0] === 0;
  if (reached.has(key) || (rulesVersion === undefined && isHarmless)) return;
  const frames = new Error().stack!.split('\n').slice(1);
  const caller = frames.find((frame) => !/watching-process|[\\/]kit[\\/]dispatch/.test(frame));
  const [, file, line] = /(?:\(|at )(?:file:\/\/)?([^()]+):(\d+):\d+\)?$/.exec(caller ?? '') ?? [];
  // Node's own code asks for the time, as when a game prints.
  if (file?.startsWith('node:')) return;
  const kit = globalThis as Record<symbol, ((scope?: object) => object | undefined) | undefined>;
  const swapScope = kit[Symbol.for('replayboard.portable')];
  const scope = swapScope?.();
  swapScope?.(scope);
  const place = file ? `at ${relative('', file)}:${line}` : 'somewhere';
  reached.set(key, { call, place, rulesVersion, isInScope: scope !== undefined });
}

function watch(label: string, owner: object, name: string): void {
  const members = owner as Record<string, () => unknown>;
  members[name] = new Proxy(members[name], {
    apply: (own, _self, args) => (note(label + name, args), Reflect.apply(own, owner, args)),
    construct: (Own, args, Class) => (
      args.length || note(`new ${name}()`),
      Reflect.construct(Own, args, Class)
    ),
  });
}

process.once('message', async ({ file, runs }: Order) => {
  for (const name of Object.getOwnPropertyNames(Math))
    if (/^[a-z]/.test(name) && !EXACT.test(name)) watch('Math.', Math, name);
  watch('Date.', Date, 'now');
  watch('performance.', performance, 'now');
  watch('process.hrtime.', process.hrtime, 'bigint');
  watch('process.', process, 'hrtime');
  watch('', globalThis, 'Date');

  const { game } = (await loadCatalogue([file])).loaded.at(-1)!;
  for (const run of runs) {
    ({ rulesVersion } = run);
    game.rules[rulesVersion].replay(run.seed, run);
  }
  process.send!([...reached.values()], () => process.exit(0));
});
