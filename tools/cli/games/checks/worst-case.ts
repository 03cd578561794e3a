import type { Engines } from '#catalogue';
import { GAME_LIMITS, type AdminReplay } from '#contracts';
import type { Game, Play, Rules } from '#games';
import { nameOf } from '../../../../libs/catalogue/golden-runs';
import { replayTimeLimitMs } from '../entries';
import { replayAll, rulesVersionsOf, within, type Check, type Trial } from './check';
import { failuresIn } from './outcomes';
import { PARSE_LIMIT_MS } from './parse';

/** A busy server is slower than the author's machine. */
const SHARE_OF_LIMIT = 0.5;
/** How many of the slowest runs are stretched, for each rules version. */
const STRETCHED_RUNS = 4;

/** Stretches the slowest runs to the longest log that `parse` lets in, and times those. */
export async function checkWorstCase(
  engines: Engines,
  game: Game,
  trials: Trial[],
): Promise<Check> {
  const sound = trials.filter(({ finding }) => !('error' in finding));
  const scored = sound.filter(({ run, finding }) => run.log && 'outcome' in finding);
  const parseProblems = new Set<string>();
  const longest = rulesVersionsOf(game).flatMap((version) =>
    slowestOf(
      scored.filter(({ run }) => run.rulesVersion === version),
      STRETCHED_RUNS,
    ).map(({ run }) => ({ ...run, ...stretched(game.rules[version], run, parseProblems) })),
  );
  const long = await replayAll(engines, longest, 1);
  const problems = [...parseProblems, ...failuresIn(long)];
  // The first replay of each engine also pays for its start, so the slowest are timed again.
  const again = await replayAll(
    engines,
    slowestOf(sound, STRETCHED_RUNS).map(({ run }) => run),
  );
  const [slowest] = slowestOf([...long, ...again], 1);
  if (!slowest) return { name: 'worst case', summary: 'there is no run to time', problems };

  const [ms, limitMs] = [
    Math.ceil(slowest.seconds * 1000),
    game.replayTimeLimitMs ?? replayTimeLimitMs(),
  ];
  if (ms > limitMs * SHARE_OF_LIMIT && problems.length === 0) {
    problems.push(
      `${nameOf(slowest.run)} takes over half the time limit. Let in shorter logs, or give the game a higher replayTimeLimitMs.`,
    );
  }
  const length = Math.max(...[...long, ...again].map(({ run }) => run.log.length));
  const summary = `${ms} ms of the ${limitMs} allowed, with logs of up to ${length} characters`;
  return { name: 'worst case', summary, problems };
}

function slowestOf(trials: Trial[], count: number): Trial[] {
  return trials.toSorted((a, b) => b.seconds - a.seconds).slice(0, count);
}

/** The run's log, repeated as often as `parse` accepts, found by halving the range. */
function stretched(rules: Rules, run: AdminReplay, problems: Set<string>): Play {
  let best: Play = run;
  let [fits, tooMany] = [1, Math.floor(GAME_LIMITS.logBytes / run.log.length) + 1];
  while (tooMany - fits > 1) {
    const times = Math.floor((fits + tooMany) / 2);
    const play = accepted(rules, run.log.repeat(times), run.durationMs * times, problems);
    if (play) [fits, best] = [times, play];
    else tooMany = times;
  }
  return best;
}

function accepted(
  rules: Rules,
  log: string,
  durationMs: number,
  problems: Set<string>,
): Play | undefined {
  for (const body of [{ log, durationMs }, { log }]) {
    try {
      const parsed = within(PARSE_LIMIT_MS, () => rules.parse(body));
      if (parsed.ok) return parsed.value;
    } catch (error) {
      problems.add(`parse fails on a long log: ${String(error)}`);
    }
  }
  return undefined;
}
