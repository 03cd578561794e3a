import assert from 'node:assert/strict';
import { PROGRAM_LIMITS } from '#contracts';
import * as today from '#games';
import type { Outcome, Play, Rules } from '#games';
import { WasmRules } from '../../libs/catalogue/engines/wasm-rules';
import { wasmPuppet } from '../harness/wasm-puppet';
import { median, report } from './bench';
import { longRun } from './long-run';
import { releasedGames } from './release-games';

type Games = typeof today;
const { surge, tidehook } = today;

const SURGE_RUNS = 2000;
const WASM_RUNS = 500;
const TICKS = tidehook.MAX_ACTIONS - 2;
const WARM_UP_ROUNDS = 3;
const ROUNDS = 15;

/** Some work that is the same for today's engines and the release's. */
interface Trial {
  name: string;
  run(games: Games): void;
  describe(seconds: number): string;
}

const millions = (rate: number): string => `${(rate / 1e6).toFixed(1)} million/s`;

function cpuSeconds(work: () => void): number {
  const start = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1e6;
}

/** The median of each figure that a round gives. */
function mediansOfRounds(round: () => number[]): number[] {
  const rounds = Array.from({ length: WARM_UP_ROUNDS + ROUNDS }, round).slice(WARM_UP_ROUNDS);
  return rounds[0].map((_, at) => median(rounds.map((figures) => figures[at])));
}

/** What the gateway and then a verifier do to score a finish. Returns the play as it is stored. */
function verify(rules: Rules<Outcome>, run: { seed: number; play: Play; score: number }): Play {
  const parsed = rules.parse({ ...run.play });
  assert(parsed.ok);
  assert.equal(rules.replay(run.seed, parsed.value).score, run.score);
  return parsed.value;
}

/** Every action changes a live board. Many different runs, so that the CPU cannot learn the branches of one. */
function surgeTrials(): Trial[] {
  let actions = 0;
  const runs = Array.from({ length: SURGE_RUNS }, (_, seed) => {
    const play = surge.samplePlay(seed);
    const live = new surge.Recorder(seed);
    for (const { action, atMs } of surge.decodeLog(play.log)) assert(live.act(action, atMs));
    actions += live.actionCount;
    return { seed, play, score: live.engine.score };
  });
  return [
    {
      name: 'Surge actions',
      run: ({ surge: { rules } }) => runs.forEach((run) => verify(rules, run)),
      describe: (seconds) => millions(actions / seconds),
    },
    {
      name: 'A Surge finish, with its flags',
      run: ({ surge: { rules } }) =>
        runs.forEach((run) => assert(!rules.flags(verify(rules, run), run.play.durationMs).length)),
      describe: (seconds) => `${((seconds / SURGE_RUNS) * 1e6).toFixed(0)} µs`,
    },
  ];
}

/** A three-hour run that is live to its last tick. */
function tidehookTrial(): Trial {
  const run = longRun();
  return {
    name: 'Tidehook ticks',
    run: (games) => verify(games.tidehook.rules, run),
    describe: (seconds) => millions(TICKS / seconds),
  };
}

/** What a tick costs in the long run's last tenth, over one in its first. */
function lateToEarly(): number {
  const { seed, play, score } = longRun();
  const holds = tidehook
    .decodeLog(play.log)
    .flatMap((action) => (action.type === 'tick' ? [action.hold] : []));
  assert.equal(holds.length, TICKS, 'The bot drowned before three hours were up.');
  const [ratio] = mediansOfRounds(() => {
    const engine = new tidehook.Engine(seed);
    engine.act({ type: 'start' });
    const tenths = Array.from({ length: 10 }, () =>
      cpuSeconds(() => playTicks(engine, holds, TICKS / 10)),
    );
    assert(engine.live && engine.tick === TICKS && engine.score === score);
    return [tenths[9] / tenths[0]];
  });
  return ratio;
}

function playTicks(engine: today.tidehook.Engine, holds: boolean[], count: number): void {
  for (let played = 0; played < count; played++) engine.step(holds[engine.tick]);
}

/** All that a run costs whose rules do nothing: an instance of 1 MiB, its job and answer, and freeing it. */
async function freshInstanceMs(): Promise<number> {
  const rules = new WasmRules(await wasmPuppet(), PROGRAM_LIMITS.wasmMemoryMiB);
  const run = { game: 'puppet', rulesVersion: 1, seed: 7, log: '', durationMs: 0, ticketAgeMs: 0 };
  const replayAll = (): void => {
    for (let count = 0; count < WASM_RUNS; count++) assert('outcome' in rules.judge(run).finding);
  };
  return (1000 * mediansOfRounds(() => [cpuSeconds(replayAll)])[0]) / WASM_RUNS;
}

/** Each figure is a median of rounds, in CPU time. The release takes its turn in every round. */
export async function measureEngines(againstRelease = false): Promise<void> {
  const contenders = againstRelease ? [today, releasedGames()] : [today];
  for (const { name, run, describe } of [...surgeTrials(), tidehookTrial()]) {
    const [now, then] = mediansOfRounds(() =>
      contenders.map((games) => cpuSeconds(() => run(games))),
    );
    const comparison = againstRelease
      ? `; the release ${describe(then)}; ${(then / now).toFixed(2)} times as fast`
      : '';
    report(name, describe(now) + comparison);
  }
  report('A late tick, over an early one', lateToEarly().toFixed(2));
  report('A fresh WebAssembly instance', `${(await freshInstanceMs()).toFixed(2)} ms`);
}
