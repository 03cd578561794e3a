import type { Bot, Rules } from '../games/game';
import { findUnknownField, quote, reject } from '../games/input';
import { Random } from '../games/random';
import {
  maxTicksOf,
  msAt,
  type Definition,
  type InputOf,
  type Inputs,
  type KitGame,
} from './definition';
import { entriesOf, MOST_INPUTS, readLog } from './log';
import { Playback } from './playback';
import { Recorder } from './recorder';

const DAY_MS = 86_400_000;
/** The random bot changes each input about this often a second. */
const CHANGES_PER_SECOND = 3;

/** Makes an ordinary `Game` of a game's inputs and rules. */
export function defineGame<State, const I extends Inputs>(
  definition: Definition<State, I>,
): KitGame<State, I> {
  check(definition);
  const { rulesVersion = 1, earlier = [], row = {} } = definition;
  const kit: KitGame<State, I>['kit'] = Object.assign({}, ...earlier.map((each) => each.kit));
  if (kit[rulesVersion])
    throw new TypeError(`rulesVersion ${rulesVersion} is among the earlier ones`);
  Object.assign(kit, { [rulesVersion]: definition });

  const {
    slug,
    name,
    genre = 'game',
    description = '',
    goal = '',
    ticketTtlMs = DAY_MS,
  } = definition;
  const { guide, minRulesVersion, modes, replays, lowerIsBetter, replayTimeLimitMs } = definition;
  const { viewerUrl, scoreFormat, periods, paramsRequired, liveLimits } = definition;
  const versions = Object.entries(kit).map(([version, each]) => [version, rulesOf(each)]);
  // prettier-ignore
  const game: KitGame<State, I> = {
    slug, name, genre, description, goal, guide, ticketTtlMs, rulesVersion, minRulesVersion, modes,
    replays, lowerIsBetter, replayTimeLimitMs, viewerUrl, scoreFormat, periods, paramsRequired,
    liveLimits, kit,
    rules: Object.fromEntries(versions),
    rowFields: Object.keys(row),
    bots: [{ name: 'random', play: (seed, options) => playAtRandom(game, seed, options) }],
  };
  return game;
}

function rulesOf(definition: Definition): Rules {
  const { inputs, hz, seeds, unchangedModes } = definition;
  function* timeline(log: string): ReturnType<NonNullable<Rules['timeline']>> {
    for (const { end, tick } of entriesOf(log)) yield { length: end, atMs: msAt(definition, tick) };
  }
  const gameTimeMs = (prefix: string): number => [...timeline(prefix)].at(-1)?.atMs ?? 0;
  return {
    parse(fields) {
      const unknown = findUnknownField(fields, ['log', 'durationMs']);
      if (unknown !== undefined)
        return reject('invalid_request', `Unknown field ${quote(unknown)}.`);
      const { log } = fields;
      if (typeof log !== 'string') return reject('invalid_request', 'log must be a string.');
      const read = readLog(log, inputs, maxTicksOf(definition));
      return read.ok
        ? { ok: true, value: { log, durationMs: msAt(definition, read.value.ticks) } }
        : read;
    },
    replay: (seed, play) => new Playback(definition, { seed, ...play }).stepTo().outcome(),
    flags: () => [],
    seeds,
    unchangedModes,
    ...(hz && { timeline, gameTimeMs }),
  };
}

function playAtRandom(
  game: KitGame,
  seed: number,
  { maxActions = Infinity, ...start }: Parameters<Bot['play']>[1] = {},
): ReturnType<Bot['play']> {
  const run = new Recorder(game, { seed, ...start });
  const { inputs, hz } = run.definition;
  const random = new Random(~seed);
  const input: Record<string, InputOf<Inputs>[string] | boolean> = {};
  while (!run.over && run.tick < maxActions) {
    for (const [name, kind] of Object.entries(inputs)) {
      if (hz && random.draw() > CHANGES_PER_SECOND / hz) continue;
      input[name] =
        kind === 'button' ? random.pick(2) : kind[0] + random.pick(kind[1] - kind[0] + 1);
    }
    run.step(input as InputOf<Inputs>);
  }
  return run.toPlay();
}

/** The server checks the members that any `Game` has. */
function check({ inputs, hz = 1, maxTicks = 1, ...definition }: Definition): void {
  const demand = (holds: unknown, otherwise: string): void => {
    if (!holds) throw new TypeError(`defineGame: ${otherwise}`);
  };
  const kinds = Object.entries(inputs ?? {});
  demand(
    kinds.length > 0 && kinds.length <= MOST_INPUTS,
    `inputs must name 1 to ${MOST_INPUTS} inputs`,
  );
  for (const [name, kind] of kinds) {
    const isRange =
      Array.isArray(kind) && kind.every((end) => end === (end | 0)) && kind[0] < kind[1];
    demand(
      kind === 'button' || isRange,
      `the input ${name} must be 'button' or [least, greatest], in whole numbers`,
    );
  }
  demand(hz > 0 && hz <= 1000, 'hz must be above 0 and at most 1000');
  demand(Number.isSafeInteger(maxTicks) && maxTicks > 0, 'maxTicks must be a whole number above 0');
  for (const name of ['init', 'step', 'score'] as const)
    demand(typeof definition[name] === 'function', `${name} must be a function`);
}
