/** What the checks of a game have in common. */
import { fork } from 'node:child_process';
import { runInNewContext } from 'node:vm';
import type { Engines, TimedFinding } from '#catalogue';
import type { AdminReplay } from '#contracts';
import type { Game } from '#games';
import { builtFile } from '../../../stack/built-file';
import { Failure } from '../../failure';
import { timedReplay } from '../entries';

export interface Check {
  name: string;
  /** What was tried. */
  summary: string;
  problems: string[];
  /** These do not fail it. */
  warnings?: string[];
}

export interface Order {
  file: string;
  runs: AdminReplay[];
}

export interface Trial extends TimedFinding {
  run: AdminReplay;
}

/** Each hang or crash costs seconds, and a few tell the author enough. */
const MOST_FAILURES = 5;

export async function replayAll(
  engines: Engines,
  runs: AdminReplay[],
  mostFailures = MOST_FAILURES,
): Promise<Trial[]> {
  const trials: Trial[] = [];
  let failures = 0;
  for (const run of runs) {
    const timed = await timedReplay(engines, run);
    trials.push({ run, ...timed });
    if ('error' in timed.finding && ++failures === mostFailures) break;
  }
  return trials;
}

export function rulesVersionsOf(game: Game): number[] {
  return Object.keys(game.rules).map(Number);
}

/** Calls a game's code in this thread, and throws if it does not return in time. */
export function within<T>(limitMs: number, call: () => T): T {
  return runInNewContext('call()', { call }, { timeout: limitMs }) as T;
}

/** Gives what one of this folder's scripts answers to the order. */
export function inAnotherProcess<T>(script: string, order: Order, env = {}): Promise<T> {
  const child = fork(builtFile(`tools/cli/games/checks/${script}.js`), {
    env: { ...process.env, ...env },
    stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
    serialization: 'advanced',
  });
  return new Promise((resolve, reject) => {
    child.on('message', (answer) => resolve(answer as T));
    child.on('close', (code) =>
      reject(new Failure('failed', `A second process ended with code ${code}`)),
    );
    child.send(order);
  });
}
