import type { Parsed, TimedEntry } from '../game';
import { unwrap } from '../input';
import { LogScanner, NO_AMOUNT } from '../log-scanner';
import { type Action, ACTIONS, MAX_ACTIONS, MAX_DURATION_MS } from './constants';

export interface TimedAction {
  action: Action;
  /** Whole milliseconds from the start of the run. */
  atMs: number;
}

/** A timed action packed into one small integer, so that reading a log makes no objects. */
export type Step = number;
const ACTION_BITS = 3;
export function actionOf(step: Step): Action {
  return ACTIONS[step & ((1 << ACTION_BITS) - 1)];
}

export function timeOf(step: Step): number {
  return step >> ACTION_BITS;
}

const CODES = 'URDLV';
const ACTION_BY_CHAR = Int8Array.from({ length: 128 }, (_, char) =>
  CODES.indexOf(String.fromCharCode(char)),
);

export function readSteps(
  log: string,
  durationMs: number,
): Parsed<{ steps: Step[]; canonical: boolean }> {
  const scanner = new LogScanner(log);
  const steps: Step[] = [];
  let atMs = 0;
  while (scanner.next()) {
    const action = ACTION_BY_CHAR[scanner.code] ?? -1;
    if (action < 0) return scanner.fault('does not begin with an action code: U, R, D, L or V');
    if (scanner.amount === NO_AMOUNT) {
      return scanner.fault(
        scanner.peek() === '-'
          ? 'is out of order: its delta is negative'
          : 'needs a delta in milliseconds, in lowercase base 36',
      );
    }
    atMs += scanner.amount;
    if (atMs > durationMs) return scanner.fault(`runs past durationMs (${durationMs})`);
    if (steps.length === MAX_ACTIONS) {
      return scanner.fault(`is over the limit of ${MAX_ACTIONS} actions`);
    }
    steps.push((atMs << ACTION_BITS) | action);
  }
  return { ok: true, value: { steps, canonical: scanner.canonical } };
}

/** When each action of a canonical log was taken. */
export function* timeline(log: string): Iterable<TimedEntry> {
  const scanner = new LogScanner(log);
  let atMs = 0;
  while (scanner.next()) {
    atMs += Math.max(0, scanner.amount);
    yield { length: scanner.length, atMs };
  }
}

/** The actions of a log. Throws on a log that a finish would refuse. */
export function decodeLog(log: string): TimedAction[] {
  const { steps } = unwrap(readSteps(log, MAX_DURATION_MS));
  return steps.map((step) => ({ action: actionOf(step), atMs: timeOf(step) }));
}

/** The log of some actions, which must be in order and on whole milliseconds. */
export function encodeLog(actions: readonly TimedAction[]): string {
  let previousMs = 0;
  const entries = actions.map(({ action, atMs }, index) => {
    const code = CODES[ACTIONS.indexOf(action)];
    const delta = atMs - previousMs;
    if (code === undefined || !Number.isInteger(delta) || delta < 0) {
      throw new RangeError(`Action ${index} is unknown, out of order or between milliseconds.`);
    }
    previousMs = atMs;
    return code + delta.toString(36);
  });
  return entries.join('');
}
