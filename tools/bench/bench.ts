import { setTimeout as sleep } from 'node:timers/promises';
import type { Overview } from '#contracts';
import type { Rig } from '../stack/rig';
import { drive, type Load, type Measured } from './load';
import { cpuByPart } from './usage';

/** What each scenario is given. */
export interface Bench {
  rig: Rig;
  /** Seeded runs on the board. */
  runs: number;
  /** For one measurement. */
  seconds: number;
  soakSeconds: number;
  /** pgbench's rate, if it has been measured. */
  yardstick?: number;
}

export type Scenario = (bench: Bench) => Promise<void>;

const WAIT_LIMIT_MS = 15 * 60_000;

export const whole = (value: number): string => Math.round(value).toLocaleString('en-US');

export function report(name: string, figures: string): void {
  console.log(`${name.padEnd(32)} ${figures}`);
}

export function describeLatency({ medianMs, p99Ms, maxMs }: Measured): string {
  return `median ${medianMs.toFixed(1)} ms, p99 ${p99Ms.toFixed(1)} ms, max ${maxMs.toFixed(0)} ms`;
}

/** Drives a load, and reports its rate, its latency and where the CPU went. */
export async function measure({ rig, yardstick }: Bench, name: string, load: Load): Promise<void> {
  const before = cpuByPart(rig);
  const measured = await drive(rig.url, load);
  const cpu = Object.entries(cpuByPart(rig)).map(
    ([part, used]) => `${part} ${whole((used - before[part]) / measured.count)}`,
  );
  const relative = yardstick ? ` = ${(measured.perSecond / yardstick).toFixed(2)} × yardstick` : '';
  report(name, `${whole(measured.perSecond)}/s${relative}; ${describeLatency(measured)}`);
  report('  CPU µs each', cpu.join(', '));
}

export async function secondsFor(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

export async function untilOverview(
  rig: Rig,
  passes: (overview: Overview) => unknown,
): Promise<void> {
  const deadline = performance.now() + WAIT_LIMIT_MS;
  while (!passes(await rig.client.admin.overview())) {
    if (performance.now() > deadline) throw new Error('the stack did not catch up');
    await sleep(250);
  }
}

export const isCaughtUp = ({ backlog, projection }: Overview): boolean =>
  backlog?.pending === 0 && projection?.lag === 0 && !projection.rebuild;
