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

/** The step's place in `ACTIONS`. */
export function actionOf(step: Step): number {
  return step & ((1 << ACTION_BITS) - 1);
}

export function timeOf(step: Step): number {
  return step >> ACTION_BITS;
}

const CODES = 'URDLV';

const BASE = 36;
/** For each ASCII character: a digit's value, `BASE` plus a code's place in `ACTIONS`, or -1. */
const SYMBOLS = Int8Array.from({ length: 128 }, (_, char) =>
  `0123456789abcdefghijklmnopqrstuvwxyz${CODES}`.indexOf(String.fromCharCode(char)),
);

function symbolAt(log: string, position: number): number {
  if (position >= log.length) return -1;
  const char = log.charCodeAt(position);
  return char < SYMBOLS.length ? SYMBOLS[char] : -1;
}

/**
 * The steps of a legal log in canonical form, or null for any other. Every finish comes through here
 * twice, so it reads each character once and leaves explaining to `readSteps`.
 */
export function readCanonical(log: string, durationMs: number): Step[] | null {
  const { length } = log;
  // An entry takes two characters or more. Growing the list would cost as much as filling it.
  const steps = new Array<Step>(Math.min(length >> 1, MAX_ACTIONS));
  let count = 0;
  let atMs = 0;
  let position = 1;
  let symbol = symbolAt(log, 0);
  while (position <= length) {
    const action = symbol - BASE;
    let delta = symbolAt(log, position++);
    if (action < 0 || delta < 0 || delta >= BASE || count === MAX_ACTIONS) return null;
    while ((symbol = symbolAt(log, position++)) >= 0 && symbol < BASE) {
      if (delta === 0 || delta > durationMs) return null;
      delta = delta * BASE + symbol;
    }
    atMs += delta;
    if (atMs > durationMs) return null;
    steps[count++] = (atMs << ACTION_BITS) | action;
  }
  steps.length = count;
  return steps;
}

/** The steps of a log however it is spelled, or what is wrong with it. */
export function readSteps(log: string, durationMs: number): Parsed<Step[]> {
  const scanner = new LogScanner(log);
  const steps: Step[] = [];
  let atMs = 0;
  while (scanner.next()) {
    const action = CODES.indexOf(String.fromCharCode(scanner.code));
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
  return { ok: true, value: steps };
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
  return unwrap(readSteps(log, MAX_DURATION_MS)).map(timedActionOf);
}

export function timedActionOf(step: Step): TimedAction {
  return { action: ACTIONS[actionOf(step)], atMs: timeOf(step) };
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
