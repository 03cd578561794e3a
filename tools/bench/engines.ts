import assert from 'node:assert/strict';
import { type Outcome, type Play, type Rules, surge, tidehook } from '#games';
import { report } from './bench';
import { longRun } from './long-run';

const SURGE_RUNS = 2000;
const TICKS = tidehook.MAX_ACTIONS - 2;
const WARM_UP_ROUNDS = 3;
const ROUNDS = 15;

function cpuSeconds(work: () => void): number {
  const start = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1e6;
}

function medianOfRounds(measure: () => number): number {
  const figures = Array.from({ length: WARM_UP_ROUNDS + ROUNDS }, measure).slice(WARM_UP_ROUNDS);
  return figures.sort((a, b) => a - b)[Math.floor(ROUNDS / 2)];
}

/** What the gateway and then a verifier do with a finish. */
function verifiedScore(rules: Rules<Outcome>, seed: number, play: Play): number {
  const parsed = rules.parse({ ...play });
  assert(parsed.ok);
  return rules.replay(seed, parsed.value).score;
}

/** Every action changes a live board. Many different runs, so that the CPU cannot learn the branches of one. */
function benchSurge(): number {
  let actions = 0;
  const runs = Array.from({ length: SURGE_RUNS }, (_, seed) => {
    const play = surge.samplePlay(seed);
    const live = new surge.Recorder(seed);
    for (const { action, atMs } of surge.decodeLog(play.log)) assert(live.act(action, atMs));
    actions += live.actionCount;
    return { seed, play, score: live.engine.score };
  });
  const verifyAll = () => {
    for (const { seed, play, score } of runs) {
      assert.equal(verifiedScore(surge.rules, seed, play), score);
    }
  };
  return actions / medianOfRounds(() => cpuSeconds(verifyAll));
}

/** A three-hour run that is live to its last tick. Late and early are its last and first tenths. */
function benchTidehook(): { ticksPerSecond: number; lateToEarly: number } {
  const { seed, play } = longRun();
  const holds = tidehook
    .decodeLog(play.log)
    .flatMap((action) => (action.type === 'tick' ? [action.hold] : []));
  assert.equal(holds.length, TICKS, 'The bot drowned before three hours were up.');

  let liveScore = 0;
  const lateToEarly = medianOfRounds(() => {
    const engine = new tidehook.Engine(seed);
    engine.act({ type: 'start' });
    const tenths = Array.from({ length: 10 }, () =>
      cpuSeconds(() => playTicks(engine, holds, TICKS / 10)),
    );
    assert(engine.live && engine.tick === TICKS);
    liveScore = engine.score;
    return tenths[9] / tenths[0];
  });

  const verify = () => assert.equal(verifiedScore(tidehook.rules, seed, play), liveScore);
  const ticksPerSecond = TICKS / medianOfRounds(() => cpuSeconds(verify));
  return { ticksPerSecond, lateToEarly };
}

function playTicks(engine: tidehook.Engine, holds: boolean[], count: number): void {
  for (let played = 0; played < count; played++) engine.step(holds[engine.tick]);
}

/** Each figure is a median of rounds, in CPU time. */
export function measureEngines(): void {
  const millions = (rate: number): string => `${(rate / 1e6).toFixed(1)} million/s`;
  report('Surge actions', millions(benchSurge()));
  const { ticksPerSecond, lateToEarly } = benchTidehook();
  report(
    'Tidehook ticks',
    `${millions(ticksPerSecond)}; a late one costs ${lateToEarly.toFixed(2)} × an early one`,
  );
}
